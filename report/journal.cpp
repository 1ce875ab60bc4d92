#include "assay/report/journal.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <unordered_set>

#include "assay/framework/core/error.hpp"
#include "assay/framework/runner/result_list.hpp"
#include "assay/report/json_parser.hpp"
#include "assay/report/origin.hpp"
#include "assay/report/result_json.hpp"

namespace assay::report {
namespace {

constexpr int version = 1;
constexpr std::string_view first_bytes = R"({"journal":)";
constexpr size_t longest_line = size_t{64} << 20;
/// A write outlives our process at once, but a GPU that hangs may take the machine with it.
constexpr std::chrono::seconds between_syncs{2};

/// Nothing at the end of the file, and for a last line that was cut short.
std::optional<std::string> read_line(std::istream& in) {
    std::string line;
    for (int byte = in.rdbuf()->sbumpc(); byte != '\n'; byte = in.rdbuf()->sbumpc()) {
        // After a power cut, the end of a file may read as zeros.
        if (byte == EOF || byte == 0) {
            return std::nullopt;
        }
        if (line.size() == longest_line) {
            throw InputError(fmt::format("a line may have at most {} MiB", longest_line >> 20));
        }
        line += static_cast<char>(byte);
    }
    return line;
}

Json parse_line(const std::string& line) {
    try {
        if (Json parsed = parse_json(line); parsed.is_object()) {
            return parsed;
        }
    } catch (const NoJson&) {
    }
    throw InputError("this line is damaged. Remove it, and its case runs again");
}

void check_head(const Json& head, const RunRecord& origin, const std::string& code) {
    check_version(head, "journal", version, "journal");
    RunRecord stored;
    std::string stored_code;
    read_origin(head, stored);
    read_field(head, "code", stored_code);
    std::optional<std::string> difference = difference_in_request(stored, origin);
    if (!difference && stored.identity.shard != origin.identity.shard) {
        difference = fmt::format("another selection: shard {}, not {}", stored.identity.shard.index + 1,
                                 origin.identity.shard.index + 1);
    }
    difference = difference ? difference : difference_in_devices(stored, origin);
    if (!difference && stored_code != code) {
        difference = "another --device or --launcher, or another build of a plug-in";
    }
    if (difference) {
        throw InputError("it is of a run with " + *difference + ". Without --resume the run starts anew");
    }
}

}  // namespace

Journal::Journal(std::string path)
    : path_(std::move(path)), file_(open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
    struct stat status {};
    if (file_.get() < 0 || fstat(file_.get(), &status) != 0) {
        fail(std::strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        fail("it must be an ordinary file");
    }
    if (flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        fail("another run is writing to it");
    }
    std::string start(first_bytes.size(), '\0');
    start.resize(std::max<ssize_t>(pread(file_.get(), start.data(), start.size(), 0), 0));
    if (!first_bytes.starts_with(start)) {
        fail("it holds something else, and is left as it is");
    }
}

std::optional<uint64_t> Journal::seed_in(const std::string& path) {
    // Opening a pipe would wait for ever.
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
        return std::nullopt;
    }
    try {
        std::ifstream in(path, std::ios::binary);
        RunRecord stored;
        read_origin(parse_line(read_line(in).value_or("")), stored);
        return stored.seed;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void Journal::begin(const RunRecord& origin, const std::string& code) {
    Json head;
    head["journal"] = version;
    add_origin(head, origin);
    head["code"] = code;
    cut_to(0);
    append(dump(head));
}

RunRecord Journal::resume(RunRecord origin, const std::string& code) {
    std::ifstream in(path_, std::ios::binary);
    std::unordered_set<uint64_t> ids;
    make_room(origin.results, origin.identity.cases);
    size_t whole_bytes = 0;
    size_t number = 1;
    try {
        for (; const std::optional<std::string> line = read_line(in); ++number) {
            whole_bytes += line->size() + 1;
            if (number == 1) {
                check_head(parse_line(*line), origin, code);
            } else if (line->find_first_not_of(" \t\r") != std::string::npos) {
                const Json entry = parse_line(*line);
                std::string name;
                read_field(entry, "name", name);
                read_seconds(entry, "at", origin.seconds);
                if (!ids.insert(origin.results.emplace_back(result_from(name, entry)).id).second) {
                    throw InputError("its case has a result already");
                }
            }
        }
    } catch (const InputError& error) {
        fail(number == 1 ? error.what() : fmt::format("line {}: {}", number, error.what()));
    }
    if (whole_bytes == 0) {
        begin(origin, code);
    } else {
        cut_to(whole_bytes);
    }
    return origin;
}

void Journal::add(const CaseResult& result, double seconds) {
    Json entry = json_of(result);
    entry["name"] = result.name;
    entry["at"] = seconds;
    append(dump(entry));
}

void Journal::remove() const {
    unlink(path_.c_str());
}

void Journal::append(const std::string& line) {
    const std::string whole = line + "\n";
    for (std::string_view left = whole; !left.empty();) {
        const ssize_t written = write(file_.get(), left.data(), left.size());
        if (written < 0 && errno != EINTR) {
            fail(std::strerror(errno));
        }
        left.remove_prefix(std::max<ssize_t>(written, 0));
    }
    if (const auto now = std::chrono::steady_clock::now(); now - last_synced_ >= between_syncs) {
        fdatasync(file_.get());
        last_synced_ = now;
    }
}

void Journal::cut_to(size_t size) {
    if (ftruncate(file_.get(), static_cast<off_t>(size)) != 0) {
        fail(std::strerror(errno));
    }
}

void Journal::fail(const std::string& message) const {
    throw InputError(fmt::format("journal '{}': {}", path_, message));
}

}  // namespace assay::report
