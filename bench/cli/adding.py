"""`add-city`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bench.about import Datum


def add_city(
    name: Annotated[str, Argument(metavar="NAME", help="What to call it; or a manifest, NAME.toml.")],
    pois: Annotated[
        list[Path], Option(metavar="FILE|FOLDER", help="Tables, GIS files or zips of them. Repeats.")
    ] = [],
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
    name_column: Annotated[str | None, Option(metavar="COLUMN", help="The POIs' names.")] = None,
    category_column: Annotated[
        list[str], Option(metavar="COLUMN", help="The POIs' categories. Up to three, coarsest first.")
    ] = [],
    population_column: Annotated[str | None, Option(metavar="COLUMN", help="The census's people.")] = None,
    land_use_column: Annotated[str | None, Option(metavar="COLUMN", help="The land-use class.")] = None,
    datum: Annotated[Datum | None, Option(help="Of the POIs: gcj02 is Amap's, bd09 Baidu's.")] = None,
    roads_datum: Annotated[Datum | None, Option(help="Of --roads. [default: wgs84]")] = None,
    land_use_datum: Annotated[Datum | None, Option(help="Of --land-use. [default: wgs84]")] = None,
    crs: Annotated[
        str | None, Option("--crs", metavar="CRS", help="Of files that state none, such as EPSG:32650.")
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of files that do not tell, such as gbk or cp1252.")
    ] = None,
    bbox: Annotated[
        str | None,
        Option(metavar="W,S,E,N", help="The study area, in degrees. [default: where layers overlap]"),
    ] = None,
) -> None:
    """Make a city from your own files, and draw its layers over each other."""
    options = {key: value for key, value in locals().items() if value != []}
    from bench.api import adding

    print(adding.add_city(**options))
