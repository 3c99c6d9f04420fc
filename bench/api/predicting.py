"""`predict`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from bench import registry
from bench.about import Device, Probe
from bench.api.applying import Chosen, output_file
from bench.city.model import City
from bench.city.prepare import prepare
from bench.city.store import open_city
from bench.errors import InputError, check_choice, unknown
from bench.files import write_bytes, write_text
from bench.report.layers import GIS_FORMATS, TABLE_FORMATS, write_layer, write_table
from bench.report.maps import draw_answers
from bench.scores import Metrics
from bench.settings import Settings
from bench.task import Forecast, PredictingTask
from bench.vectors_file import cell_ids


@dataclass(frozen=True)
class Predicted:
    task: str
    cells: gpd.GeoDataFrame
    scores: Metrics
    """Cross-validated, on the standard block folds."""
    map: bytes
    files: list[Path]

    def __str__(self) -> str:
        scores = ", ".join(
            f"{metric} {value:,.3f}" for metric, value in self.scores.items() if value is not None
        )
        return f"Predicted {self.task} for {len(self.cells):,} cells. Cross-validated on blocks: {scores}."

    def _repr_png_(self) -> bytes:
        return self.map


def predict(
    city: str,
    to: str | Path | None = None,
    method: str | Path | None = None,
    *,
    task: str | None = None,
    probe: Probe = "linear",
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    device: Device = "auto",
    threads: int = 1,
) -> Predicted:
    """Learn population or land-use shares where they are known, and predict them for every 500 m cell.

    With no `task`, it is population if the city has that layer. `to` gets a map and the scores beside it.
    """
    tasks = {name: file for name, file in registry.tasks().items() if "predict" in file.about.serves}
    if task and task.lower() not in tasks:
        raise unknown("task to predict", task, tasks)
    check_choice("probe", probe, Probe)
    path = output_file(to, GIS_FORMATS + TABLE_FORMATS) if to else None
    chosen = Chosen.of(method, "predict", seed=seed, settings=settings, device=device, threads=threads)
    opened = open_city(prepare(city))
    wanted = (
        [tasks[task.lower()]]
        if task
        else sorted(tasks.values(), key=lambda file: "population" not in file.about.needs)
    )
    if not (file := next((file for file in wanted if not file.about.lacking(opened.info.layers)), None)):
        flags = " or ".join(f"--{layer.replace('_', '-')}" for file in wanted for layer in file.about.needs)
        raise InputError(f"{opened.info.name} has no labels to learn from. Add the city with {flags}.")
    learner = file.load(Settings)()
    assert isinstance(learner, PredictingTask)
    with chosen.at_work(opened) as entrant:
        forecast = learner.predict(opened, entrant, probe)

    metric, scores = file.about.main_metric, forecast.outcome.scores
    cells = _cells(opened, forecast).assign(**{f"cv_{metric}": scores.pooled[metric]})
    place = opened.info.name + " (synthetic)" * opened.info.synthetic
    title = f"{file.name} in {place}, by {chosen.name}: cross-validated {metric} {scores.pooled[metric]:.3f}"
    everywhere = cells.geometry.to_numpy(), forecast.of_cells
    picture = draw_answers(
        title, forecast.units, forecast.outcome.predictions, forecast.classes or file.about.unit, everywhere
    )
    files = (
        [path, path.with_name(f"{path.stem}-map.png"), path.with_name(f"{path.stem}-score.json")]
        if path
        else []
    )
    if path:
        if path.suffix.lower() in GIS_FORMATS:
            write_layer(path, cells, file.name)
        else:
            write_table(path, pd.DataFrame(cells).drop(columns="geometry"))
        write_bytes(files[1], picture)
        about = {
            "city": opened.info.name,
            "task": file.name,
            "method": chosen.name,
            "probe": probe,
            "seed": seed,
        }
        about |= {"settings": chosen.choice.changed} | scores.model_dump(mode="json")
        write_text(files[2], json.dumps(about, indent=1, ensure_ascii=False))
    return Predicted(file.name, cells, scores.pooled, picture, files)


def _cells(city: City, forecast: Forecast) -> gpd.GeoDataFrame:
    cells, predicted = city.view.grid.regions(), forecast.of_cells
    lon, lat = city.lon_lat(cells.centres).round(7).T
    columns: dict[str, Any] = {"id": cell_ids(city), "lon": lon, "lat": lat}
    truth = np.array(forecast.outcome.predictions["truth"].tolist())
    if forecast.classes:
        classes = np.array(forecast.classes)
        columns |= {"prediction": classes[predicted.argmax(axis=1)]}
        columns |= {f"share_{name}": share for name, share in zip(classes, predicted.T, strict=True)}
        truth = classes[truth.argmax(axis=1)]
    else:
        columns |= {"prediction": predicted, "people": predicted * cells.areas / 1e6}
    columns["truth"] = pd.Series(truth).reindex(forecast.unit_of_cell).to_numpy()
    columns["metres_to_poi"] = KDTree(city.view.xy).query(cells.centres)[0].round()
    return gpd.GeoDataFrame(columns, geometry=cells.shapes, crs=city.info.crs)
