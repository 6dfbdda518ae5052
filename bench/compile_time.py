#!/usr/bin/env python3
"""Times the compiler on one small program, written for Ontic and for each peer that was found."""

import argparse
import json
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent / "compile"


def commands(build: Path) -> dict[str, list[str]]:
    """Each program's command, with the compiler and headers of the build and none of its flags."""
    found = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if source.resolve().parent != PROGRAMS:
            continue
        compiler, *words = shlex.split(entry["command"])
        folders = [word for word in words if word.startswith("-I")]
        folders += [f"-I{words[i + 1]}" for i, word in enumerate(words) if word == "-isystem"]
        found[source.stem] = [compiler, "-std=c++20", "-O2", "-DNDEBUG", *folders, "-c"]
        found[source.stem] += [str(source), "-o", str(build / "compiled.o")]
    return found


def seconds(command: list[str]) -> float:
    begin = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - begin


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a configured build of the benchmarks")
    parser.add_argument("--rounds", type=int, default=7, choices=range(2, 100), metavar="N")
    options = parser.parse_args()
    try:
        field = commands(options.build)
    except OSError as error:
        sys.exit(f"compile_time: {error}")
    if "ontic" not in field:
        sys.exit(f"compile_time: {options.build} doesn't build the benchmarks")

    rounds = [{name: seconds(field[name]) for name in field} for _ in range(options.rounds)]
    print("\nSeconds to compile at -O2, then Ontic's speed as a multiple (median, quartiles)\n")
    for name in field:
        median = statistics.median(times[name] for times in rounds)
        low, ratio, high = statistics.quantiles(times[name] / times["ontic"] for times in rounds)
        print(f"  {name:<8}{median:6.2f}{ratio:8.2f} ({low:.2f}-{high:.2f})")


if __name__ == "__main__":
    main()
