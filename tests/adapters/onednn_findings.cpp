// The symptoms of docs/findings/onednn.md.
#include "assay/tests/adapters/findings.hpp"

namespace assay::test {
namespace {

const std::string saturation = "Products of u8 and s8 saturate at 16 bits";
const std::string even_weights = "Signed convolutions round their weights to even numbers";
const std::string exp_without_fma = "exp loses accuracy without FMA";
const std::string zero_scale = "A matmul scaled by 0 reads its output";

const std::vector<InstructionSet> instruction_sets{
    {.name = "SSE4",
     .host_flags = {"sse4_1"},
     .environment = {"ONEDNN_MAX_CPU_ISA=SSE41"},
     .device = "(cpu_isa_sse41)",
     .own_symptoms = {{"log has an absolute error",
                       "^onednn/(LogSoftmaxLayer/|ElementwiseUnary/.*operation=log)",
                       R"(error [4-6](\.\d+)?e-06,)"}},
     .own_cases = {{"log has an absolute error",
                    "onednn/LogSoftmaxLayer/Float/FP32/RunSmall@input=7:axis=0:memory=tight"},
                   {"exp of NaN is infinite",
                    "onednn/SoftmaxLayer/Float/FP32/RunSmall@input=35x2:in_place=true:memory=offset"}}},
    {.name = "AVX2",
     .host_flags = {"avx2"},
     .environment = {"ONEDNN_MAX_CPU_ISA=AVX2"},
     .device = "(cpu_isa_avx2)",
     .absent_findings = {exp_without_fma, zero_scale}},
    {.name = "AVX512",
     .host_flags = {"avx512f", "avx512bw", "avx512dq", "avx512vl"},
     .environment = {"ONEDNN_MAX_CPU_ISA=AVX512_CORE"},
     .device = "(cpu_isa_avx512_core)",
     .absent_findings = {exp_without_fma, zero_scale},
     .own_symptoms = {{saturation,
                       "^onednn/(FullyConnectedLayer|GEMMLowp|MatMul|Graph)/Quantized/QASYMM8_SIGNED/",
                       "(is|are) wrong"},
                      {saturation,
                       "^onednn/DepthwiseConvolutionLayer/.*/QASYMM8/.*per_channel=true:layout=NHWC",
                       "(is|are) wrong"}}},
    {.name = "VNNI",
     .host_flags = {"avx512_vnni"},
     .environment = {"ONEDNN_MAX_CPU_ISA=AVX512_CORE_VNNI"},
     .device = "(cpu_isa_avx512_core_vnni)",
     .absent_findings = {exp_without_fma, zero_scale, saturation, even_weights}},
};

const bool registered = register_library(
    {.name = "onednn",
     .operators = {"FullyConnectedLayer", "ActivationLayer", "BatchNormalizationLayer", "AddMulAdd",
                   "ArithmeticAddition", "PixelWiseMultiplication", "QuantizationLayer",
                   "DequantizationLayer", "ConvertFullyConnectedWeights",
                   // Products and windows
                   "GEMM", "MatMul", "GEMMLowp", "ConvolutionLayer", "DepthwiseConvolutionLayer",
                   "DeconvolutionLayer", "PoolingLayer", "Scale",
                   // Normalising and reducing
                   "SoftmaxLayer", "LogSoftmaxLayer", "LayerNorm", "InstanceNormalizationLayer",
                   "L2NormalizeLayer", "NormalizationLayer", "ReductionOperation",
                   // Elementwise and movement
                   "ElementwiseBinary", "ElementwiseUnary", "Comparison", "Cast", "Permute", "Reshape",
                   "Concatenate", "StridedSlice", "DepthToSpace", "SpaceToDepth"},
     .slice = {"^onednn/(?!FullyConnectedLayer/.*/(Run|Tiles)|Graph|.*/FP16/|.*memory=padded)"},
     .found_by_slice = {saturation, even_weights, "LRN slides its sum"},
     .symptoms =
         {
             {saturation,
              "^onednn/(FullyConnectedLayer|GEMMLowp)/.*/QASYMM8/"
              ".*(per_channel=true|input2.type=QASYMM8_SIGNED)",
              "(is|are) wrong"},
             {saturation, "^onednn/(C|Dec)onvolutionLayer/.*/QASYMM8/.*per_channel=true:layout=NHWC",
              "(is|are) wrong"},
             {even_weights, R"(^onednn/\w+onvolutionLayer/.*/QASYMM8_SIGNED/.*per_channel=true:layout=NHWC)",
              "(is|are) wrong"},
             {even_weights, R"(^onednn/\w+onvolutionLayer/.*/SymmetricWeights@.*layout=NHWC)",
              R"(error [0-4](\.\d+)?,)"},
             {"S32 arithmetic keeps 24 bits",
              "^onednn/(ArithmeticAddition|PixelWiseMultiplication|ElementwiseBinary)/Integer/S32/",
              R"(expected -?\d{8,}  error \d{1,3},)"},
             {"S32 arithmetic keeps 24 bits", "^onednn/GEMMLowp/.*/(Sums|Deepest)@.*bias=true",
              R"(expected -?\d{9,10}  error \d{1,3},)"},
             {"S32 arithmetic keeps 24 bits", "^onednn/Comparison/Integer/S32/",
              "(is|are) wrong.*fill '(edges|neighbours)'"},
             {"eltwise does nothing to a strided vector",
              R"(^onednn/ActivationLayer/.*@input=\d+:.*memory=strided)", "(is|are) (never written|wrong)"},
             {"log has an absolute error", "^onednn/(LogSoftmaxLayer/|ElementwiseUnary/.*operation=log)",
              R"(error [123](\.\d+)?e-06,)"},
             {"soft_relu loses small results", "^onednn/.*=soft_relu", R"(error \S+e-0[678],)"},
             {"exp reaches zero too soon", R"(^onednn/(SoftmaxLayer/|ElementwiseUnary/[^:]*$))",
              R"(actual 0  expected (1\.\d+e-38|\S+e-(39|4\d)) )"},
             {"exp of NaN is infinite", R"(^onednn/((Log)?SoftmaxLayer/|ElementwiseUnary/[^:]*$))",
              "actual (0|-?inf)  expected -?nan"},
             {"LRN slides its sum", "^onednn/NormalizationLayer/", R"(actual -?nan  expected -?\d)"},
             {"LRN overflows inside its power", "^onednn/NormalizationLayer/",
              R"(actual -?0  expected -?(0\.000\d+|\S+e-0[4-9]) )"},
             {"Max pooling starts from the lowest finite number", "^onednn/PoolingLayer/Float/",
              R"(actual -3\.40282347e\+38  expected (-?nan|-inf))"},
             {"relu of minus infinity is NaN", "^onednn/.*activation=relu", "actual -?nan  expected 0 "},
             {"prelu applies its slope to a positive input", "^onednn/ElementwiseBinary/Float/.*=prelu",
              R"(fill 'edges'\)\s+\[[^\]]*\]  actual -?nan  expected \d)"},
             {"logistic of NaN is 0", "^onednn/.*=logistic", "actual 0  expected -?nan"},
             {"NaN compares as greater", "^onednn/Comparison/Float/.*operation=greater",
              R"(fill 'edges'\)\s+\[[^\]]*\]  actual 1  expected 0 )"},
             {"An F16 reorder changes some bits",
              "^onednn/"
              "(ConvertFullyConnectedWeights|Permute|Reshape|Concatenate|StridedSlice|DepthToSpace|"
              "SpaceToDepth)/"
              "Float/FP16/",
              "actual -?nan  expected -?nan|actual 0  expected -0 "},
             {exp_without_fma, "^onednn/ElementwiseUnary/Float/FP32/[^:]*$",
              R"(actual (\d\.\d{3})\d*(e[-+]\d+)  expected \1\d*\2 )"},
             {zero_scale, "^onednn/GEMM/Float/.*:alpha=0(:|$)", "never written"},
         },
     .instruction_sets = instruction_sets});

}  // namespace
}  // namespace assay::test
