// How far a run has come.
#pragma once

#include <string>

namespace assay::report {

struct Progress {
    size_t done = 0;
    size_t total = 0;
    size_t red = 0;
    double seconds = 0;

    /// "120/480, 2 failed, 36 s left". The estimate waits until there is something to base it on.
    std::string text() const;

    /// A bar and the text, in at most `width` characters.
    std::string bar(size_t width) const;
};

}  // namespace assay::report
