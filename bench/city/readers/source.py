"""What a reader is asked for, and what it hands back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import geopandas as gpd

from bench.city.tally import Tally
from bench.spatial.grid import Bounds


@dataclass(frozen=True, kw_only=True)
class Reading:
    wanted: Callable[[str], bool] = lambda _: False
    """Whether a column with this key is needed. The others are never loaded."""
    geofabrik: Sequence[str] = ()
    """The layers to take where a folder or archive is one of Geofabrik's."""
    crs: str | None = None
    """For files that state none."""
    encoding: str | None = None
    datum: str | None = None
    window: Bounds | None = None
    """In degrees. A reader may skip what lies outside."""
    tally: Tally = field(default_factory=Tally)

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
