#include "assay/framework/device/worker/serve.hpp"

int main() {
    return assay::serve();
}
