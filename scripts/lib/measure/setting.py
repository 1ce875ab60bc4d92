"""What a group measures with."""

import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


class CannotMeasure(Exception):
    """Says what is missing, or what failed."""


@dataclass(frozen=True)
class Finished:
    out: str
    seconds: float
    # These two include the children that it waited for. The peak is that of the largest process.
    cpu_seconds: float
    peak_bytes: int


def run(command: Sequence[str | Path]) -> Finished:
    """Raises CannotMeasure unless the command exits with 0."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        try:
            child = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=out, stderr=errors)
        except OSError as error:
            raise CannotMeasure(f"cannot start {words[0]}: {error.strerror}") from error
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        errors.seek(0)
        printed = out.read().decode(errors="replace")
        if child.returncode != 0:
            last = (printed + errors.read().decode(errors="replace")).splitlines()[-20:]
            raise CannotMeasure("\n".join([f"{shlex.join(words)} ended with {child.returncode}", *last]))
    return Finished(printed, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


@dataclass(frozen=True)
class Setting:
    build: Path
    # An empty folder, which is removed at the end.
    scratch: Path
    # How often to measure each figure and its baseline, in turns. The median counts.
    repetitions: int
    # The user's --device options, as arguments for assay.
    device_arguments: tuple[str, ...] = ()

    def assay(self, *arguments: str | Path) -> Finished:
        return run([self.build / "assay", *arguments])
