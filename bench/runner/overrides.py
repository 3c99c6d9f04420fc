"""Hands each `--set` value to the methods and tasks that have that setting."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from bench.errors import InputError, unknown
from bench.registry import Plugin
from bench.settings import Settings


def distribute(values: Mapping[str, Any], files: Sequence[Plugin[Any]]) -> dict[str, dict[str, Any]]:
    """For each file's name, its settings that differ from the defaults. `maskpoi.epochs` names one file."""
    if not values:
        return {}
    kinds = {file.name: Settings if file.is_vectors else _load(file) for file in files}
    wanted: dict[str, dict[str, Any]] = {name: {} for name in kinds}
    for key in sorted(values, key=lambda key: "." in key):
        owner, setting = parts_of(key)
        if owner and owner not in kinds:
            raise unknown("method or task", owner, kinds)
        fields = [
            (name, field) for name in ([owner] if owner else kinds) for field in kinds[name].model_fields
        ]
        takers = [(name, field) for name, field in fields if field.lower() == setting]
        if not takers:
            raise unknown("setting", setting, {field for _, field in fields})
        # Where two of a method's settings differ in case alone, the spelling decides.
        for name, field in takers:
            if key.endswith(field) or not any(other == name and key.endswith(it) for other, it in takers):
                wanted[name][field] = values[key]
    return {name: _changed(name, kinds[name], wanted[name]) for name in kinds}


def parts_of(key: str) -> tuple[str, str]:
    """The method or task that a key names, if any, and its setting, however they are spelt."""
    owner, _, setting = key.lower().rpartition(".")
    return owner.replace("_", "-"), setting.replace("-", "_")


def _load(file: Plugin[Any]) -> type[Settings]:
    try:
        return file.load(Settings)
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"Cannot read the settings of {file.path}: {type(error).__name__}: {error}"
        ) from error


def _changed(name: str, kind: type[Settings], values: dict[str, Any]) -> dict[str, Any]:
    try:
        return kind(**values).model_dump(mode="json", exclude_defaults=True) if values else {}
    except ValidationError as error:
        first = error.errors()[0]
        given = "".join(f" {setting}={first['input']}" for setting in first["loc"][:1])
        raise InputError(f"Bad setting{given} for {name}: {first['msg']}.") from error
