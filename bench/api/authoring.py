"""`new` and `check`."""

import re
import site
import sys
from collections.abc import Mapping
from importlib.machinery import PathFinder
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bench import registry
from bench.about import Device, Role
from bench.errors import InputError, check_choice

if TYPE_CHECKING:
    import pandas as pd

STARTERS = Path(__file__).parents[1] / "starters"


def new(name: str | Path, role: Role = "poi") -> Path:
    """Write a working method, NAME.py: a POI embedder, a region embedder or an annotator."""
    check_choice("role", role, Role)
    path = Path(f"{Path(str(name).removesuffix('.py')).expanduser()}.py")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,49}", path.stem):
        raise InputError(f"A method's name is a letter, then letters, digits, - and _; not {path.stem!r}.")
    if path.exists():
        raise InputError(f"{path} exists already. It was left as it is.")
    if registry.name_of(path.stem) in ("all", *registry.methods()):
        raise InputError(f"The name '{path.stem}' is built in. Choose another, such as my-{path.stem}.")
    installed = PathFinder.find_spec(path.stem, site.getsitepackages())
    if installed or path.stem in ("bench", *sys.stdlib_module_names):
        raise InputError(f"{path.name} would hide the Python module {path.stem}. Choose another name.")
    source = (STARTERS / f"{role}.py").read_text("utf-8")
    title = "".join(word.capitalize() for word in re.split("[-_]", path.stem))
    taken = title in ("True", "False", "None") or re.search(rf"\b{title}\b", source)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(source.replace("class Starter", f"class {'My' if taken else ''}{title}"))
    return path


def check(
    method: str | Path, *, settings: Mapping[str, Any] | None = None, device: Device = "auto"
) -> "pd.DataFrame":
    """Test a method against the contract. One row a check: `check`, `passed`, `problem` and `advice`."""
    import pandas as pd

    from bench.api.applying import Chosen
    from bench.checking.suite import checks
    from bench.entrant import repeatable
    from bench.method import Method
    from bench.runner.result import Result

    chosen = Chosen.of(method, settings=settings, device=device)
    file, rows = chosen.choice.file, []
    if file.is_vectors:
        raise InputError("check takes a method's code. `run` checks a file of vectors as it reads it.")

    def failed(name: str, error: BaseException, advice: str) -> None:
        rows.append((name, False, Result.of_error(error, file.path).reason, advice))

    try:
        loaded = file.load(Method)(**chosen.choice.changed)
    except (Exception, SystemExit) as error:
        advice = (
            "The file must define one subclass of a role in bench.method, "
            "with a type and a default for each setting, as in `width: int = 3`."
        )
        failed("loads", error, advice)
    else:
        rows.append(("loads", True, "", ""))
        with repeatable(chosen.run.device, threads=1):
            broken: tuple[str, ...] = ()
            for name, advice, run, role in checks(file, loaded, chosen.run.device):
                try:
                    if not name.startswith(broken):
                        run()
                        rows.append((name, True, "", ""))
                except (Exception, SystemExit) as error:
                    failed(name, error, advice)
                    broken += (role,) * bool(role)
    return pd.DataFrame(rows, columns=["check", "passed", "problem", "advice"])
