"""Turns samples into Markdown tables and a plot."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from matplotlib.figure import Figure

from measures import EDDY, Samples


@dataclass(frozen=True)
class Ratio:
    """The median of paired ratios, and a 95 % bootstrap interval for that median."""
    value: float
    low: float
    high: float

    @staticmethod
    def of(mine: list[float], base: list[float]) -> "Ratio":
        ratios = [a / b for a, b in zip(mine, base, strict=True)]
        draw = random.Random(1)
        medians = sorted(median(draw.choices(ratios, k=len(ratios))) for _ in range(2000))
        return Ratio(median(ratios), medians[50], medians[-51])

    def __str__(self) -> str:
        return f"{self.value:.2f} ({self.low:.2f}–{self.high:.2f})"


def table(columns: Mapping[str, Samples], cell: Callable[[str, Samples], str]) -> str:
    """A row for each server, and a column for each measure."""
    names = sorted({name for samples in columns.values() for name in samples},
                   key=lambda name: (name.startswith(EDDY), name.lower()))
    rows = [["", *columns], ["---"] * (len(columns) + 1)]
    for name in names:
        rows.append([name, *(cell(name, samples) if name in samples else ""
                             for samples in columns.values())])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def ratio_table(columns: Mapping[str, Samples], base: str, unit: str) -> str:
    def cell(name: str, samples: Samples) -> str:
        if name == base:
            return f"{median(samples[base]):.2f} {unit}"
        return str(Ratio.of(samples[name], samples[base]))
    return table(columns, cell)


def count_table(columns: Mapping[str, Samples]) -> str:
    def cell(name: str, samples: Samples) -> str:
        value = round(median(samples[name]), 2) + 0.0  # which turns -0.0 into 0.0
        return f"{value:,.0f}" if value >= 10 else f"{value:.2f}"
    return table(columns, cell)


def plot(columns: Mapping[str, Samples], base: str, file: Path) -> None:
    """A panel for each kind of work, with each server's ratio to `base` and its interval."""
    names = [name for name in sorted(next(iter(columns.values())), key=str.lower)
             if name != base and sum(name in samples for samples in columns.values()) > 1]
    names.sort(key=lambda name: name.startswith(EDDY))
    figure = Figure(figsize=(8, 6.5), layout="constrained")
    panels = figure.subplots(2, 2, sharey=True).flatten()
    for panel, (title, samples) in zip(panels, columns.items(), strict=True):
        panel.axvline(1, color="#999999", linewidth=1)
        for row, name in enumerate(names):
            if name not in samples:
                continue
            ratio = Ratio.of(samples[name], samples[base])
            panel.errorbar(ratio.value, -row, fmt="o", capsize=3,
                           xerr=[[ratio.value - ratio.low], [ratio.high - ratio.value]],
                           color="#d9480f" if name.startswith(EDDY) else "#495057")
        panel.set_yticks([-row for row in range(len(names))], names)
        panel.set_title(title, fontsize=10)
        panel.spines[["top", "right"]].set_visible(False)
    figure.supxlabel(f"Server CPU for each echo, relative to {base}. Less is better.", fontsize=10)
    figure.savefig(file, dpi=110)
