"""`add-city`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bench.about import Datum
from bench.cli import options as o


def add_city(
    name: Annotated[str, Argument(metavar="NAME", help="What to call it; or a manifest, NAME.toml.")],
    pois: o.Pois = [],
    osm: Annotated[
        Path | None, Option(metavar="FILE", help="An .osm.pbf extract, for each layer not given otherwise.")
    ] = None,
    roads: Annotated[Path | None, Option(metavar="FILE", help="Lines, with or without a class.")] = None,
    population: Annotated[
        Path | None, Option(metavar="FILE", help="A GeoTIFF of people a pixel, or census polygons or points.")
    ] = None,
    land_use: Annotated[
        Path | None, Option(metavar="FILE", help="Polygons or sample points with a class.")
    ] = None,
    name_column: o.NameColumn = None,
    category_column: o.CategoryColumns = [],
    population_column: Annotated[str | None, Option(metavar="COLUMN", help="The census's people.")] = None,
    land_use_column: Annotated[str | None, Option(metavar="COLUMN", help="The land-use class.")] = None,
    datum: Annotated[Datum | None, Option(help="Of the POIs: gcj02 is Amap's, bd09 Baidu's.")] = None,
    roads_datum: Annotated[Datum | None, Option(help="Of --roads. [default: wgs84]")] = None,
    land_use_datum: Annotated[Datum | None, Option(help="Of --land-use. [default: wgs84]")] = None,
    crs: o.Crs = None,
    encoding: o.Encoding = None,
    bbox: Annotated[
        str | None,
        Option(metavar="W,S,E,N", help="The study area, in degrees. [default: where layers overlap]"),
    ] = None,
) -> None:
    """Make a city from your own files, and draw its layers over each other."""
    options = {key: value for key, value in locals().items() if value != []}
    from bench.api import adding

    print(adding.add_city(**options))
