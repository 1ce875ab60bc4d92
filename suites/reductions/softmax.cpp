#include "assay/suites/reductions/line_tests.hpp"

namespace assay::suites {
namespace {

using namespace datasets;

void define(Suite& suite) {
    const Dataset types = float_and_quantized_types();
    check_along_an_axis(suite, types, rows({"", "in_place=true", "beta=0.3", "beta=2:in_place=true"}));
    suite.check("ImageNet", Mode::nightly, combine(types, imagenet_logits()));
    suite.check("BertBase", Mode::nightly, combine(float_types(), bert_base_scores(), rows({"beta=0.125"})));
    check_quantized_bias(suite, rows({"input=1000x4"}), "uniform");
    refuse_along_an_axis(suite, types, rows({"beta=0", "beta=-1"}));
}

const bool registered = register_suite(same_shape_fixture("SoftmaxLayer"), define) &&
                        register_suite(same_shape_fixture("LogSoftmaxLayer"), define);

}  // namespace
}  // namespace assay::suites
