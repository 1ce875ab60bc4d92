// The symptoms of docs/findings/clblast.md.
#include <gmock/gmock.h>

#include <filesystem>

#include "assay/tests/adapters/findings.hpp"
#include "assay/tests/support/child.hpp"

namespace assay::test {
namespace {

const bool registered = register_library(
    {.name = "clblast",
     .operators = {"FullyConnectedLayer", "ArithmeticAddition", "PixelWiseMultiplication",
                   "ConvertFullyConnectedWeights", "GEMM", "MatMul", "ConvolutionLayer",
                   "DepthwiseConvolutionLayer", "ReductionOperation", "ElementwiseBinary", "Permute",
                   "Reshape", "Concatenate", "StridedSlice", "Tile", "DepthToSpace", "SpaceToDepth"},
     // Nearly all the time goes into compiling kernels, so these need as few as they can.
     .slice =
         {"/FullyConnectedLayer/.*/FP32/Tails@input=1x", "/GEMM/.*/FP32/Tails@(?!.*transpose)",
          "/MatMul/.*/FP32/RunSmall@input1=3x515:", "onvolutionLayer/.*/FP32/RunSmall@image=2x17x.*bias=true",
          "/ReductionOperation/.*/FP32/Tails@(?!.*operation=)",
          "/ArgMinMax/.*/FP32/RunSmall@(?!.*operation=)", "/PixelWiseMultiplication/.*/FP32/Tails@",
          "/(ArithmeticAddition|ElementwiseBinary|ConvertFullyConnectedWeights|Permute|Reshape|Concatenate|"
          "StridedSlice|Tile|DepthToSpace|SpaceToDepth)/.*/FP32/(?!.*37x13x27)"},
     .found_by_slice = {"GEMV reads its output when beta is 0", "MAX and MIN give a position in the buffer"},
     .symptoms = {
         {"GEMV reads its output when beta is 0", "^clblast/FullyConnectedLayer/(?!.*bias=true)",
          "actual -?nan "},
         // Ordinary data shows it, and the worst index has two digits or more.
         {"MAX and MIN give a position in the buffer", "^clblast/ArgMinMax/",
          "\\(fill 'uniform'\\)\\s+\\[[0-9, ]+\\]  actual [1-9][0-9]+  expected "},
     }});

// No precommit case passes, so these show that the adapter is not the one at fault.
TEST(Clblast, FindsTheIndexWhereItIsThePositionInTheBuffer) {
    if (!std::filesystem::exists(ASSAY_BUILD_DIR "/plugins/clblast")) {
        GTEST_SKIP();
    }
    const std::string program = ASSAY_BUILD_DIR "/assay";
    const std::string one_line = "clblast/ArgMinMax/Float/FP32/RunSmall@input=2:memory=tight";
    const Ending ending =
        run_to_end({program, "--timeout=300", "--case", one_line, "--case", one_line + ":operation=min"});
    EXPECT_THAT(ending.out, testing::HasSubstr("PASS: 2 passed")) << ending;
}

}  // namespace
}  // namespace assay::test
