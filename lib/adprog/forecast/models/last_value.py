"""The latest score, or the first one for a time before any, give or take the usual change."""

import numpy as np
from scipy.special import ndtr

from adprog.forecast.distribution import Z
from adprog.forecast.histories import Histories, Questions, random_questions
from adprog.forecast.models import Setup, State

BANDS = 5
EXAMPLES = 50_000


def fit(people: Histories, setup: Setup) -> State:
    questions, _ = random_questions(people, EXAMPLES, np.random.default_rng(setup.seed))
    last, distance = _carried(questions)
    known = ~np.isnan(last)
    changes = np.abs(questions.answers[:, 0] - last)[known][distance[known].argsort()]
    bands = np.array_split(np.sort(distance[known]), BANDS), np.array_split(changes, BANDS)
    sizes = [np.quantile(band, 2 * ndtr(np.abs(Z)) - 1) for band in bands[1]]
    return {
        "edges": np.array([band[-1] for band in bands[0][:-1]]),
        "changes": np.sign(Z) * sizes + setup.scale.step * (ndtr(Z) - 0.5),
        "anybody": np.nanquantile(people.values[:, 0], ndtr(Z)),
    }


def quantiles(state: State, questions: Questions, setup: Setup) -> np.ndarray:
    last, distance = _carried(questions)
    around = last[:, None] + state["changes"][np.searchsorted(state["edges"], distance)]
    return np.where(np.isnan(around), state["anybody"], around)


def _carried(questions: Questions) -> tuple[np.ndarray, np.ndarray]:
    """The score that is carried, NaN without any, and over how long."""
    seen, row = questions.histories, questions.carried()
    distance = np.abs(questions.times - seen.times[row]).round(9)
    return np.where(row < 0, np.nan, seen.values[row, 0]), distance
