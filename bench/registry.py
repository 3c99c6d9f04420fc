"""Finds methods and tasks, and reads their descriptions without running them."""

import ast
import importlib
import importlib.util
import logging
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Generic, TypeVar

from bench.about import AboutMethod, AboutTask
from bench.errors import InputError, unknown
from bench.shipped import ROOT

About = TypeVar("About", bound=AboutMethod | AboutTask)
Base = TypeVar("Base")
ENTRY_POINTS = "poibench.methods"
_method_folders: dict[Path, bool] = {}
"""Those of the users' files that have been run, and whether each was on `sys.path` already."""
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plugin(Generic[About]):
    """A file that defines one method or one task."""

    name: str
    summary: str
    about: About
    path: Path
    module: str | None
    """The name to import it by; None for a user's own file."""
    package: Path | None = None
    """The folder of the installed package that it comes from, if that is not poibench."""

    @property
    def is_vectors(self) -> bool:
        return self.path.suffix.lower() == ".parquet"

    def load(self, base: type[Base]) -> type[Base]:
        """Run the file, and return the one subclass of `base` that it defines."""
        module = importlib.import_module(self.module) if self.module else _run_file(self.path)
        classes = {
            value
            for value in vars(module).values()
            if isinstance(value, type) and issubclass(value, base) and value.__module__ == module.__name__
        }
        leaves = [found for found in classes if not classes & set(found.__subclasses__())]
        if len(leaves) != 1:
            raise InputError(f"{self.path} must define one {base.__name__} class, and has {len(leaves)}.")
        return leaves[0]


MethodFile = Plugin[AboutMethod]
TaskFile = Plugin[AboutTask]


@cache
def methods() -> dict[str, MethodFile]:
    """Every shipped method, and those that installed packages register; cheapest first."""
    found = [*_scan("methods", AboutMethod), *_scan("baselines", AboutMethod)]
    for point in metadata.entry_points(group=ENTRY_POINTS):
        try:
            found.append(_installed(point, taken={"all", *(file.name for file in found)}))
        except InputError as error:
            log.warning("The installed method '%s' is left out: %s", point.name, error)
    return {file.name: file for file in sorted(found, key=lambda file: (file.about.cost, file.name))}


@cache
def tasks() -> dict[str, TaskFile]:
    return {file.name: file for file in _scan("tasks", AboutTask)}


def studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted((ROOT / "methods" / "studies").glob("*.toml"))}


def find_task(name: str) -> TaskFile:
    if name.lower() not in tasks():
        raise unknown("task", name, tasks())
    return tasks()[name.lower()]


def find_method(name: str) -> MethodFile:
    """A shipped method by its name, or a user's by the path of its `.py` file or its vectors."""
    if not name.lower().endswith((".py", ".parquet")):
        if name.lower() not in methods():
            if "." in name or Path(f"{name}.py").is_file():
                hint = "" if "." in name else f" Did you mean {name}.py?"
                raise InputError(
                    f"A method is a built-in name, a .py file or a .parquet file; not '{name}'.{hint}"
                )
            raise unknown("method", name, methods())
        return methods()[name.lower()]
    path = Path(name).expanduser().resolve()
    if not path.is_file():
        raise InputError(f"There is no method file at {path}.")
    if path.suffix.lower() == ".parquet":
        return Plugin(path.name.lower(), "Vectors from a file.", AboutMethod(cost=0), path, None)
    name = name_of(path.stem)
    if name in methods():
        if methods()[name].path.resolve() == path:
            return methods()[name]
        raise InputError(f"'{name}' is a built-in method. Give {path} another name.")
    summary, about = _describe(path, AboutMethod)
    return Plugin(name, summary, about or AboutMethod(), path, None)


def default_method(command: str) -> MethodFile:
    return next(file for file in methods().values() if command in file.about.default_for)


def is_about(node: ast.stmt) -> bool:
    match node:
        case ast.Assign(targets=[ast.Name(id="ABOUT")]) | ast.AnnAssign(target=ast.Name(id="ABOUT")):
            return True
    return False


def parse(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes(), filename=path)
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}.") from error


def _scan(folder: str, kind: type[About]) -> Iterator[Plugin[About]]:
    for path in sorted((ROOT / folder).rglob("*.py")):
        summary, about = _describe(path, kind)
        if about is not None:
            module = ".".join(["bench", "shipped", *path.relative_to(ROOT).with_suffix("").parts])
            yield Plugin(name_of(path.stem), summary, about, path, module)


def _installed(point: metadata.EntryPoint, taken: set[str]) -> MethodFile:
    """Its file is found without importing it, or the package around it."""
    name, (top, *inner) = name_of(point.name), point.module.split(".")
    if name in taken or not re.fullmatch(r"\w[\w-]*", name):
        raise InputError("its name is taken, or is not made of letters, digits and hyphens.")
    spec = importlib.util.find_spec(top)
    packages = list(map(Path, (spec and spec.submodule_search_locations) or []))
    places = [(package.joinpath(*inner), package) for package in packages]
    files = [
        (file, package) for at, package in places for file in (at / "__init__.py", at.with_suffix(".py"))
    ]
    if spec and spec.origin and not packages and not inner:
        files = [(Path(spec.origin), Path(spec.origin).with_suffix(""))]
    for path, package in files:
        if path.is_file():
            summary, about = _describe(path, AboutMethod)
            return Plugin(name, summary, about or AboutMethod(), path, point.module, package)
    raise InputError(f"there is no module {point.module}.")


def name_of(stem: str) -> str:
    return stem.replace("_", "-").lower()


def _describe(path: Path, kind: type[About]) -> tuple[str, About | None]:
    tree = parse(path)
    summary = (ast.get_docstring(tree) or "").partition("\n")[0]
    for node in tree.body:
        match node:
            case (
                ast.Assign(value=ast.Call(keywords=keywords))
                | ast.AnnAssign(value=ast.Call(keywords=keywords))
            ) if is_about(node):
                try:
                    return summary, kind(**{str(item.arg): ast.literal_eval(item.value) for item in keywords})
                except (TypeError, ValueError) as error:
                    raise InputError(
                        f"{path}: ABOUT takes literal keyword arguments of the right type ({error})."
                    ) from error
    return summary, None


def _run_file(path: Path) -> ModuleType:
    """Run a user's file from its source, with the helpers beside it importable."""
    module = ModuleType(f"_poibench_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # Bytecode is dated to the second, so it could outlive a quick edit of a helper.
    writes_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    _import_helpers_from(path.parent)
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    finally:
        sys.dont_write_bytecode = writes_bytecode
    return module


def _import_helpers_from(folder: Path) -> None:
    """A notebook lives on while helpers are edited, and two methods may each have one of the same name."""
    for earlier, was_on_path in _method_folders.items():
        if not was_on_path and str(earlier) in sys.path:
            sys.path.remove(str(earlier))
    if not _method_folders.setdefault(folder, str(folder) in sys.path):
        sys.path.insert(0, str(folder))
    for name, module in list(sys.modules.items()):
        top = name.partition(".")[0]
        file = type(module) is ModuleType and top != "bench" and vars(module).get("__file__")
        homes = [str(folder / top) + end for folder in _method_folders for end in (".py", os.sep)]
        if isinstance(file, str) and file.startswith(tuple(homes)):
            del sys.modules[name]
