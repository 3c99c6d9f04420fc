"""Puts a user's city in its folder, whole or not at all."""

import shutil
from contextlib import ExitStack, suppress

from filelock import FileLock

from bench.city.catalog import OwnCity
from bench.city.info import CityInfo
from bench.city.model import City
from bench.city.store import save_city
from bench.files import atomic


def install(own: OwnCity, city: City, manifest: bytes, picture: bytes) -> CityInfo:
    """Everything is written before anything takes the place of an earlier city's files."""
    own.folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(own.folder.parent / ".own.lock"):
        before = set(own.folder.glob("*"))
        with ExitStack() as renames:
            try:
                for path, data in {
                    own.built_from: manifest,
                    own.manifest_file: manifest,
                    own.map_file: picture,
                }.items():
                    renames.enter_context(atomic(path)).write_bytes(data)
                return save_city(city, own.folder)
            except BaseException:
                for path in set(own.folder.glob("*")) - before:
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
                with suppress(OSError):
                    own.folder.rmdir()
                raise
