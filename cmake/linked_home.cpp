// Compiled into each program that links assay::main, since only its build knows where assay is.
extern "C" const char* assay_linked_home();

const char* assay_linked_home() {
    return ASSAY_LINKED_HOME;
}
