"""Reads the JSON of Google Benchmark, which `assay bench` writes too."""

import json
import statistics
from pathlib import Path
from typing import Any

from measure.setting import CannotMeasure


class Results:
    def __init__(self, file: Path) -> None:
        try:
            document = json.loads(file.read_text(encoding="utf-8"))
            self.context: dict[str, Any] = document["context"]
            self._runs = [run for run in document["benchmarks"] if run["run_type"] == "iteration"]
        except (OSError, ValueError, KeyError) as error:
            raise CannotMeasure(f"{file} holds no results of Google Benchmark: {error!r}") from error

    def median(self, name: str, field: str) -> float:
        """Over the repetitions of a benchmark, whatever settings follow its name, as in `name/real_time`."""
        runs = [run for run in self._runs if f"{run['run_name']}/".startswith(f"{name}/")]
        if not runs or any(run.get("error_occurred") or not run.get(field) for run in runs):
            raise CannotMeasure(f"the benchmark {name} gave no {field}")
        return float(statistics.median(run[field] for run in runs))
