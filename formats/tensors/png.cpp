#include "assay/formats/tensors/png.hpp"

#include <fmt/core.h>
#include <png.h>

#include <array>
#include <cstring>
#include <memory>

#include "assay/framework/core/error.hpp"

namespace assay::formats {
namespace {

constexpr uint64_t most_decoded_bytes = uint64_t{256} << 20;
constexpr uint64_t longest_side = 1'000'000;
/// Deflate cannot do better.
constexpr uint64_t best_compression = 1032;

class Decoder {
public:
    explicit Decoder(const BinaryFile& file)
        : file_(file),
          png_(
              png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, const char*) {})),
          info_(png_create_info_struct(png_)) {}
    ~Decoder() { png_destroy_read_struct(&png_, &info_, nullptr); }
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;

    TensorFile decode() {
        if (info_ == nullptr) {
            throw std::bad_alloc();
        }
        guarded([&] { read_header(); });
        const uint32_t height = png_get_image_height(png_, info_);
        const uint32_t width = png_get_image_width(png_, info_);
        check_claim(width, height);
        int passes = 0;
        guarded([&] {
            png_set_expand(png_);
            png_set_swap(png_);
            passes = png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
        });
        TensorFile image{{png_get_bit_depth(png_, info_) == 8 ? u8 : DataType::u16, {height, width}}};
        if (const int channels = png_get_channels(png_, info_); channels > 1) {
            image.shape.push_back(channels);
        }
        image.read = [pixels = read_pixels(width, height, passes), size = word_size(image.type)](
                         int64_t first, int64_t count, uint8_t* bytes) {
            std::memcpy(bytes, pixels->data() + first * size, count * size);
        };
        return image;
    }

private:
    /// libpng leaves `step` by longjmp, so nothing in it may need a destructor.
    template <class Step>
    void guarded(const Step& step) {
        if (setjmp(png_jmpbuf(png_)) != 0) {
            file_.fail(std::string("the PNG image is damaged: ") + error_.data());
        }
        step();
    }

    void read_header() {
        png_set_read_fn(png_, this, on_read);
        // check_claim has the limits, and a clearer message.
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        // Text and colour profiles change no sample, and could take any time to inflate.
        png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_set_crc_action(png_, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
        png_set_benign_errors(png_, 0);
        png_read_info(png_, info_);
    }

    void check_claim(uint64_t width, uint64_t height) const {
        if (width > longest_side || height > longest_side ||
            png_get_rowbytes(png_, info_) * height > most_decoded_bytes) {
            refuse_size(width, height);
        }
        if (png_get_rowbytes(png_, info_) * height > file_.size() * best_compression) {
            file_.fail(fmt::format(
                "the header claims {} by {} pixels, which is more than a file of {} bytes can hold", width,
                height, file_.size()));
        }
    }

    [[noreturn]] void refuse_size(uint64_t width, uint64_t height) const {
        file_.fail(
            fmt::format("the image has {} by {} pixels; the limits are {} a side and {} MiB when decoded",
                        width, height, longest_side, most_decoded_bytes >> 20));
    }

    std::shared_ptr<const std::vector<uint8_t>> read_pixels(size_t width, size_t height, int passes) {
        const size_t row_size = png_get_rowbytes(png_, info_);
        if (row_size * height > most_decoded_bytes) {
            refuse_size(width, height);
        }
        const auto pixels = std::make_shared<std::vector<uint8_t>>(row_size * height);
        guarded([&] {
            for (size_t row = 0; row < height * passes; ++row) {
                png_read_row(png_, pixels->data() + row % height * row_size, nullptr);
            }
            png_read_end(png_, nullptr);
        });
        return pixels;
    }

    bool take(uint8_t* bytes, size_t count) {
        try {
            file_.read(position_, count, bytes);
        } catch (const InputError&) {
            return false;
        }
        position_ += count;
        return true;
    }

    static void on_read(png_structp png, uint8_t* bytes, size_t count) {
        if (!static_cast<Decoder*>(png_get_io_ptr(png))->take(bytes, count)) {
            png_error(png, "it cannot be read to its end");
        }
    }

    static void on_error(png_structp png, const char* message) {
        auto& error = static_cast<Decoder*>(png_get_error_ptr(png))->error_;
        std::strncpy(error.data(), message, error.size() - 1);
        png_longjmp(png, 1);
    }

    const BinaryFile& file_;
    uint64_t position_ = 0;
    std::array<char, 200> error_{};
    png_structp png_;
    png_infop info_;
};

}  // namespace

TensorFile open_png(const BinaryFile& file) {
    return Decoder(file).decode();
}

}  // namespace assay::formats
