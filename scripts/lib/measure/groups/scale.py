"""A million cases, and the memory of many jobs."""

import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from measure.groups import Group
from measure.rows import Row, amount, budget_row
from measure.setting import CannotMeasure, Finished, Setting, run

_FEW = 100_000
_MANY = 1_000_000
# Ten times the cases, with room for sorting and for caches that no longer hold them.
_MOST_GROWTH = 13
_LARGE_CASES = "FP32/(RunLarge|ResNet50|BertBase)"


def _many_cases(setting: Setting, count: str, *arguments: str) -> Finished:
    """Output goes to a file: if Python held it, the peak of each later child would begin there."""
    script = 'cd "$0" && exec env "$@" >printed'
    return run(
        [
            "sh",
            "-c",
            script,
            setting.scratch,
            count,
            setting.build / "benchmarks/many_cases",
            *arguments,
        ]
    )


def _listing(setting: Setting) -> Iterator[Row]:
    for name, more in (
        ("List a million cases", ()),
        ("List a shard of them", ("--shard=1/4",)),
    ):
        listed = _many_cases(setting, f"PRODUCT_CASES={_MANY}", "list", "--backend=CL", *more)
        yield Row(f"{name}, CPU time", amount(listed.cpu_seconds, "s"))
        yield budget_row(f"{name}, time", listed.seconds, "s", 10)
        yield budget_row(f"{name}, memory", listed.peak_bytes / 1e6, "MB", 200)


def _commands_on(setting: Setting, cases: int) -> dict[str, Finished]:
    def assay(*arguments: str) -> Finished:
        return _many_cases(setting, f"DATA_CASES={cases}", *arguments)

    failures = (f"Host/Many/Trivial@n={n},Fail\n" for n in range(0, cases, 100))
    (setting.scratch / "known").write_text("".join(failures), encoding="utf-8")
    start = ("--backend=Host", "--in-process", "--baseline=known")
    reports = ("--json-file=all.json", "--junit-file=all.xml", "--html-file=all.html")
    done = {"Run with a journal and three reports": assay(*start, "--journal=journal", *reports)}
    done["--resume"] = assay(*start, "--resume=journal")
    done["report"] = assay("report", "all.json")
    done["report --baseline"] = assay("report", "all.json", "--baseline=known")
    done["diff"] = assay("diff", "all.json", "all.json")
    for shard in (1, 2):
        assay(*start, f"--shard={shard}/2", f"--json-file={shard}.json")
    done["merge"] = assay("merge", "1.json", "2.json", "--json-file=all.json")
    return done


def _growth_row(name: str, many: float, few: float, unit: str) -> Row:
    texts = (
        amount(many, unit),
        amount(few, unit),
        f"{many / few:.1f}x",
        f"{_MOST_GROWTH}x at most",
    )
    return Row(name, *texts, many / few <= _MOST_GROWTH)


def _growth(setting: Setting) -> Iterator[Row]:
    baselines = _commands_on(setting, _FEW)
    for name, many in _commands_on(setting, _MANY).items():
        few = baselines[name]
        yield _growth_row(f"{name}, CPU time", many.cpu_seconds, few.cpu_seconds, "s")
        yield _growth_row(f"{name}, memory", many.peak_bytes / 1e6, few.peak_bytes / 1e6, "MB")


def _tree_bytes(process: Path) -> int:
    """The proportional set sizes of a process and of all that it started."""
    try:
        lines = (process / "smaps_rollup").read_text(encoding="ascii").splitlines()
        lists = [file.read_text(encoding="ascii") for file in process.glob("task/*/children")]
    except OSError:
        # It has just ended.
        return 0
    own = sum(int(line.split()[1]) * 1024 for line in lines if line.startswith("Pss:"))
    return own + sum(_tree_bytes(process.parent / child) for child in " ".join(lists).split())


def _peak_of_nightly(setting: Setting) -> Row:
    arguments = [
        "--mode=nightly",
        f"--filter={_LARGE_CASES}",
        "--jobs=64",
        "--timeout=3600",
    ]
    command = [str(setting.build / "assay"), *arguments, *setting.device_arguments]
    peak = 0
    with subprocess.Popen(command, cwd=setting.scratch, stdout=subprocess.DEVNULL) as child:
        while child.poll() is None:
            peak = max(peak, _tree_bytes(Path("/proc", str(child.pid))))
            time.sleep(0.1)
    if child.returncode != 0 or peak == 0:
        raise CannotMeasure(f"the large nightly cases ended with {child.returncode}, and took {peak} bytes")
    return budget_row("Large nightly cases with --jobs 64, runner and workers", peak / 1e9, "GB", 4)


def measure(setting: Setting) -> Iterator[Row | str]:
    yield from _listing(setting)
    yield from _growth(setting)
    yield f"Each command on {_MANY:,} results is beside the same on {_FEW:,}. Each of these rows is measured once."
    yield _peak_of_nightly(setting)


GROUP = Group(
    "a million cases, and the memory of many jobs",
    measure,
    targets=("assay_product", "many_cases"),
)
