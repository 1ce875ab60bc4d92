"""Instructions that NEON and Arm Compute Library execute for a matrix product, counted under qemu."""

import platform
from collections import defaultdict
from collections.abc import Iterator

from measure.groups import Group
from measure.rows import Row, cost_row
from measure.setting import CannotMeasure, Setting, run

# A multiple of the sides of both sides' tiles, so that neither pays for an edge.
_SIZE = 240
_SHAPE = f"m={_SIZE}:n={_SIZE}:k={_SIZE}:input2.constant=true"
_FLOATS = f"GEMM/Float/FP32/Count@{_SHAPE}"
_BYTES = f"GEMMLowp/Quantized/QASYMM8/Count@{_SHAPE}:requantize=true"

# The row, the case and the core. For cortex-a53, ACL has kernels that use more instructions on purpose.
_ROWS = [
    ("F32", _FLOATS, "neoverse-n1"),
    ("8 bits, with dot product", _BYTES, "neoverse-n1"),
    ("8 bits, without", _BYTES, "cortex-a72"),
]

# How the names of each backend's own files begin.
_LIBRARIES = {"NEON": "neon.so", "acl": "libarm_compute"}


def _runs(setting: Setting, backend: str, case: str, core: str) -> list[int]:
    """The instructions of each run of the case, which must pass."""
    report = setting.scratch / "calls"
    report.write_text("")
    counter = setting.build / "benchmarks/instruction_counter.so"
    run(
        [
            "env",
            f"QEMU_CPU={core}",
            f"QEMU_PLUGIN={counter},library={_LIBRARIES[backend]},report={report}",
            # Or a first run would include looking up symbols.
            "QEMU_SET_ENV=LD_BIND_NOW=1",
            setting.build / "assay",
            f"--backend={backend}",
            f"--case={backend}/{case}",
            "--threads=1",
        ]
    )
    calls: defaultdict[str, list[int]] = defaultdict(list)
    for address, count in map(str.split, report.read_text().splitlines()):
        calls[address].append(int(count))
    # Of a backend's functions, `run` does by far the most. No instruction makes more than 16 products.
    runs = max(calls.values(), key=sum, default=[])
    if len(runs) < 2 or min(runs) < _SIZE**3 // 16:
        raise CannotMeasure(f"the counter missed the runs of {backend}/{case}: it saw {runs}")
    return runs


def measure(setting: Setting) -> Iterator[Row | str]:
    if platform.machine() == "aarch64":
        raise CannotMeasure("NEON is not emulated here, so time it: assay bench --backend NEON,acl")
    for name, case, core in _ROWS:
        ours, theirs = (_runs(setting, backend, case, core) for backend in _LIBRARIES)
        for which, own, other in zip(("first run", "second run"), ours, theirs):
            row = f"NEON GEMM {_SIZE}^3, {name}, {which}"
            yield cost_row(row, own / 1e6, other / 1e6, "M instructions", None)
    yield (
        "The NEON rows are instructions executed under qemu, beside ACL's, and not times: they show no stall "
        "or cache miss. A first run also packs the right matrix."
    )


GROUP = Group(
    "instructions of NEON's matrix products under qemu, beside Arm Compute Library's",
    measure,
    targets=("assay_product", "assay_plugin_acl", "instruction_counter"),
    needs_adapters=True,
)
