"""How well the runner uses a second core."""

import shlex
import statistics
from collections.abc import Iterator

from measure.groups import Group
from measure.machine import cores
from measure.rows import Row, cost_row
from measure.setting import CannotMeasure, Setting

# About 3000 cases. One of the large ones takes half as long as all of these, and jobs cannot share a case.
_SELECTION = (
    "--backend=NEON",
    "--threads=1",
    "--mode=nightly",
    "--filter=/(AddMulAdd|BatchNormalizationLayer|SoftmaxLayer)/",
    "--exclude=Large",
)


def measure(setting: Setting) -> Iterator[Row | str]:
    if cores() < 2:
        raise CannotMeasure("two jobs need two cores")
    turns = [
        [setting.assay(*_SELECTION, f"--jobs={jobs}").seconds for jobs in (2, 1)]
        for _ in range(setting.repetitions)
    ]
    two, one = map(statistics.median, zip(*turns))
    yield cost_row("Two jobs beside one", two, one, "s", 1.7)
    yield f"The jobs ran {shlex.join(_SELECTION)}."


GROUP = Group("two jobs beside one, on nightly cases with a single-threaded backend", measure)
