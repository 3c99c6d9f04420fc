"""`annotate`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from bench import registry
from bench.about import Device
from bench.annotating.judging import Reliability, judge
from bench.annotating.rows import Rows, with_numbers
from bench.api import Names, as_list
from bench.api.applying import Chosen, output_file
from bench.city.catalog import city_names, is_built_in
from bench.city.own.recipe import Recipe
from bench.city.prepare import prepare
from bench.city.store import open_city
from bench.errors import InputError
from bench.report.layers import GIS_FORMATS, TABLE_FORMATS, write_layer, write_table
from bench.settings import Settings
from bench.task import ClassifyingTask


@dataclass(frozen=True)
class Annotated:
    table: pd.DataFrame
    """Every row, whole and in order, with the answers in new columns."""
    suspects: pd.DataFrame
    """The rows whose label looks wrong, the surest first."""
    filled: int
    reliability: Reliability
    files: list[Path]

    def __str__(self) -> str:
        held_out = self.reliability
        sure = f"{held_out.sure_share:.0%} had a confidence of 90% or more"
        sure += (
            ""
            if held_out.sure_accuracy is None
            else f", and {held_out.sure_accuracy:.1%} of those were right"
        )
        return (
            f"{len(self.table):,} rows: {self.filled:,} filled in, and {len(self.suspects):,} look wrong.\n"
            f"Of {held_out.checked:,} POIs whose label was hidden, {held_out.accuracy:.1%} got it back.\n"
            f"{sure}."
        )

    def _repr_html_(self) -> str:
        return f"<pre>{self}</pre>{self.table._repr_html_()}"


def annotate(
    city: str | Path | None = None,
    to: str | Path | None = None,
    method: str | Path | None = None,
    *,
    pois: Names = (),
    level: int = 3,
    name_column: str | None = None,
    category_column: str | Sequence[str] = (),
    crs: str | None = None,
    encoding: str | None = None,
    bbox: str | Sequence[float] | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    device: Device = "auto",
    threads: int = 1,
) -> Annotated:
    """Fill in missing categories, and find labels that look wrong, in a city or in files of `pois`.

    A file may also be given as the `city`. `to` is a table or a GIS file, and the suspects go beside it.
    """
    reading = {key: value for key, value in locals().items() if key in Recipe.model_fields and value}
    if bool(city) == bool(pois):
        raise InputError("Give --city or --pois, and not both.")
    if level not in (1, 2, 3):
        raise InputError(f"--level takes 1 (the coarsest) to 3, not {level}.")
    name = str(city).lower()
    is_city = city and (
        is_built_in(name) or name in city_names() or not (Path(name).suffix or Path(city).exists())
    )
    if is_city and reading:
        raise InputError(f"--{min(reading).replace('_', '-')} is about files, and {city} is no file.")
    recipe = None if is_city else Recipe.of(reading | {"pois": as_list(city or pois)}).found_in(Path.cwd())
    files = (
        [to := output_file(to, TABLE_FORMATS + GIS_FORMATS), to.with_name(f"{to.stem}-suspects.csv")]
        if to
        else []
    )
    for path in files:
        if recipe and any(path.resolve().is_relative_to(source.resolve()) for source in recipe.pois):
            raise InputError(f"{path} is among the input, which is never changed. Give --to another place.")
    chosen = Chosen.of(method, "annotate", seed=seed, settings=settings, device=device, threads=threads)
    rows = Rows.of_files(recipe) if recipe else Rows.of_city(open_city(prepare(str(city))))
    if not (files and files[0].suffix.lower() == ".csv"):
        rows = replace(rows, table=with_numbers(rows.table))

    task = next(file for file in registry.tasks().values() if "annotate" in file.about.serves).load(
        Settings
    )()
    assert isinstance(task, ClassifyingTask)
    view = replace(rows.city.view, categories=rows.city.view.categories.at_level(level))
    with chosen.at_work(rows.city) as entrant:
        answers, reliability = judge(view, entrant, task)
    table = rows.with_answers(answers)
    doubts = answers[answers["annotation"] == "suspect"].sort_values(
        "confidence", ascending=False, kind="stable"
    )
    suspects = table.iloc[rows.row_of[doubts.index]]
    if files:
        if files[0].suffix.lower() in GIS_FORMATS:
            write_layer(files[0], rows.on_map(table), "annotated")
        else:
            write_table(files[0], table)
        write_table(files[1], suspects)
    return Annotated(table, suspects, int((answers["annotation"] == "filled").sum()), reliability, files)
