// What every operator of the NEON backend is built with.
#pragma once

#include <memory>

#include "assay/backends/common/registry.hpp"
#include "assay/backends/neon/thread_pool.hpp"
#include "assay/plugin.hpp"

namespace assay::neon {

/// The optional instructions that this core has.
struct Features {
    bool fp16 = false;
    bool dot = false;
};

struct Context {
    Features features;
    ThreadPool pool;
};

using OperationPtr = std::unique_ptr<plugin::Operation>;
using Operators = backends::Registry<Context, OperationPtr>;

/// An operation that calls `body` for each run.
OperationPtr operation_of(std::function<void()> body);

}  // namespace assay::neon
