import csv

import geopandas as gpd
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

import bench
from bench.annotating.calibration import Calibration, as_logits
from bench.annotating.rows import distinct
from tests.support import command


def pois_of(city):
    """A user's table in no order, with every fifth category blank, and the true categories."""
    lon, lat = city.lon_lat(city.view.xy).T
    table = pd.DataFrame(
        {"name": city.pois["name"], "lon": lon, "lat": lat, "category": city.pois["category_3"]}
    )
    table = table.sample(frac=1, random_state=0, ignore_index=True)
    return table.assign(category=table["category"].mask(table.index % 5 == 0, "")), table["category"]


@pytest.mark.parametrize("method", [None, "ngram"])
def test_sure_answers_are_right_and_planted_slips_are_found(demo, tmp_path, method):
    table, truth = pois_of(demo)
    slips = table.index[(table.index % 50 == 1) & (truth != truth[0])]
    table.loc[slips, "category"] = truth[0]
    table.to_csv(tmp_path / "pois.csv", index=False)
    found = bench.annotate(
        tmp_path / "pois.csv", method=method, settings={} if method else {"name_model": "hashed"}
    )

    filled = found.table[found.table["annotation"] == "filled"]
    right, sure = filled["final_category"] == truth[filled.index], filled["confidence"] >= 0.9
    assert list(filled.index) == list(range(0, len(table), 5))
    assert sure.mean() > 0.5
    assert right[sure].mean() >= 0.9
    assert filled["confidence"].mean() == pytest.approx(right.mean(), abs=0.05)
    assert (
        filled["confidence"] + filled["runner_up_1_confidence"] + filled["runner_up_2_confidence"] <= 1
    ).all()
    assert slips.isin(found.suspects.index).mean() > 0.5
    assert found.suspects.index.isin(slips).mean() > 0.7
    assert found.suspects["confidence"].is_monotonic_decreasing


@pytest.mark.parametrize(
    "distort", [lambda x: 40 * x, lambda x: x / 100 + 7, lambda x: softmax(3 * x, axis=1)]
)
def test_calibration_recovers_the_true_chances_from_any_scale(distort):
    rng = np.random.default_rng(0)
    logits = 2 * rng.standard_normal((5000, 6))
    truth, named = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1), np.ones(5000, dtype=bool)
    given = as_logits(distort(logits))
    calibration = Calibration.fit(given, truth, named)
    expected = -np.sort(-softmax(logits, axis=1))[:, :3]
    assert np.abs(calibration.likeliest(calibration.chances(given), named)[1] - expected).mean() < 0.015


@pytest.fixture
def messy(named_town, tmp_path):
    """As rows of text, and as a GBK file with a title and semicolons."""
    table = (
        pois_of(named_town)[0].assign(电话="007", confidence="mine", big="12345678901234567890").astype(str)
    )
    table.loc[1, "name"], table.loc[2, "lon"], table.loc[3, "category"], table.loc[4, "电话"] = (
        "=1+1",
        "",
        "NA",
        "+86 10",
    )
    rows = [list(table), *table.to_numpy().tolist(), table.iloc[-1].tolist()]
    with (tmp_path / "pois.csv").open("w", encoding="gbk", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["北京市的兴趣点清单，供标注使用"], [], *rows])
    return rows, tmp_path / "pois.csv"


def test_rows_come_back_whole_and_in_order(messy, tmp_path):
    rows, path = messy
    done = command(
        "annotate", "--city", path, "--method=ngram", "--encoding=gbk", "--to", tmp_path / "out.csv"
    )
    assert done.returncode == 0, done.stderr
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        written = list(csv.reader(file))
    rows[2][0] = "'=1+1"
    assert [row[:7] for row in written] == rows
    assert "confidence_2" in written[0]
    assert [row[7] for row in written[:5]] == ["annotation", "filled", "kept", "no place", "filled"]
    assert (tmp_path / "out-suspects.csv").exists()


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet", ".gpkg", ".geojson"])
def test_other_formats_keep_every_cell_and_read_back(messy, tmp_path, suffix):
    (rows, path), to = messy, tmp_path / f"out{suffix}"
    first = bench.annotate(path, to, "ngram", encoding="gbk")
    again = bench.annotate(to, tmp_path / f"again{suffix}", "ngram", category_column="category")
    texts = again.table.iloc[:, [0, 3, 4, 5, 6]].fillna("").to_numpy().tolist()
    assert texts == [[row[0], *row[3:]] for row in rows[1:]]
    assert again.table["lat"].tolist() == pytest.approx([float(row[2]) for row in rows[1:]], abs=1e-12)
    assert (
        again.table["final_category_2"].fillna("").tolist()
        == first.table["final_category"].fillna("").tolist()
    )
    if suffix == ".xlsx":
        assert openpyxl.load_workbook(to).active["A3"].data_type == "s"


def test_typed_columns_and_shapes_survive_and_several_files_are_told_apart(named_town, tmp_path):
    table = pois_of(named_town)[0].assign(fid=pd.array([2**60 + 1, None] * 400, "Int64"))
    layer = gpd.GeoDataFrame(table, geometry=gpd.points_from_xy(table.pop("lon"), table.pop("lat")), crs=4326)
    layer[:300].to_crs(3857).to_parquet(tmp_path / "a.parquet")
    layer[300:].to_file(tmp_path / "b.gpkg", FID="row")
    bench.annotate(pois=sorted(tmp_path.iterdir()), to=tmp_path / "out.parquet", method="counts")
    written = gpd.read_parquet(tmp_path / "out.parquet")
    assert written["fid"].tolist() == layer["fid"].tolist()
    assert written.geom_equals_exact(layer, 1e-9).all()
    assert written["source"].value_counts().tolist() == [500, 300]


def test_files_with_and_without_shapes_or_a_column_lose_nothing(named_town, tmp_path):
    table = pois_of(named_town)[0]
    table[:400].to_csv(tmp_path / "a.csv", index=False)
    rest = table[400:].assign(key=2**60 + np.arange(400))
    gpd.GeoDataFrame(rest, geometry=gpd.points_from_xy(rest.pop("lon"), rest.pop("lat")), crs=4326).to_file(
        tmp_path / "b.gpkg"
    )
    found = bench.annotate(pois=sorted(tmp_path.iterdir()), to=tmp_path / "out.gpkg", method="constant")
    assert found.table["key"][400:].tolist() == rest["key"].tolist()
    np.testing.assert_allclose(gpd.read_file(tmp_path / "out.gpkg").geometry.x, table["lon"], atol=1e-7)


def test_a_category_in_another_case_or_width_is_the_same(named_town, tmp_path):
    table = pois_of(named_town)[0]
    wide = table["category"].str.translate({code: code + 0xFEE0 for code in range(97, 123)})
    typed = (
        table["category"]
        .mask(table.index % 7 == 1, table["category"].str.upper())
        .mask(table.index % 7 == 2, wide)
    )
    answers = []
    for categories in (table["category"], typed):
        table.assign(category=categories).to_csv(tmp_path / "pois.csv", index=False)
        answers.append(bench.annotate(tmp_path / "pois.csv", method="ngram").table.drop(columns="category"))
    pd.testing.assert_frame_equal(*answers)


@given(st.lists(st.sampled_from(["a", "A", "a_2", "a_3", ""])))
def test_column_names_become_distinct_and_the_first_stays(names):
    found = distinct(names)
    assert len({name.lower() for name in found}) == len(names)
    assert found[:1] == names[:1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"to": "pois.csv"}, "never changed"),
        ({"to": "out.doc"}, "ends in"),
        ({"pois": "pois.csv"}, "not both"),
        ({"city": "bejing"}, "Did you mean 'beijing'"),
        ({"city": "absent.csv"}, "There is no"),
        ({}, "too little to learn from"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pois.csv").write_text("name,lon,lat,category\na,4.1,50.1,x\nb,4.101,50.1,\n")
    with pytest.raises(bench.InputError, match=message):
        bench.annotate(**{"city": "pois.csv", "to": "out.csv"} | arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["pois.csv"]
