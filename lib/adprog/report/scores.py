"""How good one forecast is."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

LEVEL = 0.95
Z = ndtri((1 + LEVEL) / 2)


def crps(truth: np.ndarray, mean: np.ndarray, sd: np.ndarray) -> np.ndarray:
    """Continuous ranked probability score of a Gaussian (Gneiting and Raftery 2007), in points."""
    with np.errstate(all="ignore"):  # A diverged model scores NaN.
        z = (truth - mean) / sd
        return sd * (z * (2 * ndtr(z) - 1) + np.sqrt(2 / np.pi) * np.exp(-z * z / 2) - np.pi**-0.5)


def interval_score(truth: pd.Series, lower: pd.Series, upper: pd.Series) -> pd.Series:
    """Width plus a charge for each miss (Gneiting and Raftery 2007, equation 43), in points."""
    miss = (lower - truth).clip(lower=0) + (truth - upper).clip(lower=0)
    return upper - lower + 2 / (1 - LEVEL) * miss


def with_scores(rows: pd.DataFrame) -> pd.DataFrame:
    """Stored predictions with each row's errors, and how its 95% band fared."""
    truth, mean, half_width = rows["truth"], rows["mean"], Z * rows["sd"]
    return rows.assign(
        bias=mean - truth,
        error=(mean - truth).abs(),
        last_value_error=(rows["last_value"] - truth).abs(),
        covered=100.0 * ((mean - truth).abs() <= half_width),
        width=2 * half_width,
        interval_score=interval_score(truth, mean - half_width, mean + half_width),
    )
