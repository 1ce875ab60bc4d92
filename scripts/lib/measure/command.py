"""The command line of scripts/bench."""

import argparse
import sys
import tempfile
from pathlib import Path

from measure import machine
from measure.groups import Group, all_groups
from measure.rows import Row, table
from measure.setting import CannotMeasure, Setting


def _parse(arguments: list[str], groups: dict[str, Group]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description="Measures each figure beside its baseline, and prints the ratios.\n"
        "Exits with 1 if a target is missed, and with 2 if a group cannot be measured.",
        epilog="groups:\n" + "\n".join(f"  {name:8}{group.summary}" for name, group in groups.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("groups", nargs="*", type=str.lower, metavar="GROUP", help="default: all")
    parser.add_argument("--build", type=Path, metavar="FOLDER", help="use this build, and set nothing up")
    parser.add_argument("--repetitions", type=int, default=3, metavar="N", help="default: %(default)s")
    parser.add_argument("--device", action="append", default=[], metavar="TEXT", help="as for assay")
    options = parser.parse_intermixed_args(arguments)
    for name in options.groups:
        if name not in groups:
            parser.error(f"there is no group '{name}': expected {', '.join(groups)}")
    if options.repetitions < 1:
        parser.error("--repetitions must be at least 1")
    if options.build is not None and not options.build.is_dir():
        parser.error(f"--build: there is no folder '{options.build}'")
    return options


def _measure(groups: dict[str, Group], build: Path, options: argparse.Namespace) -> int:
    devices = tuple(f"--device={device}" for device in options.device)
    found: list[Row | str] = [machine.describe()]
    is_complete = True
    for name, group in groups.items():
        print(f"Measuring {name}", file=sys.stderr, flush=True)
        with tempfile.TemporaryDirectory(prefix="assay-bench-") as scratch:
            try:
                # What it has given stays, even if it then raises.
                found.extend(group.measure(Setting(build, Path(scratch), options.repetitions, devices)))
            except CannotMeasure as error:
                found.append(f"Could not measure {name}: {error}")
                is_complete = False
    rows = [each for each in found if isinstance(each, Row)]
    if rows:
        print(table(rows), end="\n\n")
    print("\n".join(each for each in found if isinstance(each, str)))
    if not is_complete:
        return 2
    return 1 if any(row.met is False for row in rows) else 0


def main(arguments: list[str]) -> int:
    groups = all_groups()
    options = _parse(arguments, groups)
    chosen = {name: groups[name] for name in options.groups or groups}
    try:
        build = options.build.resolve() if options.build else machine.build_for(list(chosen.values()))
        return _measure(chosen, build, options)
    except CannotMeasure as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
