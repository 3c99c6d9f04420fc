"""Refuses POIs that may lie half a kilometre from the other layers, as China's datums put them."""

import numpy as np
import pandas as pd

from bench.arrays import Array
from bench.city.datums import fitting_datums, in_china
from bench.city.tally import Tally
from bench.errors import InputError

LARGEST_FILES = 20
CHOICES = "gcj02 for Amap and Tencent, bd09 for Baidu, wgs84 for GPS, OpenStreetMap and converted files"


def check_datum(pois: pd.DataFrame, roads: Array | None, crs: str, *, alone: bool, tally: Tally) -> None:
    """`pois` has `given_lon` and `given_lat` as its files hold them, and a `datum`, empty if unknown."""
    given = pois[["given_lon", "given_lat"]].to_numpy()
    if not in_china(np.median(given, axis=0)):
        return
    unstated = (pois["datum"] == "").to_numpy()
    if roads is not None:
        sources = pois["source"].to_numpy()
        largest = [sources == source for source in pois["source"].value_counts().index[:LARGEST_FILES]]
        for rows in largest:
            taken = pois["datum"][rows].iloc[0]
            fitting = fitting_datums(given[rows], roads, crs)
            if len(fitting) == 1 and fitting[0] != (taken or "wgs84"):
                raise _misfit(str(pois["source"][rows].iloc[0]), taken, fitting[0])
        if unstated.any() and fitting_datums(given[unstated], roads, crs) == ["wgs84"]:
            tally.note("the roads confirm that the coordinates are WGS84")
            return
    if unstated.any() and not alone:
        raise InputError(
            "In China, POIs may be shifted by 500 m or more against the other layers, and nothing in these "
            f"files settles it. Give --datum: {CHOICES}."
        )
    if unstated.any():
        tally.note(f"taken as WGS84, with no layer to check against; --datum is {CHOICES}")


def _misfit(source: str, taken: str, fitting: str) -> InputError:
    return InputError(
        f"Read as {taken or 'wgs84'}, the POIs of {source} lie off the roads; read as {fitting}, they line "
        f"them. Give --datum {fitting} or, if it is the roads that are shifted, --roads-datum."
    )
