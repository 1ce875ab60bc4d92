// The kinds of file that assay writes. Each replaces only an empty file or one of its own kind.
#pragma once

#include <string_view>

namespace assay::report {

struct FileKind {
    /// "a JUnit report".
    std::string_view name;
    /// A pattern that is found near the start of such a file, even after a tool has laid it out anew.
    std::string_view signature;
};

namespace kinds {

inline constexpr FileKind run_json{"a JSON report of a run",
                                   R"re(\A\s*\{\s*("list_tests"|(?!"journal")(?s:.*?)"configure_only"))re"};
/// `assay merge --json-file shard-*.json` must not take the first shard for its own earlier output.
inline constexpr FileKind merged_json{
    "a JSON report of a whole run",
    R"re(\A\s*\{(?!"journal")(?s:.*?)"shard"\s*:\s*\{[^}]*"count"\s*:\s*1\b)re"};
inline constexpr FileKind junit{"a JUnit report", R"re(\A\W*(xml[^>]*>\s*<)?testsuites?\b)re"};
inline constexpr FileKind html{"an HTML report", R"re(\A<!DOCTYPE html>(?s:.*?) assay</title>)re"};
inline constexpr FileKind log{"a log", R"re(\A(Running \d+ case|\[\d+, [A-Z]+, [A-Z_]+\] ))re"};
inline constexpr FileKind listing{"a list of cases", R"re(\A(\{"list_tests"|\[\d+, [A-Z]+, [A-Z_]+\] ))re"};
inline constexpr FileKind audit_json{"a JSON report of an audit",
                                     R"re(\A\s*\{(?s:.*?)"equal_profiles"\s*:)re"};
inline constexpr FileKind bench_json{"a JSON report of times", R"re(\A\s*\{\s*"(context|benchmarks)"\s*:)re"};
inline constexpr FileKind compare_json{"a JSON report of a comparison",
                                       R"re(\A\s*\{(?s:.*?)"same_shape"\s*:)re"};
inline constexpr FileKind judge_json{"a JSON report of a judgement",
                                     R"re(\A\s*\{(?s:.*?)"legal_under"\s*:)re"};
inline constexpr FileKind diff_json{"a JSON report of a diff", R"re(\A\s*\{(?s:.*?)"changes"\s*:)re"};
inline constexpr FileKind program{"a stand-alone C program", R"re(\A// )re"};
/// It is read before it is written, which refuses anything else.
inline constexpr FileKind baseline{"a baseline", ""};

}  // namespace kinds
}  // namespace assay::report
