"""A city's source files, from the mirror or the network, checked by SHA-256."""

import os
import shutil
from pathlib import Path

import pooch

from bench.city.catalog import Manifest
from bench.errors import InputError
from bench.files import home

TIMEOUT_SECONDS = 30


def download(manifest: Manifest) -> Path:
    """Bring every source file into the cache, and return the folder that holds them."""
    folder = home() / "downloads" / manifest.name
    mirror = os.environ.get("POIBENCH_MIRROR")
    pooch.get_logger().setLevel("WARNING")
    for name, source in manifest.files.items():
        copy = Path(mirror).expanduser() / manifest.name / name if mirror else None
        if copy and copy.is_file():
            origin, fetch = str(copy), _copy
        else:
            origin, fetch = source["url"], pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
        try:
            pooch.retrieve(origin, f"sha256:{source['sha256']}", name, folder, downloader=fetch)
        except ValueError as error:
            raise InputError(
                f"{manifest.name}/{name} from {origin} has the wrong SHA-256, so it was not kept. "
                "It may be cut short: fetch it again."
            ) from error
        except OSError as error:
            where = f"It is not in POIBENCH_MIRROR ({mirror}) either. " if mirror else ""
            raise InputError(
                f"Could not fetch {manifest.name}/{name} ({error.strerror or type(error).__name__}). {where}"
                f"Check the network, or set POIBENCH_MIRROR to a folder that holds {manifest.name}/{name}, "
                "or use --city demo, which needs no download."
            ) from error
    return folder


def _copy(source: str, target: str, _: object) -> None:
    shutil.copyfile(source, target)
