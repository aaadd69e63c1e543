"""Models that a release saved must open in every later one, and forecast as they did."""

from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from adprog import forecast

SAVED = Path(__file__).parent / "saved"


@pytest.mark.parametrize("folder", sorted(SAVED.glob("*/*/")), ids=lambda each: each.name)
def test_a_saved_model_forecasts_as_it_did(folder):
    expected = pd.read_csv(folder.with_name("forecasts.csv")).query("model == @folder.name")
    history = pd.read_csv(folder.with_name("history.csv"))
    found = forecast.load(folder).distribution(history, expected).quantile([0.1, 0.5, 0.9])
    assert_allclose(found, expected[["low", "median", "high"]], atol=0.05)
