"""Hashes the code that a file runs: its own, and all that it imports outside installed libraries."""

import ast
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from bench.files import digest
from bench.registry import is_about, parse
from bench.shipped import ROOT

PACKAGE = Path(__file__).parents[1]


def fingerprint(path: Path, *, own_file: bool = False, package: Path | None = None) -> str:
    """Comments, docstrings, layout and `ABOUT` do not count."""
    hashes = source_hashes(path, own_file=own_file, package=package)
    return digest(sorted({(file.name, code) for file, code in hashes.items()}))


def source_hashes(path: Path, *, own_file: bool = False, package: Path | None = None) -> dict[Path, str]:
    """A user's `own_file` may import helpers, and an installed method the rest of its `package`."""
    roots = [path.parent, *user_folders()] if own_file else []
    hashes: dict[Path, str] = {}
    waiting = [path]
    while waiting:
        if (file := waiting.pop()) not in hashes:
            hashes[file], imports = _read(file, file.read_bytes())
            for level, parts in imports:
                if level:
                    folders = list(file.parents[level - 1 : level])
                elif parts[:2] == ("bench", "shipped"):
                    folders, parts = [ROOT], parts[2:]
                elif parts[0] == "bench":
                    folders = [PACKAGE.parent]
                elif package and parts[0] == package.name:
                    folders = [package.parent]
                else:
                    # Python takes the first that it finds.
                    having = (root for root in roots if any(_files_run(root, parts)))
                    folders = [] if file.is_relative_to(PACKAGE) else list(islice(having, 1))
                waiting += [found for folder in folders for found in _files_run(folder, parts)]
    return hashes


def is_edited(path: Path) -> bool:
    """Whether, in a clone, a shipped file or one that it imports differs from the last commit."""
    if not ((ROOT / ".git").exists() and path.is_relative_to(ROOT) and shutil.which("git")):
        return False
    status = ["git", "--no-optional-locks", "status", "--porcelain", "--", *map(str, source_hashes(path))]
    return bool(subprocess.run(status, cwd=ROOT, capture_output=True, check=False).stdout)


def imported_names(path: Path) -> list[str]:
    """What a file imports by absolute name, such as `bench.method.Run`."""
    return [".".join(parts) for level, parts in _read(path, path.read_bytes())[1] if not level]


def user_folders() -> list[Path]:
    installed = [Path(folder) for folder in (sysconfig.get_path("stdlib"), *site.getsitepackages())]
    folders = [Path(entry).resolve() for entry in sys.path if "site-packages" not in entry]
    return [
        folder for folder in folders if not any(folder.is_relative_to(other.resolve()) for other in installed)
    ]


def _files_run(folder: Path, parts: tuple[str, ...]) -> Iterator[Path]:
    for depth in range(1, len(parts) + 1):
        target = folder.joinpath(*parts[:depth])
        yield from (file for file in (target / "__init__.py", target.with_suffix(".py")) if file.is_file())


@lru_cache(maxsize=512)
def _read(path: Path, source: bytes) -> tuple[str, list[tuple[int, tuple[str, ...]]]]:
    """A file's own hash, and what it may import, as (relative level, dotted name)."""
    tree = parse(path)
    imports: list[tuple[int, tuple[str, ...]]] = []
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [statement for statement in body if not _is_inert(statement)]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [(0, tuple(alias.name.split("."))) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = node.module.split(".") if node.module else []
            imports += [(node.level, (*module, alias.name)) for alias in node.names]
    return digest(ast.dump(tree)), imports


def _is_inert(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(value=ast.Constant()) | ast.If(test=ast.Name(id="TYPE_CHECKING"), orelse=[]):
            return True
    return is_about(statement)
