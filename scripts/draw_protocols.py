"""Draws docs/protocols.png from the published tables, and prints how far the two rankings agree."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from bench import registry

ROOT = Path(__file__).parents[1]
PANELS = {
    "population": ("r2", "R²"),
    "functional-zone": ("kl", "KL (lower is better)"),
    "annotation": ("macro_f1", "macro-F1"),
}


def main() -> None:
    standard = pd.read_csv(ROOT / "leaderboards/boards.csv").query("city == 'beijing'")
    paper = pd.read_csv(ROOT / "leaderboards/studies/paper-protocol.csv")
    both = standard.merge(paper, on=["task", "method"], suffixes=("", "_paper")).sort_values("rank")
    methods = registry.methods()
    figure = Figure(figsize=(12, 4.8), layout="constrained")
    for axes, (task, (metric, label)) in zip(figure.subplots(1, 3), PANELS.items(), strict=True):
        rows = both[both["task"] == task]
        names = [name + "*" * methods[name].about.control for name in rows["method"]]
        ours, theirs = rows[metric], rows[f"{metric}_paper"]
        axes.hlines(names, ours, theirs, color="0.8", zorder=0)
        marks = axes.scatter(ours, names), axes.scatter(theirs, names, marker="D", s=22)
        axes.set(title=task, xlabel=label)
        axes.invert_yaxis()
        print(f"{task}: Spearman {ours.corr(theirs, method='spearman'):.2f} over {len(rows)} methods")
    figure.legend(marks, ["standard protocol", "paper's protocol"], loc="outside lower center", ncols=2)
    figure.savefig(ROOT / "docs/protocols.png", dpi=110)


if __name__ == "__main__":
    main()
