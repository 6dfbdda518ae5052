#!/usr/bin/env python3
"""Draws the README's chart, or prints the manual's table, from what `./dev bench --json` wrote."""

import argparse
import json
import sys
from dataclasses import dataclass
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

NAMES = {"entt": "EnTT", "flecs": "Flecs", "gaia": "Gaia", "bevy": "Bevy"}
COLOURS = {"entt": "#0072b2", "flecs": "#009e73", "gaia": "#e69f00", "bevy": "#cc79a7"}
MARKERS = {"entt": "o", "flecs": "s", "gaia": "^", "bevy": "D"}


@dataclass(frozen=True)
class Ratio:
    """Ontic's speed as a multiple of another's: the quartiles and the median of the rounds."""

    low: float
    median: float
    high: float


@dataclass(frozen=True)
class Heat:
    row: str
    entities: int
    nanoseconds: float
    ratios: dict[str, Ratio]
    verdict: str


def read(path: Path) -> list[Heat]:
    return [
        Heat(
            heat["row"],
            heat["entities"],
            heat["ontic"]["nanoseconds"]["median"],
            {name: Ratio(**other["ratio"]) for name, other in heat["others"].items()},
            heat["verdict"],
        )
        for heat in json.loads(path.read_text())["race"]
    ]


def draw(heats: list[Heat], path: Path) -> None:
    # With these, the same figures give the same file, and its text can be selected.
    matplotlib.rcParams.update({"svg.hashsalt": "ontic", "svg.fonttype": "none"})
    figure = Figure(figsize=(8, 1.4 + 0.32 * len(heats)), layout="constrained")
    axes = figure.subplots()
    for place, (peer, name) in enumerate(NAMES.items()):
        points = [(y, heat.ratios[peer]) for y, heat in enumerate(heats) if peer in heat.ratios]
        if points:
            axes.errorbar(
                [ratio.median for _, ratio in points],
                [y + (place - 1.5) * 0.14 for y, _ in points],
                xerr=[
                    [ratio.median - ratio.low for _, ratio in points],
                    [ratio.high - ratio.median for _, ratio in points],
                ],
                fmt=MARKERS[peer],
                markersize=5,
                color=COLOURS[peer],
                label=name,
            )
    for y in range(0, len(heats), 2):
        axes.axhspan(y - 0.5, y + 0.5, color="#f2f2f2", zorder=0)
    axes.axvline(1, color="#333333", linewidth=1)
    axes.set_xscale("log")
    least, most = axes.get_xlim()
    ticks = [tick for tick in (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100) if least <= tick <= most]
    axes.set_xticks(ticks, [f"{tick}×" for tick in ticks])
    axes.set_yticks(range(len(heats)), [heat.row for heat in heats])
    axes.set_ylim(len(heats) - 0.5, -0.5)
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title(f"Ontic's speed as a multiple of each peer's, {heats[0].entities:,} entities")
    axes.set_xlabel("Right of the line, Ontic is faster. Bars span the middle half of the rounds.")
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def cell(ratio: Ratio | None, is_peer: bool) -> str:
    if ratio is None:
        return ""
    digits = 2 if ratio.median < 3 else 1 if ratio.median < 30 else 0
    median = f"{ratio.median:.{digits}f}"
    if is_peer and float(median) < 1:
        median = f"**{median}**"
    return f"{median} ±{(ratio.high - ratio.low) / 2:.{digits}f}"


def print_table(heats: list[Heat]) -> None:
    print("| Row | Entities | Ontic, ns |", " | ".join(NAMES.values()), "| Floor | Target |")
    print("|---|" + "--:|" * (len(NAMES) + 3) + "---|")
    for before, heat in zip([None, *heats], heats, strict=False):
        cells = ["" if before and before.row == heat.row else f"`{heat.row}`"]
        cells += [f"{heat.entities:,}", f"{heat.nanoseconds:.{2 if heat.nanoseconds < 10 else 1}f}"]
        cells += [cell(heat.ratios.get(name), name in NAMES) for name in [*NAMES, "floor"]]
        print("|", " | ".join([*cells, heat.verdict]), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", type=Path, help="the benchmark's JSON")
    parser.add_argument("picture", type=Path, nargs="?", help=".svg or .png; without, the table")
    parser.add_argument("--entities", type=int, default=100_000, help="the size to draw")
    options = parser.parse_args()
    try:
        heats = read(options.figures)
    except OSError as error:
        sys.exit(f"chart: {error}")
    except (ValueError, KeyError, TypeError, AttributeError):
        sys.exit(f"chart: {options.figures} is not what ./dev bench --json writes")
    if options.picture is None:
        print_table(heats)
        return
    heats = [heat for heat in heats if heat.entities == options.entities]
    if not heats:
        sys.exit(f"chart: {options.figures} has no row with {options.entities} entities")
    try:
        draw(heats, options.picture)
    except (OSError, ValueError) as error:
        sys.exit(f"chart: {error}")


if __name__ == "__main__":
    main()
