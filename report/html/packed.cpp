#include "assay/report/html/packed.hpp"

#include <openssl/evp.h>
#include <zlib.h>

#include <new>
#include <vector>

namespace assay::report::html {
namespace {

std::vector<Bytef> deflated(std::string_view text) {
    uLongf size = compressBound(text.size());
    std::vector<Bytef> bytes(size);
    // With room for the worst case, only memory can run out.
    if (compress(bytes.data(), &size, reinterpret_cast<const Bytef*>(text.data()), text.size()) != Z_OK) {
        throw std::bad_alloc();
    }
    bytes.resize(size);
    return bytes;
}

std::string base64(const std::vector<Bytef>& bytes) {
    std::string text((bytes.size() + 2) / 3 * 4, '\0');
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), bytes.data(),
                    static_cast<int>(bytes.size()));
    return text;
}

}  // namespace

Html packed(const std::string& id, std::string_view text) {
    return element("script", {{"type", "application/octet-stream"}, {"id", id}},
                   Html::trusted(base64(deflated(text))));
}

}  // namespace assay::report::html
