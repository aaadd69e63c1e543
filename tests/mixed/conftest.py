import numpy as np
import pandas as pd
import pytest


def planted(
    seed=0, people=150, intercept=2.0, slope=0.0, serial=0.0, span=2.0, noise=1.0, wave=0.0
):
    """One to seven visits a person, of y = 0.5 age + wave sin(age / 3) + x + effects + errors."""
    rng = np.random.default_rng(seed)
    years = rng.uniform(0.3, 1.7, (people, 7)).cumsum(1)
    years -= years[:, :1]
    age, x = rng.uniform(60, 85, (people, 1)) + years, rng.normal(size=years.shape)
    correlation = np.exp(-np.abs(years[:, :, None] - years[:, None]) / span)
    errors = np.linalg.cholesky(correlation) @ rng.normal(size=(people, 7, 1))
    y = 0.5 * age + wave * np.sin(age / 3) + x + serial * errors[..., 0]
    y += rng.normal(0, intercept, (people, 1)) + rng.normal(0, slope, (people, 1)) * years
    columns = {"patient_id": np.arange(people)[:, None], "years": years, "age": age, "x": x}
    columns |= {"site": rng.choice(["a", "b", "c"], (people, 1)), "y": rng.normal(y, noise)}
    seen = np.arange(7) < rng.integers(1, 8, (people, 1))
    return pd.DataFrame({k: np.broadcast_to(v, seen.shape)[seen] for k, v in columns.items()})


@pytest.fixture(scope="session")
def cohort():
    return planted
