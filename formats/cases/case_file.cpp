#include "assay/formats/cases/case_file.hpp"

#include "assay/formats/cases/case_list.hpp"
#include "assay/formats/cases/json_cases.hpp"
#include "assay/formats/cases/table_cases.hpp"
#include "assay/formats/text/format_line.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/core/text.hpp"

namespace assay::formats {
namespace {

/// Without a comment after it, and without the quotes and empty fields that a spreadsheet adds.
Field name_on_line(const TextFile& file, size_t offset) {
    std::string_view line = file.line_at(offset);
    const size_t start = line.find_first_not_of(" \t\"");
    line.remove_prefix(start);
    line = line.substr(0, std::min(line.find(" #"), line.find("\t#")));
    return {std::string(line.substr(0, line.find_last_not_of(" \t\",;") + 1)), offset + start};
}

void read_names(const TextFile& file, CaseList& cases) {
    for (size_t at = file.next_content(0); at < file.text().size(); at = file.content_after(at)) {
        const Field name = name_on_line(file, at);
        cases.add({{{"case", name.offset}, name}}, name.offset);
    }
}

void read_any(const TextFile& file, size_t start, CaseList& cases) {
    const std::string_view line = trim(file.line_at(start));
    if (line.starts_with("```")) {
        file.fail(start, "remove the lines of ``` around the cases");
    }
    if (line.starts_with('[') || line.starts_with('{') || line.starts_with("//") || line.starts_with("/*")) {
        read_json_cases(file, cases);
    } else if (const std::optional<Header> header = find_header(file)) {
        read_table_cases(file, *header, cases);
    } else if (line.substr(0, line.find_first_of(",;\t")).find('/') != std::string_view::npos) {
        read_names(file, cases);
    } else {
        file.fail(start,
                  "expected a case's name, JSON, or a table's header with the columns 'operator' and 'type' "
                  "between commas, semicolons or tabs");
    }
}

}  // namespace

CaseFile read_case_file(const std::string& path) {
    const TextFile file(path);
    check_format_line(file);
    CaseList cases(file);
    if (const size_t start = file.next_content(0); start < file.text().size()) {
        read_any(file, start, cases);
    }
    if (cases.result().names.empty()) {
        throw InputError(path + ": the file holds no cases");
    }
    return cases.result();
}

}  // namespace assay::formats
