// LayerNorm, InstanceNormalizationLayer, RMSNorm and L2NormalizeLayer.
#include "assay/tools/audit/families/lines.hpp"

namespace assay::audit {
namespace {

enum class Form {
    two_passes,
    welford,
    folded,  ///< x scale + shift
    // The rest are faults.
    cancelling,  ///< mean(x^2) - mean(x)^2
    by_one_less,
    epsilon_outside,
};

/// The axes that are reduced, and how many elements of the input lie between two of gamma.
struct Placing {
    Shape axes;
    int64_t run = 1;
};

Placing placing_of(const Call& call) {
    const Shape& shape = first_input(call).shape;
    const int64_t rank = std::ssize(shape);
    const bool is_instance = call.op == "InstanceNormalizationLayer";
    const bool channels_first = is_instance && call.word("layout") == "NCHW";
    const int64_t first = is_instance ? (channels_first ? 2 : 1) : (call.integer("axis") + rank) % rank;
    Placing placing{{}, channels_first ? element_count(shape, 2) : 1};
    for (int64_t axis = first; axis < (is_instance && !channels_first ? rank - 1 : rank); ++axis) {
        placing.axes.push_back(axis);
    }
    return placing;
}

struct Spread {
    double mean = 0;
    /// The sum of the squared deviations.
    double squares = 0;
};

Spread by_welford(const Values& values, const Rounding& round, const Machine& machine) {
    Spread spread;
    double count = 0;
    for (const double x : values) {
        const double deviation = machine.sub(x, spread.mean);
        spread.mean = round(spread.mean + machine.div(deviation, machine.step(++count)));
        spread.squares = round(spread.squares + machine.mul(deviation, machine.sub(x, spread.mean)));
    }
    return spread;
}

Spread spread_of(Values values, Form form, const Folder& folder, const Machine& machine) {
    if (form == Form::welford) {
        return by_welford(values, folder.accumulator, machine);
    }
    const double sum = folder.sum(values);
    const double mean = machine.div(sum, machine.step(static_cast<double>(values.size())));
    if (form == Form::cancelling) {
        return {mean, std::max(folder.sum_of_squares(values, machine) - folder.accumulator(sum * mean), 0.0)};
    }
    std::ranges::transform(values, values.begin(), [&](double x) { return machine.sub(x, mean); });
    return {mean, folder.sum_of_squares(values, machine)};
}

double inverse_deviation(const Run& run, double squares, size_t count, Form form) {
    const Machine& machine = run.machine;
    const size_t divisor = form == Form::by_one_less && count > 1 ? count - 1 : count;
    const double variance = machine.div(squares, machine.step(static_cast<double>(divisor)));
    const double epsilon = machine.step(run.call.real("epsilon"));
    return form == Form::epsilon_outside
               ? 1 / (std::sqrt(variance) + epsilon)
               : machine.div(1, machine.step(std::sqrt(machine.add(variance, epsilon))));
}

double applied(const Machine& machine, Form form, double x, double mean, double r, double gamma,
               double beta) {
    const double scale = machine.mul(r, gamma);
    if (form == Form::folded &&
        2 * (std::abs(x) + std::abs(mean)) * std::abs(scale) + std::abs(beta) < machine.step.max) {
        return machine.mad(x, scale, machine.mad(-mean, scale, beta));
    }
    return machine.mad(machine.mul(machine.sub(x, mean), r), gamma, beta);
}

void standardize(Run& run, const Folder& folder, Form form) {
    const Machine& machine = run.machine;
    const Placing placing = placing_of(run.call);
    const Values gamma = run.call.has("gamma") ? machine.load(run.input("gamma")) : Values{1};
    const Values beta = run.call.has("beta") ? machine.load(run.input("beta")) : Values{0};
    std::map<std::string, Values> statistics;
    give_lines(run, placing.axes, [&](Line& line) {
        const Spread spread = run.call.op == "RMSNorm"
                                  ? Spread{0, folder.sum_of_squares(line.values, machine)}
                                  : spread_of(line.values, form, folder, machine);
        const double r = inverse_deviation(run, spread.squares, line.values.size(), form);
        for (size_t k = 0; k < line.values.size(); ++k) {
            const size_t at = line.indices[k] / placing.run;
            line.values[k] = applied(machine, form, line.values[k], spread.mean, r, gamma[at % gamma.size()],
                                     beta[at % beta.size()]);
        }
        statistics["mean"].push_back(spread.mean);
        statistics["inv_std"].push_back(r);
    });
    for (const auto& [role, values] : statistics) {
        if (run.call.has(role)) {
            run.give(role, values);
        }
    }
}

LineModel model(Form form) {
    return [form](Run& run, const Folder& folder) { standardize(run, folder, form); };
}

void l2_normalize(Run& run, const Folder& folder) {
    const Machine& machine = run.machine;
    give_lines(run, {run.call.integer("axis")}, [&](Line& line) {
        const double squares =
            std::max(folder.sum_of_squares(line.values, machine), machine.step(run.call.real("epsilon")));
        const double norm = machine.step(std::sqrt(squares));
        std::ranges::transform(line.values, line.values.begin(),
                               [&](double x) { return machine.div(x, norm); });
    });
}

Variant tensor_ignored(const std::string& role, double taken) {
    return {.name = role + "-ignored", .where = with_tensor(role), .run = [=](Run& run) {
                run.map_input(run.index_of(role), [taken](double) { return taken; });
            }};
}

bool add(const Operators& operators, const LineModel& plain) {
    return register_legal(operators, in_every_order(plain)) &&
           register_faults(operators, with_lost_terms(plain)) &&
           register_faults(operators, with_narrow_sums(plain)) &&
           register_faults(operators, {attribute_ignored("epsilon-ignored", "epsilon", 0)});
}

const Operators centred_ones{"LayerNorm", "InstanceNormalizationLayer"};
const Operators with_gamma{"LayerNorm", "InstanceNormalizationLayer", "RMSNorm"};

const bool registered =
    add(with_gamma, model(Form::two_passes)) && add({"L2NormalizeLayer"}, l2_normalize) &&
    register_legal(centred_ones, {{.name = "welford", .run = as_declared(model(Form::welford))},
                                  {.name = "scale-and-shift", .run = as_declared(model(Form::folded))}}) &&
    register_faults(
        with_gamma,
        {tensor_ignored("gamma", 1),
         {.name = "variance-over-n-minus-1", .run = as_declared(model(Form::by_one_less))},
         {.name = "epsilon-outside-the-root", .run = as_declared(model(Form::epsilon_outside))}}) &&
    register_faults(centred_ones,
                    {tensor_ignored("beta", 0),
                     {.name = "variance-by-cancelling-sums", .run = as_declared(model(Form::cancelling))}}) &&
    register_faults({"L2NormalizeLayer"}, {attribute_ignored("always-the-last-axis", "axis", -1)}) &&
    register_need({"RMSNorm"}, {"result-truncated"}, shows_the_last_rounding(true)) &&
    register_need({"L2NormalizeLayer"}, {"result-truncated"}, shows_the_last_rounding());

}  // namespace
}  // namespace assay::audit
