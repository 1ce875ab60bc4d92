#include "assay/cli/running/program_files.hpp"

#include <fmt/core.h>

#include <ostream>

#include "assay/cli/program/command.hpp"
#include "assay/cli/program/shell.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/results/qualification_findings.hpp"
#include "assay/framework/results/wording.hpp"
#include "assay/report/files/report_file.hpp"

namespace assay::cli {

void write_programs(const RunRecord& run, const std::string& folder,
                    const std::optional<std::string>& json_report) {
    std::vector<report::DriverFinding> findings = report::findings_of(run);
    const std::vector<report::DriverFinding> cautions = report::cautions_of(run);
    findings.insert(findings.end(), cautions.begin(), cautions.end());
    std::erase_if(findings, [](const report::DriverFinding& each) { return each.program() == nullptr; });
    if (findings.empty()) {
        return;
    }
    const std::string programs = report::count_of(findings.size(), "stand-alone C program");
    if (folder.empty()) {
        if (run.qualification) {
            notify(fmt::format(
                "to get the {}, {}", programs,
                json_report ? "run " + shell_command({"assay", "report", *json_report, "--artifacts", "DIR"})
                            : "add --artifacts DIR to this command or to a finding's rerun command"));
        }
        return;
    }
    if (std::error_code error; !std::filesystem::create_directories(folder, error) && error) {
        throw InputError(fmt::format("cannot keep programs in '{}': {}", folder, error.message()));
    }
    for (const report::DriverFinding& finding : findings) {
        report::ReportFile(std::filesystem::path(folder) / report::program_name(*finding.worst),
                           report::kinds::program)
            .write([&](std::ostream& out) { out << *finding.program(); });
    }
    notify(fmt::format("wrote {} to {}", programs, folder));
}

}  // namespace assay::cli
