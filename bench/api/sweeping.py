"""`sweep`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from matplotlib.figure import Figure

from bench import registry
from bench.about import Device, Probe, Protocol
from bench.api import Names, as_list
from bench.api.running import request_of
from bench.drawing import png_of
from bench.errors import InputError
from bench.files import digest, write_bytes, write_text
from bench.report.board import boards_of
from bench.report.latex import to_latex
from bench.report.markdown import to_markdown
from bench.report.rows import Row, flat, to_csv
from bench.report.sweep import Swept, draw_sweep
from bench.report.table import Table
from bench.runner.execute import execute
from bench.runner.plan import plan
from bench.runner.study import Study, read_study

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Sweep:
    rows: list[Row]
    tables: list[Table]
    figure: Figure
    files: list[Path]

    @property
    def table(self) -> "pd.DataFrame":
        """One row for each point on each board, with a column for each setting that varies."""
        import pandas as pd

        return pd.DataFrame(_with_setting_columns(self.rows))

    def _repr_markdown_(self) -> str:
        return "\n".join(map(to_markdown, self.tables))


def sweep(
    study: str | Path | None = None,
    task: Names = (),
    city: Names = (),
    method: Names = (),
    *,
    grid: Mapping[str, Any] | None = None,
    seeds: int | None = None,
    protocol: Protocol | None = None,
    probe: Probe | None = None,
    device: Device = "auto",
    jobs: int | None = None,
    threads: int = 1,
    scheduler: str | None = None,
    timeout: float | None = None,
    out: str | Path = "runs",
    to: str | Path | None = None,
) -> Sweep:
    """Score every combination in a grid, such as {"dimension": [32, 64]}, and write tables and a figure.

    `study` is a shipped study, a TOML file or a method, and the other arguments override it. The files go
    into the folder `to`, by default `<out>/sweeps`.
    """
    arguments = dict(locals())
    if study and (str(study).lower() in registry.methods() or str(study).endswith(".py")):
        method = [study, *as_list(method)]
        study = None
    base = read_study(str(study)) if study else Study()
    given: dict[str, Any] = {
        "task": as_list(task),
        "city": as_list(city),
        "method": as_list(method),
        "protocol": protocol,
        "probe": probe,
    }
    given = {key: value for key, value in given.items() if value} | (
        {} if seeds is None else {"seeds": seeds}
    )
    chosen = Study.of(vars(base) | given | {"grid": base.grid_with(dict(grid or {}))})
    if not (chosen.method and chosen.task and chosen.city):
        raise InputError(
            "A sweep needs a study (see `poibench list studies`), or --method, --task and --city."
        )
    request, points = request_of(arguments | vars(chosen)), chosen.points()
    plans = [plan(request.but(settings=point.settings)) for point in points]
    ended = iter(execute([slot for slots in plans for slot in slots], request))

    panels: dict[tuple[str, str], Swept] = {}
    for point, slots in zip(points, plans, strict=True):
        for board in boards_of(slots, [next(ended) for _ in slots]):
            panel = panels.setdefault((board.city, board.task), Swept(board, []))
            panel.points.extend((point.labels, entry) for entry in board.entries)
    rows, tables = (
        [row for it in panels.values() for row in it.rows()],
        [it.table() for it in panels.values()],
    )
    title = chosen.title or f"{rows[0]['method']}: {', '.join(points[0].labels)}"
    figure = draw_sweep(title, list(panels.values()))

    # A changed study gets files of its own, so that a quick trial cannot overwrite a full one.
    name = Path(study).stem if study else re.sub(r"\W+", "-", title)
    name += f"-{digest(chosen.model_dump(mode='json'))[:6]}" * (chosen != base)
    folder = Path(to or request.out / "sweeps").expanduser()
    texts = {
        "csv": to_csv(_with_setting_columns(rows)),
        "md": "\n".join(map(to_markdown, tables)),
        "tex": to_latex(tables),
    }
    for suffix, text in texts.items():
        write_text(folder / f"{name}.{suffix}", text)
    write_bytes(folder / f"{name}.png", png_of(figure))
    return Sweep(rows, tables, figure, [folder / f"{name}.{suffix}" for suffix in (*texts, "png")])


def _with_setting_columns(rows: list[Row]) -> list[Row]:
    flattened = flat(rows)
    return [
        {key: row[key] for key in ("city", "task", "method")} | labels | row
        for row, labels in ((row, row.pop("settings")) for row in flattened)
    ]
