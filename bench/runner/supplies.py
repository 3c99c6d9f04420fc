"""The files that a worker on another machine needs: prepared cities, and users' methods and vectors."""

from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from bench import registry
from bench.registry import MethodFile
from bench.runner.fingerprint import PACKAGE, source_hashes, user_folders
from bench.runner.slot import Slot


@dataclass(frozen=True)
class Supplies:
    """Paths are the client's. A worker keeps its copies under a folder of its own, in the same layout."""

    files: dict[PurePath, bytes] = field(default_factory=dict)
    import_folders: list[PurePath] = field(default_factory=list)
    sources: dict[PurePath, list[PurePath]] = field(default_factory=dict)
    """For each user's method, the files that make it."""

    @classmethod
    def of(cls, slots: list[Slot]) -> "Supplies":
        own = {slot.method.file.path: slot.method.file for slot in slots if not slot.method.file.module}
        sources: dict[PurePath, list[PurePath]] = {path: [*_sources(file)] for path, file in own.items()}
        paths = {path for files in sources.values() for path in files}
        for folder in {slot.city_folder / slot.city.hash for slot in slots}:
            paths.update(folder.glob("*.parquet"))
        return cls({path: Path(path).read_bytes() for path in paths}, [*user_folders()], sources)

    def unpack(self, folder: Path) -> None:
        for path, content in self.files.items():
            copy_of(path, folder).parent.mkdir(parents=True, exist_ok=True)
            copy_of(path, folder).write_bytes(content)

    def localise(self, slot: Slot, folder: Path) -> Slot:
        """The slot with this worker's paths."""
        if not self.files:
            return slot
        method = slot.method.file
        if method.module:
            method = registry.find_method(method.name)
        # Where the disk is shared after all, a method runs in place, and finds the data beside it.
        elif not all(map(self._is_here, self.sources[method.path])):
            method = replace(method, path=copy_of(method.path, folder))
        return replace(
            slot,
            city_folder=copy_of(slot.city_folder, folder),
            task=replace(slot.task, file=registry.find_task(slot.task.name)),
            method=replace(slot.method, file=method),
        )

    def _is_here(self, path: PurePath) -> bool:
        try:
            return Path(path).read_bytes() == self.files[path]
        except OSError:
            return False


def copy_of(path: PurePath, folder: Path) -> Path:
    return folder.joinpath("files", *path.parts[1:])


def _sources(file: MethodFile) -> list[Path]:
    if file.is_vectors:
        return [file.path]
    return [path for path in source_hashes(file.path, own_file=True) if not path.is_relative_to(PACKAGE)]
