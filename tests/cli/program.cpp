#include "assay/tests/cli/program.hpp"

#include "assay/framework/core/text.hpp"

namespace assay::test {

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::string case_name(int n, const std::string& backend) {
    return backend + "/FullyConnectedLayer/Float/FP32/RunSmall@input=2x9:n=" + std::to_string(n);
}

Words first_cases(int count) {
    Words words;
    for (int n = 1; n <= count; ++n) {
        words.push_back("--case=" + case_name(n));
    }
    return words;
}

Ending assay(const Words& arguments) {
    return run_to_end(Words{program} + arguments);
}

Words lines_of(const std::string& text) {
    Words lines = split(text, '\n');
    lines.pop_back();
    return lines;
}

ReportedRun::ReportedRun(const Words& arguments)
    : child_(Words{program, "--plugin", faulty, "--json-file", folder_ / "json", "--junit-file",
                   folder_ / "junit"} +
             arguments) {}

const Ending& ReportedRun::ending() {
    return ending_ ? *ending_ : ending_.emplace(child_.wait());
}

JsonDocument ReportedRun::json() {
    ending();
    return JsonDocument(folder_.read("json"));
}

JunitDocument ReportedRun::junit() {
    ending();
    return JunitDocument(folder_.read("junit"));
}

std::string ReportedRun::statuses() {
    const JsonDocument tests = json()["tests"];
    Words words;
    for (const std::string& name : tests.keys()) {
        words.push_back(tests[name]["status"].string());
    }
    return join(words, " ");
}

}  // namespace assay::test
