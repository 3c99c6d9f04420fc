"""The cities that poibench knows, and their manifests."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from bench.errors import InputError, unknown
from bench.files import digest, home

DEMO_POIS = range(200, 5_000_001)
OWN_NAME = r"[^\W_][\w-]{0,49}"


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
    """A built-in city by name. `demo-206000` is the generated city with that many POIs."""
    if sized := re.fullmatch(r"demo-(\d{1,12})", name.lower()):
        pois = int(sized[1])
        if pois not in DEMO_POIS:
            raise InputError(f"A demo city has {DEMO_POIS[0]} to {DEMO_POIS[-1]:,} POIs, not {pois:,}.")
        return Manifest(**{**vars(manifests()["demo"]), "name": f"demo-{pois}", "pois": pois})
    if name.lower() not in manifests():
        raise unknown("city", name, manifests())
    return manifests()[name.lower()]


@dataclass(frozen=True)
class OwnCity:
    """One that `add-city` made. It is on no published leaderboard."""

    name: str

    @property
    def folder(self) -> Path:
        return home() / "cities" / self.name

    @property
    def manifest_file(self) -> Path:
        return self.folder / f"{self.name}.toml"

    @property
    def built_from(self) -> Path:
        """The manifest as it was at the last build."""
        return self.folder / ".built.toml"

    @property
    def map_file(self) -> Path:
        return self.folder / "map.png"

    @property
    def summary(self) -> str:
        return f"Your own, from {self.manifest_file}"

    def checked_folder(self) -> Path:
        if self.manifest_file.exists() and self.manifest_file.read_bytes() != self.built_from.read_bytes():
            raise InputError(
                f"The manifest of {self.name} has changed since the city was built. "
                f'Build it again: poibench add-city "{self.manifest_file}"'
            )
        return self.folder


def own_cities() -> dict[str, OwnCity]:
    found = (OwnCity(folder.name) for folder in sorted(home().glob("cities/*")))
    return {city.name: city for city in found if city.name not in manifests() and city.built_from.exists()}


def city_names() -> list[str]:
    return [*manifests(), *own_cities()]


def find_city(name: str) -> Manifest | OwnCity:
    """A built-in city, or one of the user's own."""
    if is_built_in(name):
        return find_manifest(name)
    if city := own_cities().get(_plain(name)):
        return city
    raise unknown("city", name, city_names())


def is_built_in(name: str) -> bool:
    return name.lower() in manifests() or bool(re.fullmatch(r"demo-\d{1,12}", name.lower()))


def new_city(name: str) -> OwnCity:
    if not re.fullmatch(OWN_NAME, _plain(name)):
        raise InputError(
            f"A city's name is up to 50 letters, digits, - and _, such as las-palmas; not {name!r}."
        )
    if is_built_in(name) or name.lower() == "all":
        raise InputError(f"The name '{name}' is built in. Choose another, such as my-{name.lower()}.")
    return OwnCity(_plain(name))


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()
