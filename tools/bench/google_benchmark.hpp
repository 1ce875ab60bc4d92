// The only part of the program that knows Google Benchmark. For one thread at a time.
#pragma once

#include <iosfwd>
#include <map>
#include <vector>

#include "assay/tools/bench/timing.hpp"

namespace assay::bench {

/// Completes `timing`, which has its name, clock, work and iterations, from the seconds of each repetition.
void add_statistics(Timing& timing, const std::vector<double>& repetitions);

/// `context` is added to what the library says of the host, and for good: call this once. Its texts must be
/// printable UTF-8.
void write_json(std::ostream& out, const std::vector<Timing>& timings,
                const std::map<std::string, std::string>& context);

}  // namespace assay::bench
