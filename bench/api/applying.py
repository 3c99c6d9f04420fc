"""What the commands that put one method to work share. They run it in this process."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench import registry
from bench.about import AboutMethod, Device
from bench.city.model import City
from bench.entrant import Entrant, repeatable
from bench.errors import InputError, check_choice
from bench.method import Run
from bench.runner.environment import resolve_device
from bench.runner.overrides import distribute
from bench.runner.result import Result
from bench.runner.slot import Choice
from bench.runner.worker import load_method


@dataclass(frozen=True)
class Chosen:
    choice: Choice[AboutMethod]
    run: Run
    threads: int

    @classmethod
    def of(
        cls,
        method: str | Path | None,
        command: str = "",
        *,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
        device: Device = "auto",
        threads: int = 1,
    ) -> "Chosen":
        """With no `method`, the default for `command`."""
        check_choice("device", device, Device)
        if not 0 <= seed < 2**32 or threads < 1:
            raise InputError("--seed takes 0 to 2³² − 1, and --threads 1 or more.")
        file = registry.default_method(command) if method is None else registry.find_method(str(method))
        changed = distribute(settings or {}, [file]).get(file.name)
        return cls(Choice.of(file, changed), Run(seed, resolve_device(device)), threads)

    @property
    def name(self) -> str:
        return self.choice.name

    @contextmanager
    def at_work(self, city: City) -> Iterator[Entrant]:
        """Whatever goes wrong inside becomes a message that names the method's line."""
        try:
            method = load_method(self.choice, city)
            with repeatable(self.run.device, self.threads):
                yield Entrant(method, self.run)
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            result = Result.of_error(error, self.choice.file.path)
            verb = "failed" if result.status == "failed" else "cannot do this"
            raise InputError(f"{self.name} {verb}: {result.reason}") from error


def output_file(to: str | Path, suffixes: Sequence[str]) -> Path:
    to = Path(to).expanduser()
    if to.suffix.lower() not in suffixes or to.is_dir():
        raise InputError(f"--to takes a file that ends in {' or '.join(suffixes)}, not {to}.")
    to.parent.mkdir(parents=True, exist_ok=True)
    return to
