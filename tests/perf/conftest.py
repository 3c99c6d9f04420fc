import pytest
import torch

from bench.city.prepare import prepare
from bench.city.store import open_city

torch.set_flush_denormal(True)


@pytest.fixture(scope="module", params=["beijing", "demo-206000"])
def large_city(request):
    """A real city, and a generated one of the MaskPOI paper's size: 206,000 POIs in 587 categories."""
    if request.param == "beijing":
        request.getfixturevalue("mirror")
    return open_city(prepare(request.param))
