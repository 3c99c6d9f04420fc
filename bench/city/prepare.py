"""From a city's name to its prepared folder, doing the work once."""

import importlib
import logging
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from bench.city.catalog import Manifest, OwnCity, find_city
from bench.city.info import INFO_FILE, read_info
from bench.files import home

log = logging.getLogger(__name__)


def prepare(name: str) -> Path:
    """Download and prepare a city unless that is done, and return its folder."""
    manifest = find_city(name)
    if isinstance(manifest, OwnCity):
        return manifest.checked_folder()
    folder = home() / "cities" / manifest.name
    if not _is_current(folder, manifest):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not _is_current(folder, manifest):
                _build(manifest, folder)
    return folder


def _is_current(folder: Path, manifest: Manifest) -> bool:
    return (folder / INFO_FILE).exists() and read_info(folder).version == manifest.version


def _build(manifest: Manifest, folder: Path) -> None:
    from bench.city.demo import generate_city
    from bench.city.download import download
    from bench.city.store import save_city

    log.info("Preparing %s (once)", manifest.name)
    if manifest.synthetic:
        city = generate_city(manifest.pois)
    else:
        sources = download(manifest)
        recipe = importlib.import_module(f"bench.city.builtin.{manifest.name.replace('-', '_')}")
        city = recipe.build(manifest, sources)
    named = city.info.model_copy(update={"name": manifest.name, "version": manifest.version})
    save_city(replace(city, info=named), folder)
