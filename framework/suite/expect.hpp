// The checks of a data case. A failed one is recorded and the case goes on; any thread may call them.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "assay/framework/check/tolerance.hpp"
#include "assay/framework/numeric/tensor.hpp"

namespace assay {

/// Internal. Where a check stands in the source.
struct SourcePlace {
    const char* file;
    int line;

    static SourcePlace here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
        return {file, line};
    }
};

/// Each returns whether it held. The default tolerance demands equal values.
bool expect(bool holds, std::string_view what, SourcePlace place = SourcePlace::here());
/// The tensors must have the same type, shape and quantization.
bool validate(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance = {},
              SourcePlace place = SourcePlace::here());
bool validate(std::span<const float> actual, std::span<const float> expected, const Tolerance& tolerance = {},
              SourcePlace place = SourcePlace::here());
bool validate(float actual, float expected, const Tolerance& tolerance = {},
              SourcePlace place = SourcePlace::here());

/// Internal. Notes a check whose failure is reported in another way. Harmless outside a case.
void count_check();

/// Internal. From now on, the body of each data case is called through `function`.
using Surround = void (*)(const std::function<void()>& body);
bool surround_data_cases(Surround function);

}  // namespace assay
