#include "assay/backends/neon/context.hpp"

namespace assay::neon {
namespace {

class FunctionOperation : public plugin::Operation {
public:
    explicit FunctionOperation(std::function<void()> body) : body_(std::move(body)) {}
    void run() override { body_(); }

private:
    std::function<void()> body_;
};

}  // namespace

OperationPtr operation_of(std::function<void()> body) {
    return std::make_unique<FunctionOperation>(std::move(body));
}

}  // namespace assay::neon
