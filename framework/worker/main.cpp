#include "assay/framework/worker/serve.hpp"

int main() {
    return assay::serve();
}
