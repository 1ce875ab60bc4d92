// The manual, taken apart: README.md, the pages under docs/, and the examples of --help.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "assay/tests/cli/program.hpp"

namespace assay::test {

struct Line {
    /// "docs/plugins.md:9".
    std::string place;
    std::string text;
    /// It stands in a block that is indented or fenced.
    bool is_code = false;
};

struct Page {
    /// From the root.
    std::filesystem::path path;
    std::vector<Line> lines;
};

/// A line that begins with assay, a script or cc, after any prompt, "rerun:", variables and wrapper.
struct ShownCommand {
    std::string place;
    /// "assay" however it is spelt, "scripts/NAME" or "cc".
    std::string program;
    /// Up to a comment, a pipe or a redirection, and without [what is optional].
    Words arguments;
    /// A variable or a wrapper stands before it, which chooses a driver.
    bool has_prefix = false;
    /// The page shows a failure with it.
    bool fails = false;
};

std::string read_source(const std::filesystem::path& from_root);

Page parse_page(const std::filesystem::path& path, const std::string& text);

/// The Markdown pages.
std::vector<Page> pages();

/// A page for each command, with the examples that its --help prints.
std::vector<Page> help_pages();

/// What stands between backticks.
std::vector<Line> code_spans(const Page& page);

std::vector<ShownCommand> commands_in_blocks(const Page& page);
std::vector<ShownCommand> commands_in_spans(const Page& page);

}  // namespace assay::test
