#include "assay/formats/tensors/npy.hpp"

#include <fmt/core.h>

#include <set>

#include "assay/framework/core/text.hpp"

namespace assay::formats {
namespace {

constexpr size_t longest_header = size_t{1} << 20;
constexpr const char* readable_types = "expected bool, an integer type, or a float type of at most 64 bits";

using enum DataType;
using Code = std::pair<std::string_view, DataType>;
/// ml_dtypes saves float8_e5m2 as f1, and its other types as plain bytes, V1 or V2.
constexpr std::array<Code, 15> codes{{{"b1", boolean},
                                      {"i1", s8},
                                      {"i2", s16},
                                      {"i4", s32},
                                      {"i8", s64},
                                      {"u1", u8},
                                      {"u2", u16},
                                      {"u4", u32},
                                      {"u8", u64},
                                      {"f1", fp8_e5m2},
                                      {"f2", f16},
                                      {"f4", f32},
                                      {"f8", f64},
                                      {"V1", u8},
                                      {"V2", u16}}};

struct Header {
    TensorFile tensor;
    bool is_big_endian = false;
};

/// Reads the Python literal {'descr': '<f4', 'fortran_order': False, 'shape': (3, 7), }.
class HeaderParser {
public:
    HeaderParser(const BinaryFile& file, std::string_view text) : file_(file), rest_(text) {}

    Header parse() {
        Header header;
        TensorFile& tensor = header.tensor;
        std::set<std::string_view> missing{"descr", "fortran_order", "shape"};
        expect("{");
        read_items("}", [&] {
            const std::string_view key = read_string();
            if (missing.erase(key) == 0) {
                fail("descr, fortran_order and shape, once each");
            }
            expect(":");
            if (key == "descr") {
                read_type(header);
            } else if (key == "shape") {
                tensor.shape = read_shape();
            } else if (tensor.fortran_order = accept("True"); !tensor.fortran_order && !accept("False")) {
                fail("True or False");
            }
        });
        if (!missing.empty() || !trim(rest_).empty()) {
            fail(missing.empty() ? "its end" : fmt::format("the key '{}'", *missing.begin()));
        }
        return header;
    }

private:
    [[noreturn]] void fail(const std::string& expected) const {
        file_.fail(fmt::format("the .npy header is damaged: expected {} before \"{}\"", expected,
                               trim(rest_).substr(0, 20)));
    }

    bool accept(std::string_view token) {
        rest_ = trim(rest_);
        const bool found = rest_.starts_with(token);
        rest_.remove_prefix(found ? token.size() : 0);
        return found;
    }

    void expect(std::string_view token) {
        if (!accept(token)) {
            fail(fmt::format("'{}'", token));
        }
    }

    void read_items(std::string_view closing, const std::function<void()>& read_item) {
        while (!accept(closing)) {
            read_item();
            if (!accept(",")) {
                expect(closing);
                return;
            }
        }
    }

    std::string_view read_string() {
        const char* quote = accept("'") ? "'" : accept("\"") ? "\"" : nullptr;
        const size_t end = quote != nullptr ? rest_.find(quote) : std::string_view::npos;
        if (end == std::string_view::npos) {
            fail("a string");
        }
        const std::string_view text = rest_.substr(0, end);
        rest_.remove_prefix(end + 1);
        return text;
    }

    Shape read_shape() {
        Shape shape;
        expect("(");
        read_items(")", [&] {
            const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
            const std::optional<int64_t> size = parse_integer(digits);
            if (!size || shape.size() == most_axes) {
                fail(fmt::format("at most {} sizes from 0 to 2^63 - 1", most_axes));
            }
            shape.push_back(*size);
            rest_.remove_prefix(digits.size());
            // Python 2 wrote 3L.
            accept("L");
        });
        return shape;
    }

    void read_type(Header& header) {
        if (accept("[")) {
            file_.fail("this is a structured array; save each field as an array of its own");
        }
        const std::string_view descr = read_string();
        const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
        if (code.starts_with('O')) {
            file_.fail(
                fmt::format("this is an object array, whose pickled data is never read; {}", readable_types));
        }
        const auto* const found = std::ranges::find(codes, code, &Code::first);
        if (found == codes.end()) {
            file_.fail(
                fmt::format("its elements are of the type '{}'; {}", descr.substr(0, 20), readable_types));
        }
        header.tensor.type = found->second;
        header.tensor.is_untyped = code[0] == 'V';
        header.is_big_endian = descr[0] == '>';
    }

    const BinaryFile& file_;
    std::string_view rest_;
};

struct Extent {
    size_t offset;
    size_t size;
};

Extent find_header(const BinaryFile& file) {
    const std::string start = file.read_up_to(0, 12);
    if (start.size() < 12) {
        file.fail("the file ends inside its header");
    }
    const auto byte = [&](size_t at) { return size_t{static_cast<uint8_t>(start[at])}; };
    if (byte(6) < 1 || byte(6) > 3 || byte(7) != 0) {
        file.fail(fmt::format("this is version {}.{} of .npy; expected 1.0, 2.0 or 3.0", byte(6), byte(7)));
    }
    const size_t low = byte(8) | byte(9) << 8;
    const Extent header = byte(6) == 1 ? Extent{10, low} : Extent{12, low | byte(10) << 16 | byte(11) << 24};
    if (header.offset + header.size > file.size()) {
        file.fail(fmt::format("the header claims to be {} bytes long, and the file has {}", header.size,
                              file.size()));
    }
    if (header.size > longest_header) {
        file.fail(
            fmt::format("the header is {} bytes long, and the limit is {}", header.size, longest_header));
    }
    return header;
}

}  // namespace

TensorFile open_npy(const BinaryFile& file) {
    if (file.read_up_to(0, npy_magic.size()) != npy_magic) {
        file.fail("this is no .npy file");
    }
    const Extent extent = find_header(file);
    const std::string text = file.read_up_to(extent.offset, extent.size);
    auto [tensor, is_big_endian] = HeaderParser(file, text).parse();
    const uint64_t start = extent.offset + extent.size;
    const size_t size = word_size(tensor.type);
    const auto count = static_cast<uint64_t>(element_count(tensor.shape));
    const uint64_t held = file.size() - start;
    if (count > held / size) {
        file.fail(
            fmt::format("the header claims {}, which is more than the {} bytes of data that the file holds",
                        tensor.description(), held));
    }
    // They may be further arrays, which a pass would seem to cover.
    if (held > count * size) {
        file.fail(fmt::format("{} bytes follow the data of {}; expected one array in a file",
                              held - count * size, tensor.description()));
    }
    tensor.read = [file, start, size, swaps = is_big_endian](int64_t first, int64_t length, uint8_t* bytes) {
        file.read(start + first * size, length * size, bytes);
        for (int64_t index = 0; swaps && index < length; ++index) {
            std::reverse(bytes + index * size, bytes + (index + 1) * size);
        }
    };
    return tensor;
}

std::string npy_descr(DataType type) {
    const auto* const found = std::ranges::find(
        codes, info(type).numpy_name, [](const Code& code) { return info(code.second).numpy_name; });
    return found != codes.end() ? fmt::format("<{}", found->first) : fmt::format("<V{}", word_size(type));
}

}  // namespace assay::formats
