#include "assay/tools/search/mutations.hpp"

#include "assay/tools/search/axes.hpp"

namespace assay::search {
namespace {

using Kind = Parameter::Kind;

/// Small, next to a multiple of a vector or tile width, or anywhere up to 8192 with each magnitude as likely.
int64_t draw_size(Dice& dice) {
    if (dice.one_in(4)) {
        return dice.between(1, 12);
    }
    if (dice.one_in(3)) {
        const int64_t power = int64_t{1} << dice.between(2, 12);
        return dice.between(power, 2 * power);
    }
    const int64_t width = int64_t{1} << dice.between(2, 8);
    const int64_t multiple = width * dice.between(1, 5);
    return multiple + dice.between(-1, 1);
}

/// Such a number is mostly an axis, a stride or a pad.
int64_t draw_integer(int64_t old, Dice& dice) {
    if (dice.one_in(2)) {
        return dice.between(-4, 7);
    }
    return dice.one_in(2) ? old + dice.between(-3, 3) : draw_size(dice);
}

template <class Wanted>
std::optional<Column> pick_column(const Case& which, Dice& dice, const Wanted& wanted) {
    std::vector<Column> columns = columns_of(which);
    std::erase_if(columns, [&](const Column& column) { return !wanted(column); });
    return columns.empty() ? std::nullopt : std::optional(dice.pick(columns));
}

/// The kind of a real number says nothing of its range, so it stays near one that a suite uses.
Value draw_real(const Column& column, const Case& donor, Dice& dice) {
    const double known = (dice.one_in(2) ? column.value : donor.row()[column.name()]).real();
    return static_cast<float>(known * static_cast<double>(dice.between(4, 16)) / 8);
}

}  // namespace

Row resize(const Case& which, const Case& /*donor*/, Dice& dice) {
    Numbers numbers = numbers_in(columns_of(which));
    Numbers choice = numbers;
    if (!dice.one_in(3)) {
        std::erase_if(choice, [](const Number& number) { return !number.is_size; });
    }
    if (choice.empty()) {
        return which.row();
    }
    Number chosen = dice.pick(choice);
    const int64_t old = chosen.value;
    chosen.value = chosen.is_size ? draw_size(dice) : draw_integer(old, dice);
    if (old <= 0 || dice.one_in(3)) {
        return with_numbers(which.row(), {chosen});
    }
    const bool takes_multiples = old > 1 && dice.one_in(2);
    const bool takes_all = old > 1 && dice.one_in(2);
    Numbers tied;
    for (const Number& number : numbers) {
        const bool may_be_tied = takes_multiples ? number.value % old == 0 : number.value == old;
        if (may_be_tied && (takes_all || dice.one_in(2))) {
            tied.push_back(number);
        }
    }
    tied = scaled(tied, old, chosen.value);
    tied.push_back(chosen);
    return with_numbers(which.row(), tied);
}

Row change_option(const Case& which, const Case& donor, Dice& dice) {
    // There is always `memory`.
    const Column column =
        pick_column(which, dice, [](const Column& each) { return !each.has_numbers(); }).value();
    if (column.is_change()) {
        return without(which.row(), column.name());
    }
    const Value value = column.is(Kind::flag)   ? Value(!column.value.flag())
                        : column.is(Kind::word) ? Value(dice.pick(column.parameter.words))
                        : column.is(Kind::type) ? Value(dice.pick(all_types()).type)
                                                : draw_real(column, donor, dice);
    return with_value(which.row(), column.name(), value);
}

Row borrow(const Case& which, const Case& donor, Dice& dice) {
    const std::optional<Column> column =
        pick_column(donor, dice, [](const Column& each) { return each.is_spelled(); });
    return column ? with_value(which.row(), column->name(), column->value) : which.row();
}

Row change_rank(const Case& which, const Case& /*donor*/, Dice& dice) {
    const std::optional<Column> shape =
        pick_column(which, dice, [](const Column& each) { return each.is(Kind::shape); });
    if (!shape) {
        return which.row();
    }
    const size_t rank = shape->value.shape().size();
    if (rank < 2 || !dice.one_in(3)) {
        return dice.pick(with_outer_axis(which, *shape, dice.between(1, 5)));
    }
    const AxisChange change = dice.one_in(2) ? AxisChange::drop : AxisChange::fold;
    return dice.pick(without_axis(which, *shape, dice.below(rank - 1), change));
}

Row reorder(const Case& which, const Case& /*donor*/, Dice& dice) {
    const std::optional<Column> column = pick_column(
        which, dice, [](const Column& each) { return each.has_numbers() && each.value.shape().size() > 1; });
    if (!column) {
        return which.row();
    }
    Shape list = column->value.shape();
    const size_t first = dice.below(list.size());
    std::swap(list[first], list[dice.below(list.size())]);
    return with_value(which.row(), column->name(), list);
}

}  // namespace assay::search
