"""The cities that poibench knows, and their manifests."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from bench.errors import InputError, unknown
from bench.files import digest

DEMO_POIS = range(200, 5_000_001)


@dataclass(frozen=True, kw_only=True)
class Manifest:
    name: str
    summary: str
    revision: int
    """Raise it when the preparation changes what the city holds."""
    credit: str = ""
    synthetic: bool = False
    crs: str = ""
    bounds: tuple[float, float, float, float] = (0, 0, 0, 0)
    pois: int = 0
    """How many POIs a generated city has."""
    files: dict[str, dict[str, str]] = field(default_factory=dict)
    """The `url` and `sha256` of each source file."""

    @property
    def version(self) -> str:
        checksums = {name: source["sha256"] for name, source in self.files.items()}
        return digest(self.revision, self.crs, self.bounds, self.pois, checksums)


@cache
def manifests() -> dict[str, Manifest]:
    paths = sorted((Path(__file__).parent / "builtin").glob("*.toml"))
    return {path.stem: Manifest(name=path.stem, **tomllib.loads(path.read_text("utf-8"))) for path in paths}


def find_manifest(name: str) -> Manifest:
    """A city by name. `demo-206000` is the generated city with that many POIs."""
    if sized := re.fullmatch(r"demo-(\d{1,12})", name.lower()):
        pois = int(sized[1])
        if pois not in DEMO_POIS:
            raise InputError(f"A demo city has {DEMO_POIS[0]} to {DEMO_POIS[-1]:,} POIs, not {pois:,}.")
        return Manifest(**{**vars(manifests()["demo"]), "name": f"demo-{pois}", "pois": pois})
    if name.lower() not in manifests():
        raise unknown("city", name, manifests())
    return manifests()[name.lower()]
