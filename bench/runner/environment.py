"""What a score depends on besides its city, task and method: the device, the libraries and the harness."""

import ctypes
import os
import sys
import sysconfig
from dataclasses import dataclass
from functools import cache
from importlib import metadata

from bench.about import Device
from bench.errors import InputError
from bench.files import digest
from bench.runner.fingerprint import PACKAGE, fingerprint

LIBRARIES = (
    "gensim",
    "numpy",
    "scikit-learn",
    "scipy",
    "shapely",
    "torch",
    "torch-geometric",
    "transformers",
)


@dataclass(frozen=True)
class Environment:
    device: str
    libraries: dict[str, str]
    harness: str
    """The hash of the code between a stored city and a method."""


@cache
def environment_here(device: Device) -> Environment:
    found = {name: next(iter(metadata.distributions(name=name)), None) for name in LIBRARIES}
    versions = {name: distribution.version for name, distribution in found.items() if distribution}
    harness = digest(fingerprint(PACKAGE / "entrant.py"), fingerprint(PACKAGE / "city/store.py"))
    return Environment(
        resolve_device(device), {"python": sysconfig.get_python_version(), **versions}, harness
    )


def resolve_device(device: Device) -> str:
    if device != "cpu" and gpus():
        return "cuda"
    if device == "cuda":
        raise InputError("--device cuda needs an NVIDIA GPU and a CUDA build of PyTorch. Use --device cpu.")
    return "cpu"


def gpus() -> list[str]:
    """The GPUs that this process may use, as CUDA_VISIBLE_DEVICES names them."""
    try:
        # Looking for the driver first spares most machines the import of torch.
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return []
    import torch

    count, visible = torch.cuda.device_count(), os.environ.get("CUDA_VISIBLE_DEVICES")
    return visible.split(",")[:count] if visible else list(map(str, range(count)))
