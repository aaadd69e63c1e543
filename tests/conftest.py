import os
from pathlib import Path

import pytest

from adprog.cohort.generator import simulate
from adprog.forecast.grid import on_grid


@pytest.fixture(scope="session")
def grid():
    return on_grid(simulate(200), spacing=1)[0]


@pytest.fixture(scope="session")
def outside():
    if "ADPROG_OUTSIDE_DATA" not in os.environ:
        pytest.skip("ADPROG_OUTSIDE_DATA does not name a folder with paquid.csv and omop/")
    return Path(os.environ["ADPROG_OUTSIDE_DATA"])


@pytest.fixture(scope="session")
def paquid(outside):
    return outside / "paquid.csv"
