"""Population and land use: people are conserved, and shares add up."""

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import rasterio
import shapely
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Transformer

from bench.city.population import from_census
from bench.city.readers.raster import read_raster
from bench.city.tally import Tally
from bench.errors import InputError
from bench.spatial.grid import Grid
from bench.spatial.regions import Regions
from tasks.land_use import land_use_units
from tests.city.importing import (
    SIDE,
    SOUTH,
    UTM,
    WEST,
    box,
    build,
    city_of,
    csv,
    layer,
    raster,
    squares,
    table,
)
from tests.support import task

NORTH, MOLLWEIDE = SOUTH + SIDE, "ESRI:54009"


@pytest.fixture(scope="module")
def pois(tmp_path_factory):
    return csv(tmp_path_factory.mktemp("pois") / "pois.csv", table())


def centre_in(crs):
    return Transformer.from_crs(UTM, crs, always_xy=True).transform(WEST + SIDE / 2, SOUTH + SIDE / 2)


def densities(city):
    return task("population").units(city).truth


@pytest.mark.parametrize("declared", [-99999, None])
def test_no_data_adds_no_people_and_inflates_no_density(declared, pois, tmp_path):
    people = np.random.default_rng(0).uniform(0, 90, (40, 40)).astype("float32")
    people[10:15, 10:15] = people[20:23, 20:25] = -99999
    path = raster(tmp_path / "p.tif", people, WEST, NORTH, 100, nodata=declared)
    by_cell = people.clip(0).reshape(8, 5, 8, 5).sum(axis=(1, 3))[::-1].ravel()
    np.testing.assert_allclose(
        densities(city_of(pois=pois, population=path)), by_cell[by_cell > 0] * 4, rtol=1e-5
    )


@pytest.mark.parametrize(("crs", "pixel"), [(MOLLWEIDE, 100), ("EPSG:4326", 1 / 1200), ("EPSG:3857", 130)])
def test_people_are_conserved_in_any_projection(crs, pixel, pois, tmp_path):
    people = np.zeros((160, 160), "float32")
    people[68:92, 68:92] = np.random.default_rng(0).uniform(0, 90, (24, 24))
    x, y = centre_in(crs)
    path = raster(tmp_path / "p.tif", people, x - 80 * pixel, y + 80 * pixel, pixel, crs)
    assert city_of(pois=pois, population=path).population["people"].sum() == pytest.approx(people.sum(), 1e-5)


def test_an_even_mollweide_raster_gives_its_density_everywhere(pois, tmp_path):
    x, y = centre_in(MOLLWEIDE)
    path = raster(tmp_path / "p.tif", np.full((160, 160), 50, "int16"), x - 8000, y + 8000, 100, MOLLWEIDE)
    np.testing.assert_allclose(densities(city_of(pois=pois, population=path)), np.full(64, 5000), rtol=0.005)


def test_only_the_window_of_a_huge_raster_is_read(pois, tmp_path):
    """Whole, these ten billion pixels would take 80 GB."""
    grid = rasterio.Affine(100, 0, WEST - 5e6, 0, -100, NORTH + 4e6)
    sparse = {"tiled": True, "blockxsize": 1024, "blockysize": 1024, "sparse_ok": True, "compress": "lzw"}
    with rasterio.open(
        tmp_path / "p.tif", "w", "GTiff", 10**5, 10**5, 1, UTM, grid, "uint8", 0, **sparse
    ) as file:
        file.write(np.full((40, 40), 3, "uint8"), 1, window=((40_000, 40_040), (50_000, 50_040)))
    assert city_of(pois=pois, population=tmp_path / "p.tif").population["people"].sum() == pytest.approx(4800)
    with pytest.raises(InputError, match="pixels, and the limit is"):
        read_raster(tmp_path / "p.tif", window=None)


def test_a_cell_across_the_rasters_edge_gets_no_false_density(pois, tmp_path):
    path = raster(tmp_path / "p.tif", np.ones((40, 22), "float32"), WEST, NORTH, 100)
    city, tallies = build(pois=pois, population=path)
    np.testing.assert_allclose(densities(city), np.full(32, 100))
    assert tallies["population"].notes[0].startswith("80 more people")


def test_cells_far_from_every_poi_get_no_label(tmp_path):
    rows = table()
    triangle = rows[(rows["lng"] - 4.8) / 0.052 + (rows["lat"] - 45.733) / 0.036 < 1.05]
    path = raster(tmp_path / "p.tif", np.ones((40, 40), "float32"), WEST, NORTH, 100)
    people = city_of(pois=csv(tmp_path / "a.csv", triangle), population=path).population["people"]
    assert (people.iloc[0], np.isnan(people.iloc[-1])) == (pytest.approx(25), True)


def test_coarse_pixels_are_the_units(pois, tmp_path):
    people = np.arange(64, dtype="float32").reshape(8, 8)
    city = city_of(pois=pois, population=raster(tmp_path / "p.tif", people, WEST - 2000, NORTH + 2000, 1000))
    np.testing.assert_allclose(densities(city), people[2:6, 2:6].ravel())


def test_a_raster_of_another_place_or_of_none_is_refused(pois, tmp_path):
    ones = np.ones((9, 9), "float32")
    with pytest.raises(InputError, match="has no data there"):
        build(pois=pois, population=raster(tmp_path / "p.tif", ones, WEST + 90_000, NORTH, 100))
    with pytest.raises(InputError, match="--crs"):
        build(pois=pois, population=raster(tmp_path / "p.tif", ones, WEST, NORTH, 100, crs=None))
    (tmp_path / "p.tif").write_bytes(b"II*\0")
    with pytest.raises(InputError, match="not a whole GeoTIFF"):
        build(pois=pois, population=tmp_path / "p.tif")


@pytest.mark.parametrize("as_points", [False, True])
@pytest.mark.parametrize(("side", "units"), [(200, 64), (500, 64), (1000, 16)])
def test_census_units_are_summed_into_cells_unless_they_are_coarser(side, units, as_points, pois, tmp_path):
    shapes = shapely.centroid(squares(side)) if as_points else squares(side)
    people = np.random.default_rng(0).integers(1, 900, len(shapes))
    found = city_of(pois=pois, population=layer(tmp_path / "c.gpkg", shapes, POP=people)).population
    assert (len(found), found["people"].sum()) == (units, pytest.approx(people.sum()))
    np.testing.assert_allclose(shapely.area(found["geometry"].to_numpy()), SIDE**2 / units, rtol=1e-4)
    if side == 1000:
        assert sorted(found["people"]) == sorted(people)


@given(st.lists(st.integers(100, 480), min_size=2, max_size=6), st.integers(0, 499))
def test_any_fine_census_accounts_for_its_people(widths, offset):
    edges = np.cumsum([offset, *widths])
    strips = shapely.box(edges[:-1], offset, edges[1:], offset + 500)
    people = np.array(widths, dtype=float)
    cells = from_census(strips, people, Grid((0, 0, 4000, 1000)), tally := Tally())
    on_edges = sum(int(note.split()[0].replace(",", "")) for note in tally.notes)
    assert cells["people"].sum() + on_edges == pytest.approx(people.sum(), abs=0.5)
    assert cells["people"].max() <= 500 + 1e-9


def test_a_withheld_count_is_unknown_and_not_zero(pois, tmp_path):
    people = np.where(np.arange(256) == 100, -9999, 10)
    city = city_of(pois=pois, population=layer(tmp_path / "c.gpkg", squares(250), population=people))
    np.testing.assert_allclose(densities(city), np.full(63, 160))


@pytest.mark.parametrize(
    "counts",
    [
        ["1,234,567", "1,000", "2.5", "0"],
        ["1.234.567", "1.000", "2,5", "0"],
        ["1 234 567", "1 000", "2,5", "0"],
        ["1234567.000", "1000.000", "2.500", "0.000"],
    ],
)
def test_thousands_are_read_where_the_column_tells_the_mark(counts, pois, tmp_path):
    city = city_of(pois=pois, population=layer(tmp_path / "c.gpkg", squares(2000), pop=counts))
    assert city.population["people"].tolist() == [1_234_567, 1000, 2.5, 0]


def test_an_unclear_census_is_refused(pois, tmp_path):
    with pytest.raises(InputError, match="count twice"):
        build(pois=pois, population=layer(tmp_path / "a.gpkg", squares(1000) + squares(2000), pop=[5] * 20))
    path = layer(
        tmp_path / "b.gpkg", squares(2000), GEOID=range(4), P1=[1, 2, 3, 4], P2=["1,234", "12", "7", "8"]
    )
    with pytest.raises(InputError, match=r"--population-column.*GEOID, P1"):
        build(pois=pois, population=path)
    with pytest.raises(InputError, match=r"'1,234'.*thousands"):
        build(pois=pois, population=path, population_column="P2")
    assert city_of(pois=pois, population=path, population_column="P1").population["people"].sum() == 10


def test_invalid_and_overlapping_land_use_is_repaired(pois, tmp_path):
    bow_tie = shapely.Polygon(np.array([(0, 0), (500, 500), (500, 0), (0, 500)]) + np.array([WEST, SOUTH]))
    shapes = [box(0, 0, SIDE, SIDE), box(0, 0, SIDE, SIDE), bow_tie, box(500, 0, 750, 500)]
    path = layer(tmp_path / "l.gpkg", shapes, landuse=["homes", "homes", "park", "shops"])
    city = city_of(pois=pois, land_use=path)
    units = task("functional-zone").units(city)
    assert shapely.area(city.land_use["geometry"].to_numpy()).sum() == pytest.approx(SIDE**2)
    assert units.classes == ("homes", "park", "shops")
    np.testing.assert_allclose(units.truth[:3], [[0.5, 0.5, 0], [0.5, 0, 0.5], [1, 0, 0]], atol=1e-6)
    np.testing.assert_allclose(units.truth.sum(axis=1), np.ones(64))


def test_sample_points_label_cells_over_half_known_and_parcels_with_three(pois, tmp_path):
    xy = shapely.get_coordinates(shapely.centroid(squares(100))) - [WEST, SOUTH]
    xy = xy[~((xy[:, 0] < 300) & (xy[:, 1] < 500))]
    points = gpd.points_from_xy(*(xy + np.array([WEST, SOUTH])).T, crs=UTM).to_crs(4326)
    rows = pd.DataFrame({"x": points.x, "y": points.y, "label": np.where(xy[:, 0] < 600, "a", "b")})
    city = city_of(pois=pois, land_use=csv(tmp_path / "l.csv", rows))
    cells = task("functional-zone").units(city)
    assert cells.labelled.tolist() == list(range(1, 64))
    np.testing.assert_allclose(cells.truth[0], [0.2, 0.8])
    two, three, mostly_sea = box(1000, 0, 1200, 100), box(2000, 0, 2300, 100), box(3900, 0, 9000, 500)
    assert land_use_units(city, Regions(np.array([two, three, mostly_sea]))).labelled.tolist() == [1]


@pytest.mark.parametrize(
    ("columns", "flag", "uses"),
    [
        ({"Level1": [1, 5], "Level2": [101, 505]}, None, ["residential", "park and greenspace"]),
        ({"Level1": [1, 5], "Level2": [101, 505]}, "Level1", ["residential", "public"]),
        ({"code": ["0202", "0402"]}, "code", ["commercial service", "transportation station"]),
        ({"Class": [0, 8]}, None, ["residential", "medical"]),
        ({"Class": [0, 8], "owner": ["a", "b"]}, None, ["0", "8"]),
    ],
)
def test_chinese_land_use_codes_become_names(columns, flag, uses, tmp_path):
    pois = csv(tmp_path / "a.csv", table(crs="EPSG:32650", west=666_000, south=3_545_000))
    halves = shapely.box([666e3, 668e3], 3545e3, [668e3, 670e3], 3549e3)
    path = layer(tmp_path / "l.shp", halves, "EPSG:32650", **columns)
    assert (
        city_of(pois=pois, datum="wgs84", land_use=path, land_use_column=flag).land_use["use"].tolist()
        == uses
    )


def test_only_the_city_is_read_of_a_national_file(pois, tmp_path, monkeypatch):
    monkeypatch.setattr("bench.city.readers.vector.WHOLE_UP_TO", 2)
    far = [box(x, 0, x + 500, 500) for x in (50_000, 60_000)]
    path = layer(tmp_path / "l.gpkg", [box(0, 0, SIDE, SIDE), *far], use=["a", "b", "b"])
    city, tallies = build(pois=pois, land_use=path)
    assert (tallies["land_use"].read, city.land_use["use"].tolist()) == (1, ["a"])


@pytest.mark.parametrize("as_points", [False, True])
def test_a_cell_that_the_census_only_reaches_into_gets_no_label(as_points, pois, tmp_path):
    blocks = np.array(squares(100))
    blocks = blocks[shapely.distance(shapely.centroid(blocks), box(2000, 2000, 2001, 2001)) < 1700]
    path = layer(
        tmp_path / "c.gpkg", shapely.centroid(blocks) if as_points else blocks, pop=[100] * len(blocks)
    )
    city, tallies = build(pois=pois, population=path)
    assert len(densities(city)) >= 20
    assert densities(city).min() >= 8800
    assert any("edge of the census" in note for note in tallies["population"].notes)


def test_blocks_that_leave_out_their_streets_still_label_every_cell(pois, tmp_path):
    blocks = shapely.buffer(squares(100), -10)
    city = city_of(pois=pois, population=layer(tmp_path / "c.gpkg", blocks, pop=[100] * len(blocks)))
    np.testing.assert_allclose(densities(city), [10_000] * 64)


def test_census_points_in_two_files_count_once_and_twice_in_one_file_count_twice(pois, tmp_path):
    points = [*shapely.centroid(squares(100))] * 2
    (folder := tmp_path / "census").mkdir()
    for name in ("a.gpkg", "a.shp"):
        layer(folder / name, points, pop=[10] * len(points))
    assert city_of(pois=pois, population=folder).population["people"].sum() == 32_000


def test_a_table_of_shapes_with_their_centres_keeps_the_shapes(pois, tmp_path):
    shapes = gpd.GeoSeries([box(0, 0, 1000, SIDE), box(1000, 0, SIDE, SIDE)], crs=UTM)
    centres = shapes.centroid.to_crs(4326)
    rows = pd.DataFrame(
        {"lon": centres.x, "lat": centres.y, "wkt": shapes.to_crs(4326).to_wkt(rounding_precision=9)}
    )
    path = csv(tmp_path / "labels.csv", rows.assign(pop=[10, 30], use=["a", "b"]))
    city = city_of(pois=pois, population=path, land_use=path)
    for labels in (city.population, city.land_use):
        np.testing.assert_allclose(
            sorted(shapely.area(labels["geometry"].to_numpy())), [4e6, 12e6], rtol=1e-3
        )
