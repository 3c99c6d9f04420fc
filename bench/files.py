"""Where things are kept, and how they are written safely."""

import hashlib
import json
import os
import tomllib
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs

from bench.errors import InputError


def home() -> Path:
    """The cache of downloads, prepared cities and text vectors."""
    return Path(os.environ.get("POIBENCH_HOME") or platformdirs.user_cache_dir("poibench")).expanduser()


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch file that takes the place of `path` once it is whole and on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def read_toml(path: Path, advice: str = "") -> dict[str, Any]:
    """A user's file. `advice` follows the message about a syntax error."""
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise InputError(f"{path} is not TOML in UTF-8: {error}. {advice}".rstrip()) from error


def digest(*parts: object) -> str:
    """A short hash of JSON-like values that is the same in every process."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
