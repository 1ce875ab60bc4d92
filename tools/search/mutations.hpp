// Random changes to a row. They know only the kinds of its parameters, so many give invalid rows.
#pragma once

#include "assay/tools/search/columns.hpp"

namespace assay::search {

/// Random numbers, one after another.
class Dice {
public:
    explicit Dice(Random random) : random_(random) {}

    /// In [low, high].
    int64_t between(int64_t low, int64_t high) { return random_.integer(next_++, low, high); }
    size_t below(size_t count) { return static_cast<size_t>(between(0, static_cast<int64_t>(count) - 1)); }
    bool one_in(size_t count) { return below(count) == 0; }

    /// One of the items, of which there must be some.
    template <class Items>
    auto pick(const Items& items) {
        return items[below(items.size())];
    }

private:
    Random random_;
    uint64_t next_ = 0;
};

/// `donor` is another case of the operator, whose values may be borrowed. Gives the row as it was if there is
/// nothing of the kind to change.
using Mutation = Row (*)(const Case& which, const Case& donor, Dice& dice);

/// Changes a number, perhaps with those that are tied to it.
Row resize(const Case& which, const Case& donor, Dice& dice);
/// Changes a flag, a word, a type or a real number.
Row change_option(const Case& which, const Case& donor, Dice& dice);
/// Takes a column from the donor.
Row borrow(const Case& which, const Case& donor, Dice& dice);
/// Adds, drops or folds an axis.
Row change_rank(const Case& which, const Case& donor, Dice& dice);
/// Swaps two entries of a list.
Row reorder(const Case& which, const Case& donor, Dice& dice);

}  // namespace assay::search
