"""Models of one row at a time: the paper's two logistic models, and two rivals that it lacks."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeRegressor

from adprog.ehr.records import STEPS, Batch, Records
from adprog.privacy import FEWEST

Model = Callable[[Batch], np.ndarray]
View = Callable[[Batch], np.ndarray]  # (rows, columns)
PENALTIES = (30, 10, 3)  # on the sum of absolute coefficients, against the summed log-loss
ROWS_A_PERSON = 4  # A person's steps are much alike, so a sample of them serves.


class Rows(NamedTuple):
    columns: sparse.csr_array
    is_case: np.ndarray
    step: np.ndarray
    is_last: np.ndarray

    def where(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.columns[chosen].toarray(), self.is_case[chosen]

    def sample(self) -> tuple[np.ndarray, np.ndarray]:
        share = ROWS_A_PERSON * self.is_last.mean()
        return self.where(np.random.default_rng(0).random(len(self.step)) < share)


def logistic(records: Records, fold: int, dynamic: bool, imputer_rounds: int) -> Model:
    """One model from each person's last step, or a ``dynamic`` one for every step.

    Values are carried forward. A lab never seen takes the mean, or the paper's tree imputation
    if that has any ``imputer_rounds``.
    """
    imputed = records.of("Labs") & (imputer_rounds > 0)

    def view(batch: Batch) -> np.ndarray:
        return np.where(imputed & (batch.counts == 0), np.nan, batch.carried - batch.usual)

    training, validation = (_rows(records, people, view) for people in records.split(fold))
    steps = [s for s in range(STEPS) if training.is_case[training.step == s].sum() >= FEWEST]
    fits, losses = [], np.zeros(len(PENALTIES))
    for step in steps if dynamic else [None]:
        fitted, tested = (
            rows.where(rows.is_last if step is None else rows.step == step)
            for rows in (training, validation)
        )
        fits.append(_Lassos(*fitted, imputer_rounds))
        losses += fits[-1].losses(*tested)

    def model(batch: Batch) -> np.ndarray:
        # Where a late step has too few cases for a model, the one before it serves.
        columns, which = view(batch), batch.step.clip(max=len(fits) - 1)
        parts = [fits[each].logits(columns[which == each]) for each in np.unique(which)]
        return np.vstack(parts)[:, losses.argmin()]

    return model


def record_counts(records: Records, fold: int) -> Model:
    """Knows how much was recorded and when, and nothing of what."""
    clinical = ~records.of("Demographics")

    def view(batch: Batch) -> np.ndarray:
        now, ever = batch.mask[:, clinical], batch.counts[:, clinical]
        return np.log1p(np.c_[now.sum(1), ever.sum(1), (ever > 0).sum(1), batch.step])

    model = LogisticRegression().fit(*_rows(records, records.split(fold)[0], view).sample())
    return lambda batch: model.decision_function(view(batch))


def boosted_trees(records: Records, fold: int, seed: int) -> Model:
    """On the latest labs and demographics, how often all else was recorded, and the totals."""
    measured, clinical = records.of("Labs", "Demographics"), ~records.of("Demographics")

    def view(batch: Batch) -> np.ndarray:
        totals = (each[:, clinical].sum(1) for each in (batch.mask, batch.counts))
        each = np.where(measured, batch.carried, batch.counts)
        return np.column_stack([each, *totals, batch.step]).astype(np.float32)

    training, (held, labels) = (_rows(records, p, view).sample() for p in records.split(fold))
    model = HistGradientBoostingClassifier(
        learning_rate=0.05, max_iter=500, max_leaf_nodes=8, min_samples_leaf=100, max_bins=32,
        max_features=0.3, l2_regularization=10, early_stopping=True, n_iter_no_change=20,
        random_state=seed,
    ).fit(*training, X_val=held, y_val=labels)  # fmt: skip
    return lambda batch: model.decision_function(view(batch))


class _Lassos:
    """An L1 logistic model for each of `PENALTIES`."""

    def __init__(self, columns: np.ndarray, is_case: np.ndarray, imputer_rounds: int) -> None:
        self._fill: Callable[[np.ndarray], np.ndarray] = np.asarray
        if imputer_rounds:
            self._fill = IterativeImputer(
                DecisionTreeRegressor(random_state=0), max_iter=imputer_rounds,
                skip_complete=True, keep_empty_features=True,
            ).fit(columns).transform  # fmt: skip
        filled = self._fill(columns)
        # liblinear penalises the intercept too, unless its column is made large.
        options = {"l1_ratio": 1, "solver": "liblinear", "intercept_scaling": 10, "random_state": 0}
        fits = [LogisticRegression(C=1 / p, **options).fit(filled, is_case) for p in PENALTIES]
        self._weights = np.vstack([fit.coef_ for fit in fits]).T
        self._intercepts = np.concatenate([fit.intercept_ for fit in fits])

    def logits(self, columns: np.ndarray) -> np.ndarray:
        return self._fill(columns) @ self._weights + self._intercepts

    def losses(self, columns: np.ndarray, is_case: np.ndarray) -> np.ndarray | float:
        if not len(columns):
            return 0.0
        return np.logaddexp(0, self.logits(columns) * (1 - 2 * is_case)[:, None]).sum(0)


def _rows(records: Records, people: np.ndarray, view: View) -> Rows:
    blocks, person, step = zip(
        *((sparse.csr_array(view(b)), b.people[b.place], b.step) for b in records.batches(people)),
        strict=True,
    )
    whose, when = np.concatenate(person), np.concatenate(step)
    is_last = when == records.steps[whose] - 1
    return Rows(sparse.vstack(blocks, "csr"), records.is_case[whose], when, is_last)
