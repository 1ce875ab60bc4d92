#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace assay {

/// A Perl-style regular expression. Copies share the compiled form, and any thread may search.
class Pattern {
public:
    /// Throws InputError that names the place of the mistake.
    explicit Pattern(const std::string& expression);

    /// Throws InputError if the search would take unreasonably long.
    bool found_in(std::string_view text) const;

private:
    struct Compiled;
    std::shared_ptr<const Compiled> compiled_;
};

}  // namespace assay
