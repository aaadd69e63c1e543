"""One outcome of one cohort, split into folds: what every fit and prediction starts from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from adprog.cohort.splits import split_roles
from adprog.forecast.features import Features, StaticsFrom
from adprog.forecast.grid import FORWARD, HALF_VISITS, SLOTS
from adprog.forecast.variants import Variant


@dataclass
class Experiment:
    grid: pd.DataFrame
    outcome: str
    spacing: float
    seed: int

    @cached_property
    def roles(self) -> np.ndarray:
        return split_roles(self.grid["person"].nunique(), self.seed)

    @cached_property
    def features(self) -> Features:
        noise = np.random.default_rng([self.seed, 1]).random(len(self.roles[0]))
        grid = self.grid.assign(noise=noise[self.grid["person"]])
        return Features(grid, self.outcome, self.spacing)

    def given(
        self,
        variant: Variant,
        fold: int,
        inputs: Sequence[int] = FORWARD,
        source: StaticsFrom = "carried",
    ) -> tuple[np.ndarray, np.ndarray]:
        """Everybody's static inputs and sequence, as ``variant`` is trained and tested on them.

        What a variant goes without is zero throughout. Its weights then have no effect, so this
        is the smaller model, in the shape of the full one.
        """
        statics = self.features.statics(inputs, self.roles[fold] == "train", source, variant.extra)
        statics.loc[:, statics.columns == variant.without] = 0.0
        sequence = self.features.sequence(inputs) * (variant.without != "scores")
        return statics.to_numpy(), sequence[:, inputs] if variant.packed else sequence

    def targets(self, variant: Variant) -> np.ndarray:
        """(people, slots) scaled scores that count in the loss, and NaN for the others."""
        counted = variant.inputs_in_loss | ~np.isin(range(SLOTS), FORWARD)
        if variant.attended_only:
            counted = counted & self.features.attended(FORWARD).all(1, keepdims=True)
        return np.where(counted, self.features.whole_scores / self.features.top, np.nan)

    def prediction_rows(
        self, fold: int, inputs: Sequence[int], people: np.ndarray, **forecasts: np.ndarray
    ) -> pd.DataFrame:
        """A row for each scored visit of ``people``, with the truth and two naive rivals.

        Each of ``forecasts`` is (people, half visits) in points, NaN where none was made.
        ``last_value`` is the latest input score, or the first for a visit before any. Somebody
        with no input score gets ``training_mean``, the training people's mean at that visit.
        """
        scores = self.features.scores
        trained_on = pd.DataFrame(scores[self.roles[fold] == "train"])
        training_mean = trained_on.mean().ffill().to_numpy()
        given = pd.DataFrame(np.where(np.isin(HALF_VISITS, inputs), scores[people], np.nan))
        carried = given.ffill(axis=1).bfill(axis=1).to_numpy()
        row, column = np.nonzero(~np.isnan(scores[people] + forecasts["mean"]))
        person = people[row]
        measures = {
            "visit": HALF_VISITS[column],
            "truth": scores[person, column],
            **{name: values[row, column] for name, values in forecasts.items()},
            "last_value": np.where(np.isnan(carried), training_mean, carried)[row, column],
            "training_mean": training_mean[column],
        }
        return pd.DataFrame(
            {
                "outcome": self.outcome,
                "fold": fold,
                "inputs": ";".join(map(str, inputs)),
                "person": person,
                "held_out": self.roles[fold, person] == "test",
                "inputs_attended": self.features.attended(inputs).sum(1)[person],
                **measures,
            }
        )
