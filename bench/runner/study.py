"""A grid of settings, from a small TOML file or from the command line."""

import math
from itertools import combinations, product
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field, ValidationError

from bench.about import Probe, Protocol
from bench.errors import InputError, unknown
from bench.files import read_toml
from bench.registry import studies
from bench.runner.overrides import parts_of
from bench.settings import Settings

MOST_POINTS = 1000
VARIANT = "variant"


def _values(given: Any) -> list[Any]:
    """As plain Python, also from NumPy or pandas."""
    given = given.tolist() if hasattr(given, "tolist") else given
    values = given if isinstance(given, list | tuple | range) else [given]
    return [value.tolist() if hasattr(value, "tolist") else value for value in values]


OneOrSeveral = Annotated[list[Any], BeforeValidator(_values)]
Names = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Point(NamedTuple):
    labels: dict[str, Any]
    """Its place on each axis of the study."""
    settings: dict[str, Any]


class Study(Settings):
    title: str = ""
    method: Names = Field(default_factory=list)
    task: Names = Field(default_factory=list)
    city: Names = Field(default_factory=list)
    seeds: int = 3
    protocol: Protocol = "standard"
    probe: Probe = "linear"
    grid: dict[str, OneOrSeveral] = Field(default_factory=dict)
    """The values of each setting. One value fixes it."""
    variants: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """Named sets of settings, for an ablation. They are one more axis."""

    @classmethod
    def of(cls, values: dict[str, Any], where: str = "The study") -> "Study":
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            if fault["type"] == "extra_forbidden":
                raise unknown(f"key in {where}:", str(fault["loc"][0]), cls.model_fields) from error
            raise InputError(f"{where}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}.") from error

    def grid_with(self, changes: dict[str, Any]) -> dict[str, Any]:
        """A change takes the place of the same setting, however either is spelt."""
        return {
            key: self.grid[key] for key in self.grid if not any(_overlap(key, new) for new in changes)
        } | changes

    def points(self) -> list[Point]:
        varied = {key for variant in self.variants.values() for key in variant}
        for key, other in [*combinations(self.grid, 2), *product(self.grid, varied)]:
            if _overlap(key, other):
                raise InputError(f"The study sets {key} twice. Give it once, in the grid or in the variants.")
        axes = self.grid | ({VARIANT: list(self.variants)} if self.variants else {})
        count = math.prod(map(len, axes.values()))
        if not 2 <= count <= MOST_POINTS:
            raise InputError(
                f"A sweep takes 2 to {MOST_POINTS} combinations, and this has {count:,}. "
                "List a setting's values, as in --set dimension=32,64,128."
            )
        points = []
        for values in product(*axes.values()):
            settings = dict(zip(axes, values, strict=True))
            labels = {name: value for name, value in settings.items() if len(axes[name]) > 1}
            variant = self.variants[settings.pop(VARIANT)] if self.variants else {}
            points.append(Point(labels, settings | variant))
        return points


def _overlap(key: str, other: str) -> bool:
    (owner, setting), (other_owner, other_setting) = parts_of(key), parts_of(other)
    return setting == other_setting and (owner == other_owner or not (owner and other_owner))


def read_study(name: str) -> Study:
    """A shipped study by its name, or a user's by its path. Method files are found beside it."""
    path = Path(name).expanduser() if name.lower().endswith(".toml") else studies().get(name.lower())
    if path is None:
        raise unknown("study", name, studies())
    values = {key.lower(): value for key, value in read_toml(path).items()}
    if isinstance(grid := values.get("grid"), dict):
        values["grid"] = _dotted(grid)
    if isinstance(variants := values.get("variants"), dict):
        values["variants"] = {
            name: _dotted(it) if isinstance(it, dict) else it for name, it in variants.items()
        }
    study = Study.of(values, str(path))
    methods = [str(path.parent / Path(name).expanduser()) if "." in name else name for name in study.method]
    return study.model_copy(update={"method": methods})


def _dotted(grid: dict[str, Any]) -> dict[str, Any]:
    """TOML reads `maskpoi.epochs` as a table within a table."""
    tables = {key: value if isinstance(value, dict) else {"": value} for key, value in grid.items()}
    return {
        f"{key}.{name}".rstrip("."): value for key, table in tables.items() for name, value in table.items()
    }
