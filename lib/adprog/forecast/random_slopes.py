"""A rival from the textbook: a line for each person, given their input visits."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from adprog import mixed
from adprog.forecast.experiment import Experiment
from adprog.forecast.grid import BACKWARD, FORWARD, HALF_VISITS, SLOTS


def predict_random_slopes(experiment: Experiment, fold: int) -> Iterator[pd.DataFrame]:
    """Stored rows for held-out people, forward and backward, from GNOVA's training visits.

    A fit that does not converge gives no rows, and the notebook counts the folds that are left.
    """
    scores = pd.DataFrame(experiment.features.scores, columns=HALF_VISITS)
    visits = scores.stack().rename_axis(["patient_id", "years"]).reset_index(name="score")
    roles = experiment.roles[fold]
    role = roles[visits["patient_id"]]
    training = visits[(role == "train") & visits["years"].isin(range(SLOTS))]
    try:
        fitted = mixed.fit("score ~ 1", training.dropna(), slope=True, reml=True)
    except mixed.ConvergenceError:
        return

    tested, people = visits[role == "test"], np.flatnonzero(roles == "test")
    for inputs in (FORWARD, BACKWARD):
        forecasts = fitted.predict(tested, tested[tested["years"].isin(inputs)].dropna())
        mean, sd = forecasts[["mean", "sd"]].to_numpy().T.reshape(2, len(people), -1)
        rows = experiment.prediction_rows(fold, inputs, people, mean=mean, sd=sd)
        yield rows.assign(variant="random_slopes", repeat=0, statics="none")
