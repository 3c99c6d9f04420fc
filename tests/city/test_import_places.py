"""Datums, projections, swapped axes and the study area."""

import coordTransform
import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod

from bench.city.datums import fitting_datums, in_china, to_wgs84
from bench.city.own.area import utm_zone
from bench.errors import InputError
from tests.city.importing import SOUTH, UTM, WEST, as_points, box, build, city_of, csv, layer, table, table_at

NANJING = {"crs": "EPSG:32650", "west": 666_000, "south": 3_545_000}
SHIFTS = {"gcj02": coordTransform.wgs84_to_gcj02, "bd09": coordTransform.wgs84_to_bd09}


def metres_apart(a, b):
    return np.max(Geod(ellps="WGS84").inv(*np.transpose(a), *np.transpose(b))[2])


def shifted(rows, datum):
    lng, lat = SHIFTS[datum](list(rows["lng"]), list(rows["lat"]))
    return rows.assign(lng=lng, lat=lat)


@pytest.fixture(scope="module")
def streets(tmp_path_factory):
    """A file of uneven streets in China, and POIs that stand beside them."""
    rng = np.random.default_rng(0)
    corner = np.array([NANJING["west"], NANJING["south"]])
    ticks = np.cumsum(rng.uniform(150, 450, (2, 14)), axis=1)
    lines = [[(x, 0), (x, 4500)] for x in ticks[0]] + [[(0, y), (4500, y)] for y in ticks[1]]
    lines = shapely.linestrings(np.array(lines) + corner)
    along = shapely.line_interpolate_point(rng.choice(lines, 400), rng.uniform(0, 4500, 400))
    pois = table_at(shapely.get_coordinates(along) + rng.normal(0, 20, (400, 2)), NANJING["crs"])
    return layer(tmp_path_factory.mktemp("streets") / "roads.gpkg", lines, NANJING["crs"]), pois


def test_a_published_gcj02_place_is_restored_within_two_metres(tmp_path):
    rows = pd.DataFrame({"name": ["A"], "type": ["b"], "lng": [111.444397], "lat": [27.220719]})
    city = city_of(pois=csv(tmp_path / "a.csv", rows), datum="gcj02")
    assert metres_apart(city.lon_lat(city.view.xy), [[111.438778, 27.223905]]) < 2


@given(st.floats(76, 132), st.floats(19, 52), st.sampled_from(list(SHIFTS)))
def test_shifts_are_undone_to_a_centimetre(lon, lat, datum):
    assert metres_apart(to_wgs84(np.array([SHIFTS[datum](lon, lat)]), datum), [[lon, lat]]) < 0.01


@pytest.mark.parametrize("datum", SHIFTS)
def test_shifted_pois_over_true_roads_are_refused_until_the_datum_is_right(datum, streets, tmp_path):
    roads, pois = streets
    path = csv(tmp_path / "a.csv", shifted(pois, datum))
    for wrong in {None, "wgs84", *SHIFTS} - {datum}:
        with pytest.raises(InputError, match=f"Give --datum {datum}"):
            build(pois=path, roads=roads, datum=wrong)
    city = city_of(pois=path, roads=roads, datum=datum)
    true = pois.set_index("name").loc[city.pois["name"], ["lng", "lat"]]
    assert metres_apart(city.lon_lat(city.view.xy), true.to_numpy()) < 0.05


def test_one_shifted_file_among_true_ones_is_named(streets, tmp_path):
    roads, pois = streets
    files = [csv(tmp_path / "gps.csv", pois[:250]), csv(tmp_path / "amap.csv", shifted(pois[250:], "gcj02"))]
    with pytest.raises(InputError, match=r"amap\.csv lie off the roads"):
        build(pois=files, roads=roads)


def test_pois_that_line_the_roads_need_no_datum(streets, tmp_path):
    roads, pois = streets
    assert len(city_of(pois=csv(tmp_path / "a.csv", pois), roads=roads).pois) == len(pois)


def test_roads_may_be_shifted_too(streets, tmp_path):
    roads, pois = streets
    true = gpd.read_file(roads).geometry.segmentize(100)
    lines = true.to_crs(4326).transform(lambda xy: np.column_stack(SHIFTS["gcj02"](*xy.T)))
    files = {
        "pois": csv(tmp_path / "a.csv", shifted(pois, "gcj02")),
        "roads": layer(tmp_path / "r.gpkg", lines, 4326),
    }
    with pytest.raises(InputError, match="--roads-datum"):
        build(**files, datum="gcj02")
    city = city_of(**files, datum="gcj02", roads_datum="gcj02")
    assert true.union_all().buffer(0.1).covers(shapely.union_all(city.view.roads))


def test_in_china_a_datum_that_nothing_settles_is_asked_for(streets, tmp_path):
    path = csv(tmp_path / "a.csv", table(**NANJING))
    land = layer(tmp_path / "l.gpkg", [shapely.box(666e3, 3545e3, 670e3, 3549e3)], NANJING["crs"], use=["a"])
    for other in ({"land_use": land}, {"roads": streets[0]}):
        with pytest.raises(InputError, match="Give --datum"):
            build(pois=path, **other)
        assert len(city_of(pois=path, datum="wgs84", **other).pois) == 60


def test_column_names_tell_the_datum(tmp_path):
    true = table(**NANJING)
    mars = shifted(true, "gcj02")
    both = mars.assign(wgs84_lng=true["lng"], wgs84_lat=true["lat"])
    marked = mars.rename(columns={"lng": "经度_gcj02", "lat": "纬度_gcj02"})
    expected = city_of(pois=csv(tmp_path / "a.csv", true)).view.xy
    for rows, datum in ((both, None), (both, "gcj02"), (marked, None)):
        found = city_of(pois=csv(tmp_path / "a.csv", rows), datum=datum).view.xy
        np.testing.assert_allclose(np.sort(found, axis=0), np.sort(expected, axis=0), rtol=0, atol=0.02)


@pytest.mark.parametrize("datum", ["wgs84", *SHIFTS])
def test_real_roads_tell_the_datum_of_real_pois(datum, beijing):
    lon_lat = beijing.lon_lat(beijing.view.xy[::50])
    lon_lat = np.column_stack(SHIFTS[datum](*lon_lat.T)) if datum in SHIFTS else lon_lat
    assert fitting_datums(lon_lat, beijing.view.roads, beijing.info.crs) == [datum]


def test_only_china_is_under_suspicion(tmp_path):
    harbin, kashgar, sanya, shanghai = (126.6, 45.8), (76.0, 39.5), (109.5, 18.3), (121.5, 31.2)
    seoul, hanoi, delhi, taipei = (127.0, 37.6), (105.8, 21.0), (77.2, 28.6), (121.5, 25.0)
    assert all(map(in_china, [harbin, kashgar, sanya, shanghai]))
    assert not any(map(in_china, [seoul, hanoi, delhi, taipei]))
    with pytest.raises(InputError, match="China only"):
        build(pois=csv(tmp_path / "a.csv", table()), datum="bd09")


def test_the_projection_is_the_local_utm_zone():
    zones = {(116.4, 39.9): 32650, (-74.0, 40.7): 32618, (151.2, -33.9): 32756, (-0.1, 51.5): 32630}
    assert {place: utm_zone(place) for place in zones} == {place: f"EPSG:{zones[place]}" for place in zones}


def test_projected_columns_take_crs(tmp_path):
    places = as_points(table()).to_crs(2154)
    rows = table().drop(columns=["lng", "lat"]).join(places.get_coordinates())
    city = city_of(pois=csv(tmp_path / "a.csv", rows), crs="EPSG:2154")
    assert (city.info.crs, city.info.bounds) == (UTM, (WEST, SOUTH, WEST + 4000, SOUTH + 4000))


@pytest.mark.parametrize("place", [NANJING, {"crs": "EPSG:32618", "west": 585_000, "south": 4_510_000}])
def test_swapped_axes_are_named(place, tmp_path):
    with pytest.raises(InputError, match="longitude and latitude swapped"):
        build(pois=csv(tmp_path / "a.csv", table(**place).rename(columns={"lng": "lat", "lat": "lng"})))


def test_swapped_axes_that_still_make_a_place_are_named_by_another_layer(tmp_path):
    path = csv(tmp_path / "a.csv", table().rename(columns={"lng": "lat", "lat": "lng"}))
    with pytest.raises(InputError, match="longitude and latitude swapped"):
        build(pois=path, land_use=layer(tmp_path / "l.gpkg", [box(0, 0, 4000, 4000)], use=["a"]))
    with pytest.raises(InputError, match="longitude and latitude swapped"):
        build(pois=path, bbox="4.7,45.6,4.9,45.9")


def test_stray_rows_are_reported_and_stretch_no_grid(tmp_path):
    rows = table()
    rows.loc[10:12, ["lng", "lat"]] = 0
    rows.loc[13, ["lng", "lat"]] = rows["lat"][13], rows["lng"][13]
    rows.loc[14, ["lng", "lat"]] = 2.35, 48.85
    city, tallies = build(pois=csv(tmp_path / "a.csv", rows))
    assert city.info.bounds == (WEST, SOUTH, WEST + 4000, SOUTH + 4000)
    assert tallies["pois"].dropped == {
        "at (0, 0)": 3,
        "longitude and latitude swapped": 1,
        "far from all the others (--bbox keeps them)": 1,
    }


def test_two_cities_need_a_bbox_which_cuts_exactly(tmp_path):
    rows = pd.concat([table(), table(south=SOUTH + 600_000)])
    path = csv(tmp_path / "a.csv", rows)
    with pytest.raises(InputError, match=r"limit is 300 km.*--bbox"):
        build(pois=path)
    inside = rows["lng"].between(4.81, 4.84) & rows["lat"].between(45.74, 45.76)
    city = city_of(pois=path, bbox="4.81,45.74,4.84,45.76")
    assert sorted(city.pois["name"]) == sorted(rows["name"][inside]) != []


def test_the_study_area_is_where_pois_and_labels_overlap(tmp_path):
    land = layer(tmp_path / "l.gpkg", [box(2100, -9000, 9000, 2900)], use=["a"])
    city, tallies = build(pois=csv(tmp_path / "a.csv", table()), land_use=land)
    assert city.info.bounds == (WEST + 2000, SOUTH, WEST + 4000, SOUTH + 3000)
    assert tallies["pois"].dropped == {"outside the study area": 60 - len(city.pois)}
