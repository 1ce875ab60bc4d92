#include "assay/tools/bench/google_benchmark.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>

namespace assay::bench {

using Run = benchmark::BenchmarkReporter::Run;

struct LibraryRuns {
    std::vector<Run> list;
};

namespace {

/// The library reads these settings from the environment too, where they are meant for other programs.
void initialize() {
    static std::array<std::string, 6> words{"assay",
                                            "--benchmark_filter=all",
                                            "--benchmark_list_tests=false",
                                            "--benchmark_out=",
                                            "--benchmark_report_aggregates_only=false",
                                            "--benchmark_display_aggregates_only=false"};
    std::array<char*, words.size() + 1> arguments{};
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    int count = words.size();
    benchmark::Initialize(&count, arguments.data());
}

class Collector final : public benchmark::BenchmarkReporter {
public:
    explicit Collector(LibraryRuns& runs) : runs_(runs) {}

    bool ReportContext(const Context& /*context*/) override { return true; }

    void ReportRuns(const std::vector<Run>& reported) override {
        for (Run run : reported) {
            // compare.py pairs runs by name, so this must not hold the number of iterations.
            run.run_name = {run.run_name.function_name};
            // The library's own thread runs nothing.
            run.cpu_accumulated_time = run.real_accumulated_time;
            runs_.list.push_back(std::move(run));
        }
    }

private:
    LibraryRuns& runs_;
};

void describe(benchmark::State& state, const Timing& timing) {
    const auto rate = [](double each) {
        return benchmark::Counter(each, benchmark::Counter::kIsIterationInvariantRate);
    };
    state.SetLabel(std::string(to_string(timing.clock)) + " time");
    state.counters["bytes_per_second"] = rate(timing.work.bytes);
    if (timing.work.operations > 0) {
        state.counters["flops_per_second"] = rate(timing.work.operations);
    }
}

void summarize(Timing& timing) {
    std::map<std::string, double> seconds;
    for (const Run& run : timing.runs->list) {
        seconds[run.aggregate_name] = run.real_accumulated_time / static_cast<double>(run.iterations);
    }
    const bool has_several = seconds.contains("median");
    timing.seconds = seconds.at(has_several ? "median" : "");
    if (has_several) {
        timing.variation = seconds.at("stddev") / seconds.at("mean");
    }
}

}  // namespace

void add_statistics(Timing& timing, const std::vector<double>& repetitions) {
    size_t next = 0;
    const auto repetition = [&](benchmark::State& state) {
        while (state.KeepRunningBatch(timing.iterations)) {
            state.SetIterationTime(repetitions.at(next++));
        }
        describe(state, timing);
    };
    initialize();
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it.
    benchmark::RegisterBenchmark(timing.name.c_str(), repetition)
        ->UseManualTime()
        ->Iterations(timing.iterations)
        ->Repetitions(static_cast<int>(repetitions.size()))
        ->Unit(benchmark::kMicrosecond);
    const auto runs = std::make_shared<LibraryRuns>();
    Collector collector(*runs);
    benchmark::RunSpecifiedBenchmarks(&collector);
    benchmark::ClearRegisteredBenchmarks();
    timing.runs = runs;
    summarize(timing);
}

void write_json(std::ostream& out, const std::vector<Timing>& timings,
                const std::map<std::string, std::string>& context) {
    initialize();
    for (const auto& [key, value] : context) {
        benchmark::AddCustomContext(key, value);
    }
    benchmark::JSONReporter reporter;
    reporter.SetOutputStream(&out);
    reporter.ReportContext({});
    int64_t family = 0;
    for (const Timing& timing : timings) {
        std::vector<Run> runs = timing.runs->list;
        for (Run& run : runs) {
            run.family_index = family;
        }
        reporter.ReportRuns(runs);
        ++family;
    }
    reporter.Finalize();
}

}  // namespace assay::bench
