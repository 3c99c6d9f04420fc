"""However POIs were saved, they give the same city, or a message that names the cause."""

import json
import zipfile

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from bench.city.readers.cells import numbers
from bench.city.readers.pois import read_pois
from bench.city.readers.source import Reading
from bench.errors import InputError
from tests.city.importing import KINDS, UTM, as_points, box, build, city_of, csv, layer, paths_of, table

ROWS = table()
TEXT = ROWS.to_csv(index=False)
CHINESE = ROWS.set_axis(["名称", "类型", "经度", "纬度"], axis=1)
COMMAS = ROWS.to_csv(index=False, sep=";", decimal=",")


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return city_of(pois=csv(tmp_path_factory.mktemp("clean") / "pois.csv", ROWS))


def assert_same(city, clean):
    pd.testing.assert_frame_equal(city.pois, clean.pois, rtol=0, atol=0.01)
    assert city.info.bounds == clean.info.bounds


def test_the_clean_file_keeps_names_categories_and_places_only(tmp_path):
    city = city_of(pois=csv(tmp_path / "a.csv", ROWS.assign(tel="555 0100", id="B0001")))
    assert list(city.pois) == ["id", "x", "y", "name", "category_1", "category_2", "category_3", "target"]
    assert (city.info.crs, paths_of(city)) == (UTM, set(KINDS))
    expected = ROWS.set_index("name").loc[city.pois["name"], ["lng", "lat"]]
    np.testing.assert_allclose(city.lon_lat(city.view.xy), expected, rtol=0, atol=1e-7)


SAVED_AS = {
    "gbk": TEXT.encode("gbk"),
    "bom": TEXT.encode("utf-8-sig"),
    "excel's unicode text": ROWS.to_csv(index=False, sep="\t").encode("utf-16"),
    "semicolons and decimal commas": COMMAS.encode(),
    "title": f"南京 POI, 2024\nLocation,Nanjing\n\n{TEXT}".encode(),
    "empty rows": TEXT.replace("\n", "\n\n,,,\n", 5).encode(),
    "chinese headers": CHINESE.to_csv(index=False).encode(),
    "all at once": ("导出\r\n" + CHINESE.to_csv(index=False, sep=";", decimal=",") + ";;;\r\n").encode("gbk"),
    "old mac": TEXT.replace("\n", "\r").encode(),
    "spaces and capitals": TEXT.replace("name,type,lng,lat", "Name ,TYPE,Longitude (°),Latitude (°)")
    .replace(",", ", ")
    .encode(),
    "an index, in another order": ROWS[::-1].iloc[:, ::-1].to_csv().encode(),
    "longer names": TEXT.replace("lng,lat", "poi_lon,poi_lat").encode(),
    "totals": f"{TEXT}Total,,{ROWS['lng'].sum()},{ROWS['lat'].sum()}\n".encode(),
    "wkt": as_points(ROWS).to_wkt(rounding_precision=7).to_csv(index=False).encode(),
}


@pytest.mark.parametrize("saved", SAVED_AS)
def test_a_csv_gives_the_same_city_however_it_was_saved(saved, tmp_path, clean):
    (tmp_path / "POIS.CSV").write_bytes(SAVED_AS[saved])
    city = city_of(pois=tmp_path / "POIS.CSV")
    assert_same(city, clean)
    assert city.info.version == clean.info.version


def test_another_code_page_is_refused_until_it_is_named(tmp_path):
    path = csv(tmp_path / "a.csv", ROWS.assign(name="Théâtre Célestins", type="théâtre"), encoding="cp1252")
    with pytest.raises(InputError, match="--encoding"):
        build(pois=path)
    with pytest.raises(InputError, match="is not utf-8 text"):
        build(pois=path, encoding="utf8")
    assert set(city_of(pois=path, encoding="cp1252").pois["name"]) == {"Théâtre Célestins"}


def _xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("POI")
    for row, cells in enumerate([list(ROWS), *ROWS.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)


def _sheets(path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Notes": ["exported in May"]}).to_excel(book, sheet_name="notes")
        ROWS[:40].to_excel(book, sheet_name="1", startrow=3, startcol=1, index=False)
        ROWS[40:].astype(str).to_excel(book, sheet_name="2", index=False)


def _zipped(path):
    parts = path.parent / "parts"
    parts.mkdir()
    as_points(ROWS).to_file(parts / "pois.shp")
    with zipfile.ZipFile(path, "w") as archive:
        for part in parts.iterdir():
            archive.write(part, f"数据/{part.name}")
        archive.writestr("__MACOSX/数据/._pois.shp", "fork")
        archive.writestr("README.txt", "about")


def _folder(path):
    (path / "more").mkdir(parents=True)
    csv(path / "a.csv", ROWS[:30], encoding="gbk")
    ROWS[30:].to_excel(path / "more" / "b.xlsx", index=False)
    (path / "~$b.xlsx").write_text("lock")


FORMATS = {
    "a.tsv": lambda path: csv(path, ROWS, sep="\t"),
    "a.xlsx": _sheets,
    "a.xls": _xls,
    "a.parquet": ROWS.to_parquet,
    "wkb.parquet": as_points(ROWS).to_wkb().to_parquet,
    "geo.parquet": as_points(ROWS).set_index("name").to_crs(3857).to_parquet,
    "a.geojson": as_points(ROWS).to_file,
    "a.gpkg": as_points(ROWS).to_crs(2154).to_file,
    "a.shp": as_points(ROWS).to_file,
    "a.zip": _zipped,
    "folder [1]": _folder,
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_city(name, tmp_path, clean):
    FORMATS[name](tmp_path / name)
    assert_same(city_of(pois=tmp_path / name), clean)


def test_amap_layout_gives_three_levels_from_the_first_type(tmp_path, clean):
    amap = pd.DataFrame(
        {
            "name": ROWS["name"],
            "tag": "烤鸭,毛血旺",
            "type": ROWS["type"] + np.where(ROWS.index % 2, "|生活服务;邮局;邮局", ""),
            "address": "[]",
            "location": ROWS["lng"].astype(str) + "," + ROWS["lat"].astype(str),
        }
    )
    assert_same(city_of(pois=csv(tmp_path / "a.csv", amap)), clean)

    amap.loc[0, "name"] = amap.loc[1, "type"] = amap.loc[5, "location"] = "[]"
    city, tallies = build(pois=csv(tmp_path / "a.csv", amap))
    assert tallies["pois"].dropped == {"no readable coordinates": 1}
    assert (city.pois["name"] == "").sum() == 1
    assert city.pois["name"][~city.pois["target"]].tolist() == [ROWS["name"][1]]
    assert paths_of(city) == set(KINDS)


def test_baidu_layout(tmp_path):
    baidu = pd.DataFrame(
        {
            "name": ROWS["name"],
            "location": ROWS[["lat", "lng"]].to_dict("records"),
            "uid": "435d7aea",
            "detail_info": [{"tag": "美食;中餐厅", "type": "cater"}] * len(ROWS),
        }
    )
    flat = pd.json_normalize(baidu.to_dict("records")).assign(type="cater")
    for rows in (baidu, flat):
        city = city_of(pois=csv(tmp_path / "a.csv", rows))
        assert (len(city.pois), paths_of(city)) == (len(ROWS), {("美食", "中餐厅")})


@pytest.mark.parametrize("suffix", ["parquet", "geojson"])
def test_overture_layout(suffix, tmp_path):
    def saved(**records):
        places = as_points(ROWS).assign(type="place", names=[{"primary": name} for name in ROWS["name"]])
        places = places.drop(columns="name").assign(**{key: [records[key]] * len(ROWS) for key in records})
        path = tmp_path / f"places.{suffix}"
        places.to_parquet(path) if suffix == "parquet" else path.write_text(
            json.dumps(places.__geo_interface__)
        )
        return city_of(pois=path)

    old = {"primary": "pizza_restaurant", "alternate": ["bar"]}
    assert paths_of(saved(categories=old)) == {("pizza_restaurant",)}
    city = saved(categories=old, taxonomy={"hierarchy": ["food_and_drink", "restaurant", "italian", "pizza"]})
    assert paths_of(city) == {("food_and_drink", "restaurant", "italian")}
    assert set(city.pois["name"]) == set(ROWS["name"])


def test_a_geofabrik_folder_gives_each_layer_its_own_files(tmp_path):
    points = as_points(ROWS).drop(columns="type").assign(osm_id=ROWS.index.astype(str))
    points.assign(code=2301, fclass="restaurant").to_file(tmp_path / "gis_osm_pois_free_1.shp")
    park, school = box(100, 100, 900, 900), box(2000, 2000, 2100, 2100)
    outlines = {
        "osm_id": ["700", "701"],
        "code": [2204, 2082],
        "fclass": ["park", "school"],
        "name": ["P", "S"],
    }
    layer(tmp_path / "gis_osm_pois_a_free_1.shp", [park, school], **outlines)
    land = {"osm_id": ["700", "702"], "fclass": ["park", "retail"]}
    layer(tmp_path / "gis_osm_landuse_a_free_1.shp", [park, box(3000, 3000, 4000, 4000)], **land)
    layer(tmp_path / "gis_osm_buildings_a_free_1.shp", [school], code=[1500], fclass=["building"])
    lines = [box(0, 0, side, side).exterior for side in (500, 600, 700)]
    kinds = ["primary_link", "residential", "footway"]
    layer(tmp_path / "gis_osm_roads_free_1.shp", map(shapely.LineString, lines), fclass=kinds)

    city, tallies = build(pois=tmp_path, roads=tmp_path, land_use=tmp_path)
    assert paths_of(city) == {("catering", "restaurant"), ("public", "school")}
    assert tallies["pois"].dropped == {"a land-use label": 1}
    assert city.land_use["use"].tolist() == ["green", "commercial"]
    assert city.roads["main"].tolist() == [True, False]


def test_named_columns_give_one_to_three_levels(tmp_path):
    path = csv(
        tmp_path / "a.csv", ROWS.assign(Nom="a|b", Big="=1+1", Small=np.where(ROWS.index % 2, "x", ""))
    )
    city = city_of(pois=path, name_column="nom", category_column=["Big", "Small"])
    assert (set(city.pois["name"]), paths_of(city)) == ({"a|b"}, {("=1+1", "x"), ("=1+1", "=1+1")})
    assert paths_of(city_of(pois=path, category_column="Nom")) == {("a|b",)}
    with pytest.raises(InputError, match=r"no column 'kind'.*--category-column.*Nom, Big"):
        build(pois=path, category_column="kind")


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_odd_names_stay_text(suffix, tmp_path):
    rows = ROWS[:9].assign(name=["NA", "None", "null", 7, "007", "🍜", "x" * 500, "<script>", ""])
    path = tmp_path / f"a.{suffix}"
    csv(path, rows) if suffix == "csv" else rows.to_excel(path, index=False)
    assert set(city_of(pois=path).pois["name"]) == set(map(str, rows["name"]))


@given(
    names=st.lists(
        st.text("aZ9 ,;|\"'\t\n店é🍜\u200d✅=", max_size=12).map(str.strip), min_size=5, max_size=5
    ),
    separator=st.sampled_from(",;\t|"),
)
def test_any_names_survive_any_separator(names, separator, tmp_path_factory):
    path = csv(tmp_path_factory.getbasetemp() / "any.csv", ROWS[:5].assign(name=names), sep=separator)
    assert read_pois([path], Reading(), None, ())["name"].tolist() == names


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(".,"))
def test_numbers_are_read_exactly_with_either_mark(number, mark):
    assert numbers(pd.Series([repr(number).replace(".", mark)]))[0] == number


BROKEN = {
    "a.csv": [
        ("", "is empty"),
        ("name,type,lng,lat\n", "no rows"),
        ("name,type\nA,b\n", "no header with coordinates"),
        ("name,lng,lat\nA,4.8,45.7\n", "--category-column"),
        ("name,type,lng,lat\nA,,4.8,45.7\n", "No POI has a category"),
        ("name,type,lng,lat\nA,b,4°48′E,45°42′N\n", "No row of .* has readable coordinates"),
        ("name,type,lng,lat\nA,b,4.8,45.7\nB, Inc,b,4.8,45.7\n", "Row 3 of .* has 5 cells"),
        ('name,type,lng,lat\n"A,b,4.8,45.7\nB,b,4.8,45.7\n', "unclosed quote"),
        ("name,type,lng,lat,lat\nA,b,4.8,45.7,1\n", "two columns called 'lat'"),
        ("name,type,x,y\nA,b,640000,5066000\n", "not degrees.*--crs"),
    ],
    "a.xlsx": [("name,type", "not a readable workbook")],
    "a.parquet": [("name,type", "not a readable Parquet")],
    "a.geojson": [('{"type": "Feat', "Cannot read")],
    "a.shp": [("", "lacks its .dbf")],
    "a.zip": [("PK", "Cannot unzip")],
    "a.pdf": [("%PDF", "no kind")],
}


@pytest.mark.parametrize(
    ("name", "text", "cause"), [(name, *case) for name in BROKEN for case in BROKEN[name]]
)
def test_a_broken_file_is_refused_with_the_cause(name, text, cause, tmp_path):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        build(pois=tmp_path / name)


def test_a_shapefile_without_prj_needs_crs(tmp_path, clean):
    as_points(ROWS).to_crs(2154).to_file(tmp_path / "a.shp")
    (tmp_path / "a.prj").unlink()
    with pytest.raises(InputError, match=r"\.prj.*--crs"):
        build(pois=tmp_path / "a.shp")
    assert_same(city_of(pois=tmp_path / "a.shp", crs="EPSG:2154"), clean)


@pytest.mark.parametrize("cpg", [None, "UTF-8"])
def test_a_gbk_shapefile_without_a_true_cpg_needs_encoding(cpg, tmp_path, clean):
    as_points(ROWS).to_file(tmp_path / "a.shp", encoding="gbk")
    (tmp_path / "a.cpg").write_text(cpg) if cpg else (tmp_path / "a.cpg").unlink()
    with pytest.raises(InputError, match=r"\.cpg.*--encoding gbk"):
        build(pois=tmp_path / "a.shp")
    (tmp_path / "a.cpg").unlink(missing_ok=True)
    assert_same(city_of(pois=tmp_path / "a.shp", encoding="gbk"), clean)


@pytest.mark.parametrize("name", ["a.tsv", "a.shp"])
def test_an_encoding_for_other_files_garbles_none_that_tells_its_own(name, tmp_path, clean):
    FORMATS[name](tmp_path / name)
    assert_same(city_of(pois=tmp_path / name, encoding="cp1252"), clean)


def test_one_geopackage_gives_each_layer_its_own(tmp_path, clean):
    as_points(ROWS).to_file(tmp_path / "a.gpkg", layer="POIs")
    road = gpd.GeoDataFrame({"type": ["trunk"]}, geometry=[box(0, 0, 900, 900).boundary], crs=UTM)
    road.to_file(tmp_path / "a.gpkg", layer="roads")
    city = city_of(pois=tmp_path / "a.gpkg", roads=tmp_path / "a.gpkg")
    assert_same(city, clean)
    assert city.roads["main"].tolist() == [True]


def test_degrees_under_a_projections_name_are_refused(tmp_path, clean):
    as_points(ROWS).set_crs(UTM, allow_override=True).to_file(tmp_path / "a.shp")
    with pytest.raises(InputError, match="look like degrees"):
        build(pois=tmp_path / "a.shp")
    assert_same(city_of(pois=tmp_path / "a.shp", crs="EPSG:4326"), clean)


def test_a_file_given_twice_is_refused(tmp_path):
    with pytest.raises(InputError, match="given twice"):
        build(pois=[tmp_path, csv(tmp_path / "a.csv", ROWS)])


def test_a_utf8_shapefile_without_cpg_is_read(tmp_path, clean):
    as_points(ROWS).to_file(tmp_path / "a.shp")
    (tmp_path / "a.cpg").unlink()
    assert_same(city_of(pois=tmp_path / "a.shp"), clean)


def test_a_poi_in_two_files_counts_once(tmp_path, clean):
    again = ROWS[:20].round(5).assign(type="other;other;other")
    city, tallies = build(pois=[csv(tmp_path / "a.csv", ROWS), csv(tmp_path / "b.csv", again)])
    assert_same(city, clean)
    assert (tallies["pois"].read, tallies["pois"].dropped) == (80, {"a duplicate": 20})


def test_a_poi_as_a_point_and_an_outline_counts_once(tmp_path, clean):
    outlines = as_points(ROWS[10:20]).to_crs(UTM)
    outlines = outlines.set_geometry(outlines.translate(8, 8).buffer(20))
    outlines.to_file(tmp_path / "b.gpkg")
    city, tallies = build(pois=[tmp_path / "b.gpkg", csv(tmp_path / "a.csv", ROWS)])
    assert_same(city, clean)
    assert tallies["pois"].dropped == {"drawn both as a point and as an outline": 10}


def test_pois_that_only_share_an_address_all_count(tmp_path):
    mall = ROWS.assign(lng=ROWS["lng"][0], lat=ROWS["lat"][0])
    mall.loc[:9, "name"] = ""
    mall.loc[10:11, "name"] = "a bank and its cash machine"
    assert len(city_of(pois=csv(tmp_path / "a.csv", mall)).pois) == len(ROWS)


def test_an_outline_is_placed_inside_itself(tmp_path):
    courtyard = box(0, 0, 300, 300).difference(box(20, 20, 280, 280))
    city = city_of(pois=layer(tmp_path / "a.gpkg", [courtyard], name=["A"], type=["palace"]))
    assert gpd.points_from_xy(*city.view.xy.T).within(courtyard).all()


def test_spellings_of_a_category_are_one_and_placeholders_are_none(tmp_path):
    rows = table().assign(type=["cafe", "Cafe.", "cafe", "bank", "N/A", "unknown"] * 10)
    city = city_of(pois=csv(tmp_path / "pois.csv", rows))
    assert paths_of(city) == {("bank",), ("cafe",)}
    assert city.pois["target"].sum() == 40


@pytest.mark.parametrize("missing", ["", "N/A"])
def test_a_missing_level_gives_way_to_the_next(tmp_path, missing):
    levels = {"type1": [missing, "food"] * 30, "type2": ["bank", missing] * 30, "type3": ["atm", "cafe"] * 30}
    city = city_of(pois=csv(tmp_path / "pois.csv", table().drop(columns="type").assign(**levels)))
    assert paths_of(city) == {("bank", "atm"), ("food", "cafe")}


def test_an_openstreetmap_exports_type_is_not_its_category(tmp_path):
    rows = table().assign(type=["multipolygon"] + [""] * 59, Amenity=["cafe", "bank"] * 30)
    city, tallies = build(pois=csv(tmp_path / "pois.csv", rows))
    assert paths_of(city) == {("bank",), ("cafe",)}
    assert "categories from 'Amenity'" in tallies["pois"].notes
