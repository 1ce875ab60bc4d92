// The length of a JSON header in 8 bytes, the header, and the elements of all tensors without gaps.
#include <fmt/core.h>

#include <map>

#include "assay/formats/tensors/archives.hpp"
#include "assay/formats/text/json_value.hpp"

namespace assay::formats {
namespace {

struct Entry {
    JsonValue json;
    /// In the data, which follows the header.
    uint64_t begin;
    uint64_t end;
};

std::string read_header(const BinaryFile& file) {
    uint64_t size = 0;
    file.read(0, sizeof size, &size);
    if (size > file.size() - sizeof size) {
        file.fail(fmt::format("the safetensors header claims to be {} bytes long, and the file has {}", size,
                              file.size()));
    }
    if (size > TextFile::most_bytes) {
        file.fail(fmt::format("the safetensors header is {} bytes long, and the limit is {} MiB", size,
                              TextFile::most_bytes >> 20));
    }
    return file.read_up_to(sizeof size, size);
}

Entry entry_of(const JsonValue& json) {
    const std::vector<JsonValue> offsets = json["data_offsets"].items();
    if (offsets.size() != 2) {
        json["data_offsets"].fail("expected [BEGIN, END]");
    }
    const uint64_t begin = offsets[0].whole(0, INT64_MAX);
    return {json, begin, offsets[1].whole(begin, INT64_MAX)};
}

void check_places(const BinaryFile& file, std::vector<Entry> entries, uint64_t held) {
    std::ranges::sort(entries, {}, [](const Entry& entry) { return std::pair(entry.begin, entry.end); });
    uint64_t end = 0;
    for (const Entry& entry : entries) {
        if (entry.begin != end) {
            file.fail(fmt::format(
                "{} begins at byte {} of the data, {} at byte {}", quoted_name(entry.json.key()), entry.begin,
                entry.begin < end ? "inside a tensor that ends" : "after a gap that begins", end));
        }
        end = entry.end;
    }
    if (end != held) {
        file.fail(fmt::format("the header claims {} bytes of data, and the file holds {}", end, held));
    }
}

TensorDesc desc_of(const JsonValue& json) {
    using enum DataType;
    static const std::map<std::string, DataType> types{{"BOOL", boolean},
                                                       {"U8", u8},
                                                       {"I8", s8},
                                                       {"U16", u16},
                                                       {"I16", s16},
                                                       {"U32", u32},
                                                       {"I32", s32},
                                                       {"U64", u64},
                                                       {"I64", s64},
                                                       {"F4", fp4_e2m1},
                                                       {"F8_E4M3", fp8_e4m3},
                                                       {"F8_E5M2", fp8_e5m2},
                                                       {"F16", f16},
                                                       {"BF16", bf16},
                                                       {"F32", f32},
                                                       {"F64", f64}};
    const auto found = types.find(json["dtype"].text());
    if (found == types.end()) {
        json["dtype"].fail("assay has no type " + quoted_name(json["dtype"].text()));
    }
    TensorDesc desc{found->second};
    for (const JsonValue& size : json["shape"].items()) {
        if (desc.shape.size() == most_axes) {
            json["shape"].fail(fmt::format("expected at most {} sizes", most_axes));
        }
        desc.shape.push_back(static_cast<int64_t>(size.whole(0, INT64_MAX)));
    }
    return desc;
}

}  // namespace

TensorFile open_safetensors(const BinaryFile& file, const std::optional<std::string>& name) {
    const std::string text = read_header(file);
    const uint64_t start = sizeof(uint64_t) + text.size();
    const TextFile header(file.name() + ": header", text);
    const JsonTree document(header);
    std::vector<Entry> entries;
    std::vector<std::string> names;
    for (const JsonValue& member : document.root().members()) {
        if (member.key() != "__metadata__") {
            entries.push_back(entry_of(member));
            names.push_back(member.key());
        }
    }
    check_places(file, entries, file.size() - start);
    const Entry& entry = entries[find_member(file, names, name)];
    const TensorDesc desc = desc_of(entry.json);
    if (!fills(desc, entry.end - entry.begin)) {
        file.fail(fmt::format("{} has {} bytes, which is not the size of {}", quoted_name(entry.json.key()),
                              entry.end - entry.begin, TensorFile{desc}.description()));
    }
    return packed_tensor(file, start + entry.begin, desc);
}

}  // namespace assay::formats
