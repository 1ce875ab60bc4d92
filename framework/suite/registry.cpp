#include "assay/framework/suite/registry.hpp"

namespace assay {
namespace {

struct Registration {
    std::shared_ptr<const Fixture> fixture;
    std::function<void(Suite&)> define;
};

std::multimap<std::string, Registration>& registrations() {
    static std::multimap<std::string, Registration> all;
    return all;
}

}  // namespace

bool register_suite(Fixture fixture, std::function<void(Suite&)> define) {
    const auto kept = std::make_shared<const Fixture>(std::move(fixture));
    registrations().emplace(kept->op, Registration{kept, std::move(define)});
    return true;
}

bool register_data_suite(std::string name, std::function<void(Suite&)> define) {
    return register_suite({std::move(name)}, std::move(define));
}

const std::vector<TestPtr>& registered_tests() {
    static const std::vector<TestPtr> tests = [] {
        std::vector<TestPtr> all;
        for (const auto& [op, registration] : registrations()) {
            Suite suite(registration.fixture, all);
            registration.define(suite);
        }
        return all;
    }();
    return tests;
}

std::vector<std::shared_ptr<const Fixture>> registered_fixtures() {
    std::vector<std::shared_ptr<const Fixture>> fixtures;
    for (const auto& [op, registration] : registrations()) {
        if (registration.fixture->build) {
            fixtures.push_back(registration.fixture);
        }
    }
    return fixtures;
}

}  // namespace assay
