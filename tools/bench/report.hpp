// The times of `assay bench`, as text and as Google Benchmark's JSON.
#pragma once

#include <iosfwd>

#include "assay/framework/results/result.hpp"
#include "assay/framework/results/verdict.hpp"
#include "assay/tools/bench/timing.hpp"

namespace assay::report {

/// Whole lines. The columns have fixed widths, so that each case can be printed as it ends.
std::string timing_heading();
std::string timing_line(const bench::Timing& timing);

/// The context says how the run went, since a case without a time has no entry.
void write_bench_json(std::ostream& out, const std::vector<bench::Timing>& timings,
                      const bench::Settings& settings, const RunRecord& run, const Gate& gate,
                      const std::string& version);

}  // namespace assay::report
