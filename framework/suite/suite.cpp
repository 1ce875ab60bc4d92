#include "assay/framework/suite/suite.hpp"

#include "assay/framework/suite/memory_layout.hpp"
#include "assay/framework/suite/registry.hpp"

namespace assay {

std::vector<Parameter> Fixture::all_parameters() const {
    std::vector<Parameter> all = parameters;
    const std::vector<Parameter>& attributes = specification_of(op).attributes;
    all.insert(all.end(), attributes.begin(), attributes.end());
    all.push_back(Parameter::word("memory", memory_layout_names()));
    return all;
}

bool Test::runs_on(std::string_view backend) const {
    return only_backend.empty() ? backend != host_backend : backend == only_backend;
}

Test& Test::disable(std::string reason, CaseFilter which) {
    return expect_failure(std::move(reason), std::move(which), Status::skipped);
}

Test& Test::expect_failure(std::string reason, CaseFilter which, Status status) {
    marks.push_back({{status, std::move(reason)}, std::move(which)});
    return *this;
}

std::optional<Expectation> Test::expectation(const Row& row, std::string_view backend) const {
    for (const Mark& mark : marks) {
        if (!mark.which || mark.which(row, backend)) {
            return mark.expectation;
        }
    }
    return std::nullopt;
}

Suite Suite::nested(const std::string& name) const {
    Suite inner = *this;
    inner.prefix_ += name + "/";
    return inner;
}

Suite Suite::with_rows(Dataset (*change)(const Dataset&)) const {
    Suite changed = *this;
    changed.change_rows_ = change;
    return changed;
}

Test& Suite::check(const std::string& name, Mode mode, const Dataset& rows) {
    return add(name, Test::Kind::run, mode, rows);
}

Test& Suite::check(const std::string& name, Mode mode, const Dataset& rows, DataBody body) {
    Test& test = add(name, Test::Kind::data, mode, rows);
    test.body = std::move(body);
    test.only_backend = host_backend;
    return test;
}

Test& Suite::check_graph(const std::string& name, Mode mode, const Dataset& rows, GraphBody body) {
    Test& test = add(name, Test::Kind::graph, mode, rows);
    test.build_graph = std::move(body);
    return test;
}

Test& Suite::check_driver(const std::string& name, Mode mode, std::string backend, const Dataset& rows,
                          DriverBody body) {
    Test& test = add(name, Test::Kind::driver, mode, rows);
    test.drive = std::move(body);
    test.only_backend = std::move(backend);
    return test;
}

Test& Suite::infers(const std::string& name, const Dataset& rows) {
    return add(name, Test::Kind::infer, Mode::both, rows);
}

Test& Suite::accepts(const std::string& name, const Dataset& rows) {
    return add(name, Test::Kind::accept, Mode::both, rows);
}

Test& Suite::refuses(const std::string& name, const Dataset& rows) {
    return add(name, Test::Kind::refuse, Mode::both, rows);
}

Test& Suite::add(const std::string& name, Test::Kind kind, Mode mode, const Dataset& rows) {
    const auto test = std::make_shared<Test>(Test{fixture_, prefix_ + name, kind, mode, rows});
    if (test->has_operator() && !fixture_->build) {
        throw std::logic_error("the data suite " + fixture_->op + " has no operator, so " + name +
                               " needs a body");
    }
    if (change_rows_ != nullptr) {
        test->rows = change_rows_(rows);
    }
    tests_->push_back(test);
    return *test;
}

}  // namespace assay
