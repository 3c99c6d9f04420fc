"""The static site, in headless Chromium with its network switched off."""

import os
import shlex
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

import bench
from bench.report.site import write_site
from tests.report.entries import PUBLISHED
from tests.report.test_formats import ODD_NAMES, odd_board
from tests.support import command

QUIET = ("background-networking", "component-update", "sync", "gpu", "quic", "dev-shm-usage")


@pytest.fixture(scope="module")
def browser():
    program, driver = shutil.which("chromium") or shutil.which("google-chrome"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    flags = ["--headless", "--no-first-run", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags += [f"--disable-{feature}" for feature in QUIET]
    for flag in flags + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    bench.run("all", "demo-1500", "context", seeds=1, settings={"scales": [300, 900]}, out=folder / "runs")
    return Path(bench.leaderboard(format="html", to=folder, out=folder / "runs", boards=PUBLISHED))


def column(section, number):
    return [cell.text for cell in section.find_elements(By.CSS_SELECTOR, f"tbody tr > :nth-child({number})")]


def test_tables_sort_by_number_and_filters_choose_boards(browser, site):
    browser.get(site.as_uri())
    section = browser.find_element(By.ID, "beijing-population")
    header = [button.text for button in section.find_elements(By.TAG_NAME, "button")]
    for descending in (False, True):
        section.find_elements(By.TAG_NAME, "button")[header.index("s/seed")].click()
        seconds = list(map(float, column(section, header.index("s/seed") + 1)))
        assert seconds == sorted(seconds, reverse=descending)
    assert len(section.find_elements(By.CSS_SELECTOR, ".bar circle")) == len(seconds) - 1
    assert len(section.find_elements(By.CSS_SELECTOR, ".costs circle")) == len(seconds)
    assert browser.find_element(By.CSS_SELECTOR, "#overall .ranks").is_displayed()

    Select(browser.find_element(By.NAME, "task")).select_by_visible_text("clustering")
    Select(browser.find_element(By.NAME, "city")).select_by_visible_text("beijing")
    shown = [
        it.get_attribute("id") for it in browser.find_elements(By.TAG_NAME, "section") if it.is_displayed()
    ]
    assert shown == ["beijing-clustering"]
    assert browser.get_log("browser") == []


def test_a_methods_page_has_its_citation_settings_and_maps(browser, site):
    browser.get(site.as_uri())
    browser.find_element(By.LINK_TEXT, "maskpoi").click()
    text = browser.find_element(By.TAG_NAME, "main").text
    assert all(
        part in text for part in ("Graph Mask Modeling", "edge_mask", "--city beijing --method maskpoi")
    )

    browser.get((site.parent / "methods/context.html").as_uri())
    maps = browser.find_elements(By.TAG_NAME, "img")
    assert len(maps) == 4
    assert all(
        (site.parent / "methods" / image.get_dom_attribute("src")).read_bytes()[1:4] == b"PNG"
        for image in maps
    )
    line = shlex.split(browser.find_elements(By.TAG_NAME, "pre")[-1].text)
    assert "1 runs are done, and 0 left" in command(*line[1:], "--dry-run", cwd=site.parent).stdout


@pytest.mark.parametrize("page", ["index.html", "methods/context.html"])
def test_a_phone_needs_no_sideways_scrolling_of_the_page(browser, site, page):
    phone = {"width": 375, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    browser.get((site.parent / page).as_uri())
    width = browser.execute_script("return document.documentElement.scrollWidth")
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert width == 375


def test_names_stay_text(browser, tmp_path):
    browser.get(write_site([odd_board()], tmp_path).as_uri())
    assert column(browser, 2) == ODD_NAMES[::-1]
    browser.find_element(By.LINK_TEXT, "<script>").click()
    assert browser.find_element(By.TAG_NAME, "h1").text == "<script>"


def test_the_site_is_the_same_each_time_and_spares_another(tmp_path):
    def written(name):
        folder = Path(bench.leaderboard(format="html", to=tmp_path / name, boards=PUBLISHED)).parent
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.html")}

    assert written("first") == written("second")
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(bench.InputError, match="left as it is"):
        bench.leaderboard(format="html", to=tmp_path)
