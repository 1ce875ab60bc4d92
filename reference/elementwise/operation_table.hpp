// For an operator whose attribute `operation` picks an entry of a table by its `name`.
#pragma once

#include <algorithm>

#include "assay/framework/spec/specification.hpp"

namespace assay::reference {

/// The first entry is the default.
template <class Entry>
Parameter operation_attribute(const std::vector<Entry>& table) {
    std::vector<std::string> words(table.size());
    std::ranges::transform(table, words.begin(), &Entry::name);
    return Parameter::word("operation", words);
}

template <class Entry>
const Entry& chosen_operation(const std::vector<Entry>& table, const Call& call) {
    return *std::ranges::find(table, call.word("operation"), &Entry::name);
}

}  // namespace assay::reference
