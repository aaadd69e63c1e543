"""Quantile boosting on longitudinal-to-cross-sectional (L2C) features, which won TADPOLE.

Every start of a history is paired with every later visit. So is every end of one with every
earlier visit, in reversed time, and a question is answered from the side of its nearest visit.
"""

import math

import lightgbm
import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import ndtri
from tqdm import tqdm

from adprog.forecast.distribution import Z, resample
from adprog.forecast.histories import Histories, Questions, lost_columns, spans
from adprog.forecast.models import Setup, State

CHANCES = (0.025, 0.1, 0.3, 0.5, 0.7, 0.9, 0.975)
MOST_PAIRS, MOST_TREES = 200_000, 300  # in each direction, and for each quantile
SETTINGS = {
    "objective": "quantile",
    "learning_rate": 0.1,
    "num_leaves": 8,
    "min_data_in_leaf": 50,
    "feature_fraction": 0.6,
    "bagging_fraction": 0.5,
    "bagging_freq": 1,
    "extra_trees": True,
    "max_bin": 63,
    "early_stopping_round": 20,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


def fit(people: Histories, setup: Setup) -> State:
    rng = np.random.default_rng(setup.seed)
    order = rng.permutation(people.followed())
    typical = np.nanmedian(people.values[:, 0])

    def examples(chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        some = people.take(chosen)
        both = _pairs(some, rng, backward=False), _pairs(some.mirrored(), rng, backward=True)
        features, scores = map(np.concatenate, zip(*both, strict=True))
        lost = lost_columns(len(scores), setup.sources, rng)
        measures = features[:, :-2]
        measures[np.tile(lost, measures.shape[1] // lost.shape[1])] = np.nan
        # Spread over what rounds to it, since a quantile of tied scores cannot move by degrees.
        scores = scores + setup.scale.step * (rng.random(len(scores)) - 0.5)
        return features, scores - np.nan_to_num(features[:, 0], nan=typical)

    held_out, others = np.split(order, [1 + len(order) // 8])
    training = lightgbm.Dataset(*examples(others))
    validation = training.create_valid(*examples(held_out))
    state, most = {"typical": typical}, math.ceil(MOST_TREES * setup.effort)
    for chance in tqdm(CHANCES, "Boosting", disable=not setup.progress):
        settings = SETTINGS | {"alpha": chance, "seed": setup.seed}
        booster = lightgbm.train(settings, training, most, [validation])
        state[f"trees_{chance}"] = booster.model_to_string()
    return state


def quantiles(state: State, questions: Questions, setup: Setup) -> np.ndarray:
    seen, times, (before, after) = questions.histories, questions.times, questions.neighbours()
    forward = _features(seen, before, times, backward=False)
    backward = _features(seen.mirrored(), len(seen.times) - 1 - after.clip(0), -times, True)
    features = np.where(questions.horizons()[:, None] >= 0, forward, backward)
    boosters = (lightgbm.Booster(model_str=state[f"trees_{chance}"]) for chance in CHANCES)
    changes = np.sort(np.column_stack([each.predict(features) for each in boosters]))
    last = np.nan_to_num(features[:, :1], nan=float(state["typical"]))
    return last + resample(changes, ndtri(CHANCES), Z)


def _pairs(seen: Histories, rng: Generator, backward: bool) -> tuple[np.ndarray, np.ndarray]:
    rows = np.arange(len(seen.times))
    later = (seen.starts + seen.lengths)[seen.owner] - rows - 1
    later *= rng.random(len(rows)) < MOST_PAIRS / later.sum()
    last, target = spans(rows + 1, later)
    scores = seen.values[target, 0]
    known = ~np.isnan(scores)
    return _features(seen, last[known], seen.times[target[known]], backward), scores[known]


def _features(seen: Histories, last: np.ndarray, times: np.ndarray, backward: bool) -> np.ndarray:
    """Each column's latest, lowest and highest value, the time since each, and its last slope.

    They are of each history up to its row ``last``, as seen from ``times``.
    """

    def so_far(table: pd.DataFrame) -> pd.DataFrame:
        return table.groupby(seen.owner).ffill()

    values = pd.DataFrame(seen.values)
    when = values.notna().mul(seen.times, axis=0).where(values.notna())
    by_history = values.groupby(seen.owner)
    extremes = values, by_history.cummin(), by_history.cummax()
    levels = [so_far(each).to_numpy()[last] for each in extremes]
    since = [
        times[:, None] - so_far(when.where(values == each)).to_numpy()[last] for each in extremes
    ]
    rise, run = (each - so_far(each).groupby(seen.owner).shift() for each in (values, when))
    slope = so_far(rise / run.where(run > 0)).to_numpy()[last]
    clock = np.column_stack([times, np.full(len(times), backward)])
    return np.hstack([*levels, *since, slope, clock], dtype=np.float32)
