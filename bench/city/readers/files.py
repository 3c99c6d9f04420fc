"""From files, folders and zip archives to the tables in them."""

import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.city.limits import MOST_ROWS, MOST_UNZIPPED_BYTES, check_limit
from bench.city.readers.parquet import read_parquet
from bench.city.readers.source import Reading, Source
from bench.city.readers.tables import read_csv, read_workbook
from bench.city.readers.vector import read_vector
from bench.errors import InputError

READERS = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), read_csv),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls"), read_workbook),
    **dict.fromkeys((".parquet", ".geoparquet"), read_parquet),
    **dict.fromkeys((".geojson", ".json", ".gpkg", ".shp"), read_vector),
}
# In a folder, these are a README or metadata more often than data.
ONLY_BY_NAME = (".txt", ".json")


def read_sources(paths: Sequence[Path], reading: Reading) -> Iterator[Source]:
    """The tables that have rows."""
    rows, seen = 0, set()
    for path in paths:
        for source in _sources(path, path.as_posix(), reading):
            if source.label in seen:
                raise InputError(f"{source.label} is given twice, by itself or in a folder.")
            seen.add(source.label)
            rows += len(source.rows)
            check_limit(f"With {source.label}, the layer", rows, MOST_ROWS, "rows")
            if len(source.rows):
                yield source
    if not rows:
        reasons = "".join(f" {count:,} dropped: {why}." for why, count in reading.tally.dropped.items())
        where = " near the POIs" if reading.tally.notes and reading.window else ""
        raise InputError(f"{', '.join(map(str, paths))} has no rows with a place{where}.{reasons}")


def _sources(path: Path, label: str, reading: Reading) -> Iterator[Source]:
    suffix = path.suffix.lower()
    if path.is_dir():
        yield from _folder(path, label, reading, (*READERS, ".zip"))
    elif suffix == ".zip":
        with tempfile.TemporaryDirectory() as folder:
            _unzip(path, label, Path(folder), reading)
            yield from _folder(Path(folder), label, reading, tuple(READERS))
    elif suffix in READERS:
        yield from READERS[suffix](path, label, reading)
    else:
        way = "Give it to --osm." if suffix == ".pbf" else f"These can be read: {', '.join(READERS)}, .zip."
        raise InputError(f"{label} is of no kind that this option takes. {way}")


def _folder(folder: Path, label: str, reading: Reading, suffixes: Sequence[str]) -> Iterator[Source]:
    inside = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    # Hidden files, Excel's locks and the resource forks of macOS look like data by their endings.
    inside = [path for path in inside if not any(part.startswith((".", "~$", "__")) for part in path.parts)]
    inside = [path for path in inside if path.suffix.lower() in suffixes and reading.takes_layer(path.name)]
    files = [path for path in inside if path.suffix.lower() not in ONLY_BY_NAME]
    if not files:
        kinds = ", ".join(suffix for suffix in suffixes if suffix not in ONLY_BY_NAME)
        raise InputError(f"{label} holds no file for this layer. These are looked for: {kinds}.")
    if passed := [path.name for path in inside if path not in files]:
        reading.tally.note(f"skipped in {label}, and read only if given by name: {', '.join(passed[:10])}")
    for path in files:
        yield from _sources(folder / path, f"{label}/{path.as_posix()}", reading)


def _unzip(path: Path, label: str, folder: Path, reading: Reading) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [item for item in archive.infolist() if reading.takes_layer(Path(item.filename).name)]
            check_limit(label, sum(item.file_size for item in members), MOST_UNZIPPED_BYTES, "bytes unzipped")
            archive.extractall(folder, members)
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"Cannot unzip {label}: {error}.") from error
