"""`list` and `fetch`."""

import tomllib
from pathlib import Path
from typing import Any

from bench import registry
from bench.city.catalog import manifests, own_cities


def list_tasks() -> list[dict[str, Any]]:
    return [
        {"name": file.name, "metrics": list(file.about.metrics), "summary": file.summary}
        for file in registry.tasks().values()
    ]


def list_methods() -> list[dict[str, Any]]:
    return [
        {
            "name": file.name,
            "home": ["control"] if file.about.control else list(file.about.home),
            "summary": file.summary,
            "paper": file.about.paper,
        }
        for file in sorted(registry.methods().values(), key=lambda file: (file.about.control, file.path))
    ]


def list_cities() -> list[dict[str, Any]]:
    return [
        {"name": city.name, "summary": city.summary, "credit": city.credit} for city in manifests().values()
    ] + [{"name": city.name, "summary": city.summary, "credit": ""} for city in own_cities().values()]


def list_studies() -> list[dict[str, Any]]:
    return [
        {"name": name, "summary": tomllib.loads(path.read_text("utf-8"))["title"]}
        for name, path in registry.studies().items()
    ]


def fetch(city: str) -> Path:
    """Download and prepare a city, for work offline. Returns its folder."""
    from bench.city.prepare import prepare

    return prepare(city)
