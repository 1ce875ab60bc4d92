#include "assay/framework/results/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/core.h>
#include <pcre2.h>

#include <array>
#include <cstdint>
#include <new>

#include "assay/framework/core/error.hpp"

namespace assay {
namespace {

/// Some tens of milliseconds of backtracking. A sensible pattern takes a few thousand steps on a name.
constexpr uint32_t most_steps = 1'000'000;
constexpr uint32_t most_heap_kib = 64 * 1024;

template <auto release>
struct Release {
    void operator()(auto* pointer) const { release(pointer); }
};

std::string error_text(int code) {
    std::array<PCRE2_UCHAR, 256> text{};
    pcre2_get_error_message(code, text.data(), text.size());
    return reinterpret_cast<const char*>(text.data());
}

PCRE2_SPTR units(std::string_view text) {
    // PCRE2 before 10.40 refuses a null pointer even with a length of 0.
    return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

}  // namespace

struct Pattern::Compiled {
    std::string expression;
    std::unique_ptr<pcre2_code, Release<pcre2_code_free>> code;
    std::unique_ptr<pcre2_match_context, Release<pcre2_match_context_free>> limits;
};

Pattern::Pattern(const std::string& expression) {
    auto compiled = std::make_shared<Compiled>();
    compiled->expression = expression;
    int error = 0;
    PCRE2_SIZE offset = 0;
    compiled->code.reset(pcre2_compile(units(expression), expression.size(), 0, &error, &offset, nullptr));
    if (!compiled->code) {
        throw InputError(fmt::format("bad pattern: {} at offset {}", error_text(error), offset));
    }
    compiled->limits.reset(pcre2_match_context_create(nullptr));
    if (!compiled->limits) {
        throw std::bad_alloc();
    }
    pcre2_set_match_limit(compiled->limits.get(), most_steps);
    pcre2_set_heap_limit(compiled->limits.get(), most_heap_kib);
    compiled_ = std::move(compiled);
}

bool Pattern::found_in(std::string_view text) const {
    const std::unique_ptr<pcre2_match_data, Release<pcre2_match_data_free>> match(
        pcre2_match_data_create(1, nullptr));
    if (!match) {
        throw std::bad_alloc();
    }
    const int result = pcre2_match(compiled_->code.get(), units(text), text.size(), 0, 0, match.get(),
                                   compiled_->limits.get());
    if (result < 0 && result != PCRE2_ERROR_NOMATCH) {
        throw InputError(fmt::format("gave up searching for the pattern '{}' in {}: {}",
                                     compiled_->expression, text, error_text(result)));
    }
    return result >= 0;
}

}  // namespace assay
