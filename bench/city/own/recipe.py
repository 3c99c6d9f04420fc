"""The manifest of a user's city: the flags of `add-city`, as a file that can be edited and shared."""

import codecs
import os
from pathlib import Path
from typing import Any, Self

import tomli_w
from pydantic import Field, ValidationError, field_validator

from bench.about import Datum
from bench.errors import InputError
from bench.files import read_toml
from bench.settings import Settings

SINGLE_FILES = ("osm", "roads", "population", "land_use")
PREFACE = """\
# Each key is a flag of add-city. After a change: poibench add-city THIS_FILE
# Files are in `folder` or, where there is no such folder, beside this file.
"""


class Recipe(Settings):
    pois: tuple[Path, ...] = ()
    osm: Path | None = None
    roads: Path | None = None
    population: Path | None = None
    land_use: Path | None = None
    name_column: str | None = None
    category_column: tuple[str, ...] = Field((), max_length=3)
    population_column: str | None = None
    land_use_column: str | None = None
    datum: Datum | None = None
    """Of the POIs."""
    roads_datum: Datum = "wgs84"
    land_use_datum: Datum = "wgs84"
    crs: str | None = None
    encoding: str | None = None
    bbox: tuple[float, float, float, float] | None = None

    @field_validator("pois", "category_column", mode="before")
    @classmethod
    def _one_or_several(cls, value: object) -> object:
        return [value] if isinstance(value, str | os.PathLike) else value

    @field_validator("bbox", mode="before")
    @classmethod
    def _four_numbers(cls, value: object) -> object:
        value = value.replace("，", ",").split(",") if isinstance(value, str) else value
        if isinstance(value, list | tuple) and len(value) != 4:
            raise ValueError("it takes four numbers: west,south,east,north")
        return value

    @field_validator("bbox")
    @classmethod
    def _in_degrees(cls, box: tuple[float, ...] | None) -> tuple[float, ...] | None:
        if box and not (-180 <= box[0] < box[2] <= 180 and -90 <= box[1] < box[3] <= 90):
            raise ValueError("it takes degrees in the order west,south,east,north: longitude comes first")
        return box

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "".encode(name or "utf-8")
            return name and codecs.lookup(name).name
        except LookupError as error:
            raise ValueError("no such encoding; try utf-8, gbk or cp1252") from error

    @field_validator("crs")
    @classmethod
    def _known_crs(cls, name: str | None) -> str | None:
        from pyproj import CRS
        from pyproj.exceptions import CRSError

        try:
            if name and not (CRS(name).is_geographic or CRS(name).is_projected):
                raise ValueError("it is neither a projection nor longitude and latitude")
        except CRSError as error:
            raise ValueError("no such coordinate system; write it as EPSG:32650") from error
        return name

    @classmethod
    def of(cls, values: dict[str, Any], where: str = "") -> Self:
        """`where` is the file that the values come from, or empty for flags."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            key = str(fault["loc"][0])
            reason = (
                "no such key" if key not in cls.model_fields else fault["msg"].removeprefix("Value error, ")
            )
            name = f"{where}: {key}" if where else f"--{key.replace('_', '-')}"
            raise InputError(f"{name} = {values[key]!r}: {reason}.") from error

    @property
    def files(self) -> list[Path]:
        return [*self.pois, *(path for key in SINGLE_FILES if (path := getattr(self, key)))]

    def found_in(self, folder: Path) -> Self:
        """The same, with whole paths."""

        def whole(path: Path) -> Path:
            return Path(os.path.normpath(folder.absolute() / path.expanduser()))

        paths = {key: whole(path) for key in SINGLE_FILES if (path := getattr(self, key))}
        return self.model_copy(update={**paths, "pois": tuple(map(whole, self.pois))})

    def to_toml(self) -> str:
        values = self.model_dump(exclude_defaults=True)
        # Files on another drive than the first keep their whole paths.
        near = [path for path in self.files if path.anchor == self.files[0].anchor]
        folder = Path(os.path.commonpath([path.parent for path in near]))
        short = {path: (path.relative_to(folder) if path in near else path).as_posix() for path in self.files}
        values |= {key: short[values[key]] for key in SINGLE_FILES if key in values}
        values |= {"pois": [short[path] for path in self.pois]} if self.pois else {}
        return PREFACE + tomli_w.dumps({"folder": folder.as_posix(), **values})


def read_recipe(path: Path) -> Recipe:
    values = read_toml(path, "Write paths with / and not \\.")
    folder = path.parent / Path(str(values.pop("folder", ""))).expanduser()
    return Recipe.of(values, str(path)).found_in(folder if folder.is_dir() else path.parent)
