#include "assay/framework/suite/listed_case.hpp"

#include "assay/framework/suite/case.hpp"
#include "assay/framework/suite/registry.hpp"

namespace assay {

std::vector<TestPtr> listed_tests_for(std::string_view name) {
    static const auto listed_cases = [] {
        std::multimap<std::string, std::pair<const Test*, size_t>, std::less<>> all;
        for (const TestPtr& test : registered_tests()) {
            for (size_t row = 0; !test->has_operator() && row < test->rows.size(); ++row) {
                all.insert({Case(*test, test->rows[row]).name(), {test.get(), row}});
            }
        }
        return all;
    }();
    std::vector<TestPtr> tests;
    for (auto [found, end] = listed_cases.equal_range(name); found != end; ++found) {
        Test test = *found->second.first;
        test.rows = table({test.rows[found->second.second]});
        test.mode = Mode::both;
        tests.push_back(std::make_shared<const Test>(std::move(test)));
    }
    return tests;
}

}  // namespace assay
