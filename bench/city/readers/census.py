"""People counted in polygons, or at points."""

from dataclasses import replace
from pathlib import Path

import geopandas as gpd
import pandas as pd

from bench.city.readers.cells import first_of, key_of, named_column, no_column, numbers, texts
from bench.city.readers.files import read_sources
from bench.city.readers.places import polygons_or_points
from bench.city.readers.source import Reading
from bench.errors import InputError

FLAG = "--population-column"
PEOPLE_COLUMNS = (
    *("population", "pop", "people", "totalpopulation", "totalpop", "poptotal", "residents"),
    *("人口", "人口数", "总人口", "常住人口"),
)


def read_census(path: Path, reading: Reading, column: str | None) -> gpd.GeoDataFrame:
    """`geometry` and `people`, which is NaN where it is withheld: all polygons, or all points."""
    keys = {key_of(column)} if column else set(PEOPLE_COLUMNS)
    frames = []
    reading = replace(reading, wanted=keys.__contains__, layer_names="pop|census|人口")
    for source in read_sources([path], reading):
        key = named_column(column, source, FLAG) if column else first_of(PEOPLE_COLUMNS, source)
        if not key:
            raise no_column("population column that is known by name", source, FLAG)
        frames.append(source.rows[["geometry"]].assign(people=_people(source.rows[key], source.label)))
    rows = polygons_or_points(pd.concat(frames, keys=range(len(frames)), names=["file"]), reading.tally)
    rows = reading.tally.drop(rows, _repeated(rows), "a duplicate").reset_index(drop=True)
    if unknown := rows["people"].isna().sum():
        reading.tally.note(f"{unknown:,} rows have no count, or a negative one: their people are unknown")
    if not rows["people"].sum():
        raise InputError(f"{path} holds no polygons or points with people. Is {FLAG} right?")
    return rows


def _repeated(rows: gpd.GeoDataFrame) -> pd.Series:
    """Two households may share an address, so a point is a repeat only of one in another file."""
    if not (rows.geom_type == "Point").all():
        return rows.duplicated()
    points = pd.DataFrame({"x": rows.geometry.x, "y": rows.geometry.y, "people": rows["people"]}).round(7)
    return points.assign(nth=points.groupby(["file", *points], dropna=False).cumcount()).duplicated()


def _people(cells: pd.Series, label: str) -> pd.Series:
    if not pd.api.types.is_numeric_dtype(cells):
        cells = texts(cells).str.normalize("NFKC").str.replace("[ '’]", "", regex=True)
        for mark in ",.":
            marked = cells[cells.str.contains(f"[0-9][{mark}][0-9]")]
            grouped = marked.str.fullmatch(rf"[1-9][0-9]{{0,2}}([{mark}][0-9]{{3}})+([^{mark}0-9][0-9]+)?")
            # 1,234,567 and 1,234.5 are no plain numbers, and so tell what 1,234 is.
            if grouped.all() and numbers(marked).isna().any():
                cells = cells.str.replace(mark, "")
            elif grouped.any() and (grouped.all() or numbers(marked[grouped]).isna().any()):
                raise InputError(
                    f"{label} gives people as '{marked[grouped].iloc[0]}', where the mark may set off "
                    "thousands or decimals. Save the column without thousands separators."
                )
    people = numbers(cells)
    return people.where(people >= 0)
