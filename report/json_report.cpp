#include "assay/report/json_report.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <limits>
#include <ostream>

#include "assay/report/tally.hpp"

namespace assay::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr int schema = 1;

std::string dump(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// JSON has no infinity. The largest double still sorts and compares like one, where null would not.
double finite(double value) {
    return std::clamp(value, std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max());
}

Json devices_json(const RunRecord& run) {
    Json devices = Json::array();
    for (const DeviceRecord& device : run.devices) {
        Json& entry = devices.emplace_back();
        entry["backend"] = device.backend;
        entry["name"] = device.name;
        entry["driver"] = device.driver;
        entry["profile"] = device.profile;
    }
    return devices;
}

Json summary_json(const RunRecord& run) {
    const Tally counts = tally(run.results);
    Json summary;
    for (const Status status : all_statuses) {
        summary[std::string(to_string(status))] = counts[status];
    }
    return summary;
}

Json measurements_json(const CaseResult& result) {
    Json measurements = Json::object();
    for (const auto& [name, measurement] : result.measurements) {
        Json& raw = measurements[name]["raw"] = Json::array();
        for (const double value : measurement.raw) {
            raw.push_back(finite(value));
        }
        measurements[name]["unit"] = measurement.unit;
    }
    return measurements;
}

Json case_json(const CaseResult& result) {
    Json entry;
    const auto add_unless_empty = [&](const char* key, const std::string& text) {
        if (!text.empty()) {
            entry[key] = text;
        }
    };
    entry["status"] = to_string(result.status);
    entry["backend"] = result.backend;
    entry["operator"] = result.op;
    entry["type"] = result.type;
    entry["errors"] = result.errors;
    add_unless_empty("failure_kind", result.failure_kind);
    add_unless_empty("skip_reason", result.skip_reason);
    add_unless_empty("output", result.output);
    if (result.expected) {
        entry["expected"] = {{"status", to_string(result.expected->status)},
                             {"reason", result.expected->reason}};
    }
    entry["worst_error"] = finite(result.worst_error);
    entry["bound_used"] = finite(result.bound_used);
    entry["weak"] = result.weak;
    entry["seconds"] = finite(result.seconds);
    entry["measurements"] = measurements_json(result);
    entry["rerun"] = result.rerun;
    return entry;
}

}  // namespace

void write_json(std::ostream& out, const RunRecord& run, const Gate& gate) {
    const auto field = [&](const char* key, const Json& value) {
        out << "  \"" << key << "\": " << dump(value) << ",\n";
    };
    out << "{\n";
    field("schema", schema);
    field("seed", run.seed);
    field("complete", run.complete());
    field("verdict", to_string(gate.verdict(run)));
    field("devices", devices_json(run));
    field("summary", summary_json(run));
    field("not_run", run.not_run);
    field("stop_reasons", run.stop_reasons);
    field("seconds", finite(run.seconds));

    out << "  \"tests\": {";
    const char* separator = "\n";
    for (const CaseResult& result : run.results) {
        out << separator << "    " << dump(result.name) << ": " << dump(case_json(result));
        separator = ",\n";
    }
    out << "\n  }\n}\n";
}

std::string json_string(const std::string& text) {
    return dump(text);
}

}  // namespace assay::report
