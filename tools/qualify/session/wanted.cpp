#include "assay/tools/qualify/session/wanted.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "assay/framework/core/text.hpp"

namespace assay::driver {
namespace {

uint32_t sign_bit(DataType element) {
    return uint32_t{1} << (8 * size_of(element) - 1);
}

uint32_t all_bits(DataType element) {
    return sign_bit(element) * 2 - 1;
}

}  // namespace

std::string element_text(uint32_t bits, DataType element) {
    return fmt::format("0x{:0{}x} ({:.{}g})", bits, 2 * size_of(element), value_of(bits, element),
                       is_wide_float(element) ? 9 : 10);
}

void Wanted::allow_bits(size_t index, uint32_t low, uint32_t high) {
    if (!ranges_.empty() && index < ranges_.back().index) {
        throw std::logic_error("wanted elements must be added in rising order");
    }
    ranges_.push_back({index, low & all_bits(element_), high & all_bits(element_)});
}

void Wanted::allow_floats(size_t index, double low, double high) {
    if (std::signbit(low)) {
        allow_bits(index, bits_of(std::signbit(high) ? high : -0.0, element_), bits_of(low, element_));
    }
    if (!std::signbit(high)) {
        allow_bits(index, bits_of(std::signbit(low) ? 0.0 : low, element_), bits_of(high, element_));
    }
}

void Wanted::allow_nan(size_t index) {
    allow_bits(index, bits_of(infinity, element_) + 1, sign_bit(element_) - 1);
    allow_bits(index, bits_of(-infinity, element_) + 1, all_bits(element_));
}

std::vector<Wanted::Miss> Wanted::misses(const std::vector<Bytes>& results) const {
    const Bytes& bytes = results.at(buffer_);
    const size_t size = size_of(element_);
    if (ranges_.empty() || (ranges_.back().index + 1) * size > bytes.size()) {
        throw std::logic_error("nothing is wanted, or more than the script reads back");
    }
    std::vector<Miss> found;
    for (auto range = ranges_.begin(); range != ranges_.end();) {
        Miss seen{range->index, 0};
        std::memcpy(&seen.bits, &bytes[seen.index * size], size);
        bool holds = false;
        for (; range != ranges_.end() && range->index == seen.index; ++range) {
            holds = holds || (seen.bits >= range->low && seen.bits <= range->high);
        }
        if (!holds) {
            found.push_back(seen);
        }
    }
    return found;
}

std::string Wanted::allowed_text(size_t index) const {
    std::vector<std::string> parts;
    for (const Range& range : ranges_) {
        if (range.index != index) {
            continue;
        }
        std::string part = element_text(range.low, element_);
        part += range.high == range.low ? "" : " to " + element_text(range.high, element_);
        part = std::isnan(value_of(range.low, element_)) && range.high != range.low ? "NaN" : part;
        if (std::find(parts.begin(), parts.end(), part) == parts.end()) {
            parts.push_back(part);
        }
    }
    return join(parts, " or ");
}

}  // namespace assay::driver
