"""What is known of a prepared city without opening its layers."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from bench.errors import InputError

INFO_FILE = "city.json"


class CityInfo(BaseModel, frozen=True):
    format: Literal[1] = 1
    name: str
    version: str = ""
    """Names the sources and the recipe. It is the same on every machine, and versions never share a table."""
    hash: str = ""
    """Of the prepared files. A run is reused only while it stays the same."""
    crs: str
    bounds: tuple[float, float, float, float]
    synthetic: bool = False
    layers: dict[str, int] = {}
    """The number of rows in each layer that the city has."""


def read_info(folder: Path) -> CityInfo:
    try:
        return CityInfo.model_validate_json((folder / INFO_FILE).read_bytes())
    except ValidationError as error:
        raise InputError(f"{folder / INFO_FILE} is damaged, or from a newer poibench.") from error
