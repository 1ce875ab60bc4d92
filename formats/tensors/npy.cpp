#include "assay/formats/tensors/npy.hpp"

#include <fmt/core.h>

#include <bit>
#include <map>
#include <set>

#include "assay/framework/core/text.hpp"

namespace assay::formats {
namespace {

using Kind = ElementType::Kind;

constexpr size_t longest_header = size_t{1} << 20;
/// NumPy's own limit.
constexpr size_t most_axes = 64;
constexpr const char* readable_types = "expected bool, an integer type, float16, float32 or float64";

/// Reads the Python literal {'descr': '<f4', 'fortran_order': False, 'shape': (3, 7), }.
class HeaderParser {
public:
    HeaderParser(const BinaryFile& file, std::string_view text) : file_(file), rest_(text) {}

    TensorFile parse() {
        TensorFile tensor;
        std::set<std::string_view> missing{"descr", "fortran_order", "shape"};
        expect("{");
        read_items("}", [&] {
            const std::string_view key = read_string();
            if (missing.erase(key) == 0) {
                fail("descr, fortran_order and shape, once each");
            }
            expect(":");
            if (key == "descr") {
                tensor.type = read_type();
            } else if (key == "shape") {
                tensor.shape = read_shape();
            } else if (tensor.fortran_order = accept("True"); !tensor.fortran_order && !accept("False")) {
                fail("True or False");
            }
        });
        if (!missing.empty() || !trim(rest_).empty()) {
            fail(missing.empty() ? "its end" : fmt::format("the key '{}'", *missing.begin()));
        }
        return tensor;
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

    ElementType read_type() {
        static const std::map<std::string_view, Kind> kinds{
            {"b1", Kind::boolean},          {"i1", Kind::signed_integer},   {"i2", Kind::signed_integer},
            {"i4", Kind::signed_integer},   {"i8", Kind::signed_integer},   {"u1", Kind::unsigned_integer},
            {"u2", Kind::unsigned_integer}, {"u4", Kind::unsigned_integer}, {"u8", Kind::unsigned_integer},
            {"f2", Kind::floating},         {"f4", Kind::floating},         {"f8", Kind::floating}};
        if (accept("[")) {
            file_.fail("this is a structured array; save each field as an array of its own");
        }
        const std::string_view descr = read_string();
        const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
        if (code.starts_with('O')) {
            file_.fail(
                fmt::format("this is an object array, whose pickled data is never read; {}", readable_types));
        }
        const auto found = kinds.find(code);
        if (found == kinds.end()) {
            file_.fail(
                fmt::format("its elements are of the type '{}'; {}", descr.substr(0, 20), readable_types));
        }
        const bool big_endian =
            descr[0] == '>' || (descr[0] != '<' && std::endian::native == std::endian::big);
        return {found->second, static_cast<size_t>(code[1] - '0'), big_endian};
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

/// Bytes left over are refused too: they may be further arrays, which a pass would seem to cover.
void check_data_size(const BinaryFile& file, const TensorFile& tensor, uint64_t held) {
    const auto count = static_cast<uint64_t>(element_count(tensor.shape));
    const std::string claim = to_string(tensor.shape) + " " + tensor.type.name();
    if (count > held / tensor.type.size) {
        file.fail(
            fmt::format("the header claims {}, which is more than the {} bytes of data that the file holds",
                        claim, held));
    }
    if (held > count * tensor.type.size) {
        file.fail(fmt::format("{} bytes follow the data of {}; expected one array in a file",
                              held - count * tensor.type.size, claim));
    }
}

}  // namespace

TensorFile open_npy(const std::shared_ptr<const BinaryFile>& file) {
    const Extent header = find_header(*file);
    const std::string text = file->read_up_to(header.offset, header.size);
    TensorFile tensor = HeaderParser(*file, text).parse();
    const uint64_t start = header.offset + header.size;
    check_data_size(*file, tensor, file->size() - start);
    tensor.read = [file, start, size = tensor.type.size](int64_t first, int64_t count, uint8_t* bytes) {
        file->read(start + first * size, count * size, bytes);
    };
    return tensor;
}

}  // namespace assay::formats
