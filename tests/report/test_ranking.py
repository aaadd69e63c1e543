"""Against scikit-learn, with ties and bootstrap weights."""

import numpy as np
import pytest
from sklearn import metrics

from adprog.report.ranking import Ranking


@pytest.mark.parametrize("seed", range(10))
def test_each_metric(seed):
    rng = np.random.default_rng(seed)
    is_case = rng.random(300) < 0.2
    risks, weights = rng.normal(is_case).round(seed % 3), rng.poisson(1, (300, 4)).astype(float)
    ours = Ranking(risks, is_case, weights)
    for column, each in enumerate(weights.T.astype(int)):
        truth, scores = is_case.repeat(each), risks.repeat(each)
        false, true, cuts = metrics.roc_curve(truth, scores, drop_intermediate=False)
        expected = {
            ours.auroc: metrics.roc_auc_score(truth, scores),
            ours.average_precision: metrics.average_precision_score(truth, scores),
            ours.f_score: metrics.f1_score(truth, scores >= cuts[(true * (1 - false)).argmax()]),
            ours.flag_rate: np.interp(0.6 - 1e-12, true, (scores >= cuts[:, None]).mean(1)),
        }
        for metric, value in expected.items():
            assert metric()[column] == pytest.approx(value), metric.__name__
