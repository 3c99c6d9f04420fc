"""How much a city may hold. Past these, an import is refused before the long work starts."""

from bench.errors import InputError

MOST_ROWS = 5_000_000
"""Of one layer, over all its files."""
MOST_TABLE_BYTES = 4 * 10**9
"""Of one CSV file, workbook or OpenStreetMap extract."""
MOST_UNZIPPED_BYTES = 20 * 10**9
MOST_PIXELS = 200_000_000
"""Of a raster, within the study area."""
MOST_KILOMETRES = 300
"""Across the study area."""
MOST_CATEGORIES = 10_000
MOST_LAND_USES = 100


def check_limit(what: object, count: int, most: int, unit: str, advice: str = "Cut it to one city.") -> None:
    if count > most:
        raise InputError(f"{what} has {count:,} {unit}, and the limit is {most:,}. {advice}")
