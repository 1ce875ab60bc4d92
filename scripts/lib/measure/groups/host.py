"""Filling, judging and the references, on one thread."""

from collections.abc import Iterator

from measure.groups import Group
from measure.results import Results
from measure.rows import Row, rate_row
from measure.setting import Setting, run

# The name in host_benchmarks, the row, what an item is, and the target.
_ROWS = [
    ("Fill", "Fill 16M F32", "Gelement/s", 8),
    ("Judge", "Judge 16M F32, with statistics", "Gelement/s", 1),
    ("GemmF32", "Reference GEMM 512^3, F32", "GMAC/s", 10),
    ("GemmF16", "Reference GEMM 512^3, F16", "GMAC/s", 10),
    ("ConvolutionF32", "Reference 3x3 convolution on 56x56x64, F32", "GMAC/s", 10),
    ("ConvolutionF16", "Reference 3x3 convolution on 56x56x64, F16", "GMAC/s", 10),
]


def measure(setting: Setting) -> Iterator[Row]:
    file = setting.scratch / "host.json"
    run(
        [
            setting.build / "benchmarks/host_benchmarks",
            f"--benchmark_repetitions={setting.repetitions}",
            "--benchmark_enable_random_interleaving=true",
            f"--benchmark_out={file}",
            "--benchmark_out_format=json",
        ]
    )
    results = Results(file)
    for key, name, unit, target in _ROWS:
        figure = results.median(f"{key}/assay", "items_per_second")
        baseline = results.median(f"{key}/baseline", "items_per_second")
        yield rate_row(name, figure / 1e9, baseline / 1e9, unit, target)


GROUP = Group("filling, judging and references, beside plain loops", measure, targets=("host_benchmarks",))
