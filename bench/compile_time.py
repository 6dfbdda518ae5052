#!/usr/bin/env python3
"""Times the compiler on each compile/PROGRAM_LIBRARY.cpp whose library was found."""

import argparse
import json
import resource
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent / "compile"
LEVELS = ("-O0", "-O2")

Commands = dict[str, list[str]]


def commands(build: Path) -> dict[str, Commands]:
    """By program and library, a command with the build's compiler and headers but not its flags."""
    found: dict[str, Commands] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if source.resolve().parent != PROGRAMS:
            continue
        compiler, *words = shlex.split(entry["command"])
        folders = [word for word in words if word.startswith("-I")]
        folders += [f"-I{words[i + 1]}" for i, word in enumerate(words) if word == "-isystem"]
        program, _, library = source.stem.rpartition("_")
        command = [compiler, "-std=c++20", "-DNDEBUG", *folders, "-c", str(source)]
        found.setdefault(program, {})[library] = [*command, "-o", str(build / "compiled.o")]
    return found


def user_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    subprocess.run(command, check=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def report(program: str, level: str, field: Commands, count: int) -> None:
    rounds = [{name: user_seconds([*field[name], level]) for name in field} for _ in range(count)]
    cells = []
    for name in sorted(field, key=lambda name: name != "ontic"):
        median = statistics.median(times[name] for times in rounds)
        ratio = statistics.median(times[name] / times["ontic"] for times in rounds)
        cells.append(f"{name} {median:5.2f}" + (f" ({ratio:.2f})" if name != "ontic" else ""))
    print(f"  {program:<8}{level}   " + "   ".join(cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a configured build of the benchmarks")
    parser.add_argument("--rounds", type=int, default=1, choices=range(1, 100), metavar="N")
    parser.add_argument("--only", action="append", metavar="PROGRAM", help="may be repeated")
    options = parser.parse_args()
    try:
        programs = commands(options.build)
    except OSError as error:
        sys.exit(f"compile_time: {error}")
    if not programs:
        sys.exit(f"compile_time: {options.build} doesn't build the benchmarks")
    for program in options.only or []:
        if program not in programs:
            sys.exit(f"compile_time: no program '{program}'; there are {', '.join(programs)}")

    print("\nUser CPU seconds to compile, and in brackets Ontic's speed as a multiple (medians)\n")
    for program in options.only or programs:
        for level in LEVELS:
            report(program, level, programs[program], options.rounds)


if __name__ == "__main__":
    main()
