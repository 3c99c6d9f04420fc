"""How a run ended."""

import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from bench.errors import InputError, NotApplicableError
from bench.runner.record import Record

Status = Literal["ok", "failed", "skipped"]


@dataclass(frozen=True)
class Result:
    status: Status
    reason: str = ""
    record: Record | None = None

    @classmethod
    def of_error(cls, error: BaseException, blame: Path | None = None) -> "Result":
        """A skipped or failed run. The reason names the last line that ran in the file to `blame`."""
        if isinstance(error, NotApplicableError):
            return cls("skipped", str(error))
        if isinstance(error, InputError):
            return cls("failed", str(error))
        lines = [
            frame.lineno
            for frame in traceback.extract_tb(error.__traceback__)
            if Path(frame.filename) == blame
        ]
        place = f" ({blame.name}, line {lines[-1]})" if blame and lines else ""
        message = " ".join(str(error).partition("For further information")[0].split())[:300]
        return cls("failed", f"{type(error).__name__}{': ' if message else ''}{message}{place}")


class Answer(NamedTuple):
    """All that a worker sends back."""

    result: Result
    predictions: bytes = b""
    """As Parquet."""
    vectors: bytes = b""
    """The POI vectors, if this run trained them."""
