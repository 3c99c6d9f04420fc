"""What a reader is asked for, and what it hands back."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import geopandas as gpd
import pandas as pd

from bench.city.tally import Tally
from bench.spatial.grid import Bounds

EXACTLY = {"ignore_metadata": True, "integer_object_nulls": True}
"""How Arrow gives pandas every column, and whole numbers that stay so beside empty cells."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    wanted: Callable[[str], bool] = lambda _: False
    """Whether a column with this key is needed. The others are never loaded."""
    geofabrik: Sequence[str] = ()
    """The layers to take where a folder or archive is one of Geofabrik's."""
    layer_names: str = ""
    """A pattern for the layers to take where a file has several, and some match."""
    needs_shapes: bool = False
    """Take a table's WKT where it has coordinates too, which are then the shapes' centres."""
    crs: str | None = None
    encoding: str | None = None
    """Like `crs`, for the files that do not tell their own."""
    datum: str | None = None
    window: Bounds | None = None
    """In degrees. A reader may skip what lies outside."""
    tally: Tally = field(default_factory=Tally)
    whole: dict[str, pd.DataFrame] | None = None
    """If given, it gets each source as the file has it, in the order that `Source.rows` is indexed by."""

    def layers_among(self, names: Sequence[str]) -> Sequence[str]:
        names = [name for name in names if len(names) == 1 or self.takes_layer(name)]
        named = [name for name in names if re.search(self.layer_names, name, re.IGNORECASE)]
        return names if any(name.startswith("gis_osm_") for name in names) else named or names

    def takes_layer(self, name: str) -> bool:
        return not name.startswith("gis_osm_") or name.removeprefix("gis_osm_").startswith(
            tuple(self.geofabrik)
        )


@dataclass(frozen=True)
class Source:
    """One table: a file, a sheet or a layer."""

    label: str
    """Its name in messages."""
    header: Sequence[str]
    """All its columns, as it spells them."""
    rows: gpd.GeoDataFrame
    """The wanted columns under their keys, and `geometry` in degrees."""
    datum: str | None = None
    """Where the file itself tells."""
