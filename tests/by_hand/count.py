"""Prints the tables of docs/by-hand.md: the lines of code on each side, by what they do."""

import re
from collections import Counter
from pathlib import Path

HERE = Path(__file__).resolve().parent
ARENA = HERE.parents[1] / "examples/arena/units.hpp"

DECLARATIONS = "Declarations"
SAVES = "Save and load"
OPERATIONS = ("Spawn", "Update", "Read", SAVES)
PARTS = (DECLARATIONS, *OPERATIONS)

CPP_SHARED = HERE / "components.hpp"
RUST_SHARED = HERE / "rust/src/components.rs"
BY_HAND = {
    "C++ components": CPP_SHARED,
    "EnTT": HERE / "on_entt.hpp",
    "Flecs": HERE / "on_flecs.hpp",
    "Rust components": RUST_SHARED,
    "Bevy": HERE / "rust/src/on_bevy.rs",
    "Legion": HERE / "rust/src/on_legion.rs",
}
WITH_ONTIC = (ARENA, HERE / "with_ontic.hpp")

Lines = Counter[str]


def count(source: str) -> Lines:
    """Counts the lines that are neither blank nor a comment. A comment with a part's name starts
    that part. The statement that declares a schema counts towards saves, wherever it stands."""
    if "/*" in source:
        raise ValueError("block comments would be counted as code; use //")
    lines = Lines()
    part = DECLARATIONS
    in_schema = False
    for line in map(str.strip, source.splitlines()):
        if line.removeprefix("// ") in PARTS:
            part = line.removeprefix("// ")
        elif line and not line.startswith("//"):
            in_schema = in_schema or re.search(r"\bauto schema =", line) is not None
            lines[SAVES if in_schema else part] += 1
            in_schema = in_schema and not line.endswith(";")
    return lines


def count_files(*paths: Path) -> Lines:
    return sum((count(path.read_text(encoding="utf-8")) for path in paths), Lines())


def total(lines: Lines, parts: tuple[str, ...] = PARTS) -> int:
    return sum(lines[part] for part in parts)


def fewer(before: int, after: int) -> str:
    """Rounded down, so that it never claims too much."""
    return f"{100 * (before - after) // before}%"


def table(*rows: tuple[str, ...]) -> str:
    head, *body = (f"| {' | '.join(row)} |\n" for row in rows)
    return "".join([head, "|---" * len(rows[0]) + "|\n", *body])


def savings_table() -> str:
    ontic = count_files(*WITH_ONTIC)

    def row(name: str, *paths: Path) -> tuple[str, ...]:
        lines = count_files(*paths)
        return name, *(fewer(total(lines, p), total(ontic, p)) for p in (PARTS, OPERATIONS))

    return table(
        ("Fewer lines with Ontic than on", "In all", "Without declarations"),
        row("All four engines", *BY_HAND.values()),
        *(row(f"{name} alone", CPP_SHARED, BY_HAND[name]) for name in ("EnTT", "Flecs")),
        *(row(f"{name} alone", RUST_SHARED, BY_HAND[name]) for name in ("Bevy", "Legion")),
    )


def lines_table() -> str:
    def row(name: str, *paths: Path) -> tuple[str, ...]:
        lines = count_files(*paths)
        return name, *(str(lines[part]) for part in PARTS), str(total(lines))

    return table(
        ("Lines", *PARTS, "In all"),
        *(row(name, path) for name, path in BY_HAND.items()),
        row("**By hand**", *BY_HAND.values()),
        row("**With Ontic**", *WITH_ONTIC),
    )


if __name__ == "__main__":
    print(savings_table(), lines_table(), sep="\n", end="")
