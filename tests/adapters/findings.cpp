#include "assay/tests/adapters/findings.hpp"

#include <fstream>
#include <vector>

#include "assay/framework/runner/pattern.hpp"

namespace assay::test {
namespace {

struct Symptom {
    std::string heading;
    Pattern name;
    Pattern error;

    Symptom(const char* finding, const char* in_name, const char* in_error)
        : heading(finding), name(in_name), error(in_error) {}
};

/// Each is as narrow as its defect allows, so that a new one does not pass for it. The first match counts.
const std::vector<Symptom>& symptoms() {
    static const std::vector<Symptom> all{
        {"soft_relu overflows", "^acl/.*/FP32/.*=soft_relu", R"(actual (inf|88\.72\d*) )"},
        {"sqrt is wrong at both ends", "^acl/.*/FP32/.*=sqrt", R"(actual (-?nan|\S+e-1[23]) )"},
        {"Quantized clamps truncate, and round their limits to the input's scale",
         "^acl/ActivationLayer/Quantized/.*=(lu_)?(bounded_)?relu", R"(error \d(\.\d+)?,)"},
        {"Integer products do not broadcast along a row",
         R"(^acl/PixelWise.*/(U8|S16)/\w+@(input1=(\d+x)*1:input2=(?!(\d+x)*1\b)|input1=(?!(\d+x)*1:)\w+:input2=(\d+x)*1\b))",
         "wrong|past the end of 'input"},
        {"The U8 product stores every vector at the start of the row",
         R"(^acl/PixelWise.*/U8/\w+@input1=(\d+x)*(3[2-9]|[4-9]\d|\d{3,}):)", "wrong"},
        {"Negative S16 products scaled by 1/255 are one too high", R"(^acl/PixelWise.*/S16/.*scale=0\.00392)",
         R"(expected -\d+  error 1,)"},
        {"Quantization does not saturate at the end of a row", "^acl/QuantizationLayer/",
         "fill '(large-and-tiny|whole-range|edges)'.*\n.*expected (255|127|-128|0) "},
        {"Batch normalization gives NaN for a variance of zero or infinity", "^acl/BatchNormalizationLayer/",
         "fill '(edges|tiny-variance)'.*\n.*actual (-?nan|0) "},
        {"A fully connected layer reads past its tensors",
         "^acl/(FullyConnectedLayer/|Graph/.*/MLP@).*memory=tight", "past the end of '(input|bias)'"},
        {"Requantizing by more than 1 wraps large sums",
         R"(^acl/FullyConnectedLayer/.*bias=true.*quant=1\.1_)", "fill 'edges'"},
        {"A signed fully connected layer misreads a negative limit",
         "^acl/FullyConnectedLayer/.*_SIGNED/.*bounded_relu", R"(actual \d+  expected -)"},
        {"A fully connected layer turns NaN into minus infinity", "^acl/FullyConnectedLayer/Float/",
         "actual -(inf|1)  expected -?nan"},
        {"A fully connected layer does not validate its bias", R"(^acl/FullyConnectedLayer/.*:bias\.)",
         "accepted an invalid call: bias"},

        {"Products of u8 and s8 saturate at 16 bits",
         "^onednn/FullyConnectedLayer/.*/QASYMM8/.*per_channel=true", "(is|are) wrong"},
        {"eltwise does nothing to a strided vector",
         R"(^onednn/ActivationLayer/.*@input=\d+:.*memory=strided)", "(is|are) (never written|wrong)"},
        {"soft_relu loses small results", "^onednn/.*=soft_relu", R"(error \S+e-0[678],)"},
        {"relu of minus infinity is NaN", "^onednn/.*activation=relu", "actual -?nan  expected 0 "},
        {"logistic of NaN is 0", "^onednn/.*=logistic", "actual 0  expected -?nan"},
        {"S32 arithmetic keeps 24 bits", "^onednn/(ArithmeticAddition|PixelWiseMultiplication)/Integer/S32/",
         R"(expected -?\d{8,}  error \d{1,3},)"},
        {"An F16 reorder changes some bits", "^onednn/ConvertFullyConnectedWeights/Float/FP16/",
         "actual -?nan  expected -?nan|actual 0  expected -0 "},

        {"NaN becomes minus infinity", "^xnnpack/.*/Float/", "actual -inf  expected -?nan"},

        {"GEMV and HAD read their output when beta is 0",
         "^clblast/(PixelWiseMultiplication/|FullyConnectedLayer/(?!.*bias=true))", "actual -?nan "},
    };
    return all;
}

}  // namespace

std::string finding_for(const std::string& case_name, const std::string& error) {
    for (const Symptom& symptom : symptoms()) {
        if (symptom.name.found_in(case_name) && symptom.error.found_in(error)) {
            return symptom.heading;
        }
    }
    return "";
}

std::map<std::string, std::string> documented_cases() {
    const std::string heading_mark = "### ";
    const std::string command = "build/assay --case ";
    std::map<std::string, std::string> cases;
    std::ifstream page(ASSAY_SOURCE_DIR "/docs/findings.md");
    std::string heading;
    for (std::string line; std::getline(page, line);) {
        if (line.starts_with(heading_mark)) {
            heading = line.substr(heading_mark.size());
            cases[heading];
        } else if (const size_t at = line.find(command); at != std::string::npos) {
            cases[heading] = line.substr(at + command.size());
        }
    }
    return cases;
}

}  // namespace assay::test
