"""The grid, the folds and the model's inputs, on people small enough to work out by hand."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from adprog.cohort.splits import split_roles
from adprog.errors import InputError
from adprog.forecast.experiment import Experiment
from adprog.forecast.features import Features
from adprog.forecast.grid import HALF_VISITS, on_grid, trainable_outcomes


def cohort(spacing=1, **people):
    """Fifty regular people, and ``people`` given as {years: mmse}."""
    regular = {f"z{k}": {0: 30, spacing: 29, 2 * spacing: 28} for k in range(50)}
    rows = [(name, *row) for name, seen in (people | regular).items() for row in seen.items()]
    return pd.DataFrame(rows, columns=["patient_id", "years", "mmse"])


@pytest.mark.parametrize(
    ("seen", "kept"),
    [
        ({0: 1, 1.2: 2, 2.4: 3}, {0: 1, 1: 2, 2.5: 3}),
        ({-0.1: 9, 0: 1, 0.9: 9, 1.05: 2, 10.2: 3, 10.3: 9}, {0: 1, 1: 2, 10: 3}),
        ({0: 1, 0.5: 2, 1: 3}, {0: 1, 0.5: 2, 1: 3}),
        ({0: 1, 1: 2}, None),
        ({0: 1, 1: 2, 11: 3}, None),
        ({0: 1, 2: 2, 3: 3}, None),
        ({0: 1, 1: np.nan, 2: 2, 3: 3}, None),
        ({1: 1, 2: 2, 3: 3}, None),
    ],
)
def test_eligibility_and_placement(seen, kept):
    grid, flow = on_grid(cohort(a=seen), spacing=1)
    assert flow["people"].iloc[[0, -1]].tolist() == [51, 51 if kept else 50]
    assert "patient_id" not in grid
    if kept:
        assert grid.query("person == 0").set_index("visit")["mmse"].to_dict() == kept


def test_a_late_visit_keeps_its_scheduled_time():
    visits = cohort(a={0: 1, 1.4: 2, 2: 3})
    visits.loc[1, "nominal_years"] = 1
    assert on_grid(visits, 1)[0].query("person == 0")["visit"].tolist() == [0, 1, 2]


def test_a_wrong_spacing_is_named_with_a_better_one():
    assert on_grid(cohort(2.5), spacing=2.5)[0]["visit"].unique().tolist() == [0, 1, 2]
    with pytest.raises(InputError, match=r"spacing=1 .* median gap .* 2\.5 years"):
        on_grid(cohort(2.5), spacing=1)


def test_a_score_must_be_there_and_common():
    with pytest.raises(InputError, match="cdrsb or mmse"):
        on_grid(cohort().rename(columns={"mmse": "faq"}), 1)
    visits = cohort()
    visits.loc[:30, "cdrsb"] = 1.0
    assert trainable_outcomes(on_grid(visits, 1)[0]) == ["mmse"]


def test_folds_test_everybody_once_and_split_70_10_20():
    roles = split_roles(1727, seed=0)
    assert ((roles == "test").sum(0) == 1).all()
    assert (roles == "train").sum(1).tolist() == [1208] * 5
    assert (roles == "test").sum(1).mean() == 345.4
    assert (roles != split_roles(1727, seed=1)).any()


@pytest.fixture
def features():
    rows = [
        (0, 0, 70, 20, "CN", 30, 0),
        (0, 2, 72, 25, "MCI", 24, 9),
        (1, 0, 80, 40, "MCI", 27, 3),
        (1, 7, 87, np.nan, "Dementia", 15, 18),
        (2, 0, 100, 80, "CN", 30, 0),
    ]
    columns = ["person", "visit", "age", "bmi", "diagnosis", "mmse", "cdrsb"]
    return Features(pd.DataFrame(rows, columns=columns), "mmse", spacing=1)


TRAINING = np.array([True, True, False])


def test_statics_are_scaled_by_training_people(features):
    statics = features.statics((0, 1), TRAINING)
    assert [*statics] == ["age", "bmi", "diagnosis", "diagnosis", "diagnosis", "cdrsb"]
    assert_allclose(statics.iloc[1:], [[1, 1, 0, 1, 0, 3 / 18], [100 / 80, 2, 1, 0, 0, 0]])


def test_published_statics_are_carried_forward_from_the_visits_being_predicted(features):
    expected = [[76 / 80, 25 / 40, 0, 1, 0, 9 / 18], [86 / 80, 1, 0, 1, 0, 3 / 18]]
    assert_allclose(features.statics((6, 7), TRAINING, "carried").iloc[:2], expected)


def test_corrected_statics_come_from_an_input_visit_or_the_training_mean(features):
    expected = [[76 / 80, 30 / 40, 0.5, 0.5, 0, 1.5 / 18], [87 / 80, 30 / 40, 0, 0, 1, 1]]
    assert_allclose(features.statics((6, 7), TRAINING, "attended").iloc[:2], expected)


def test_the_sequence_holds_the_inputs_alone(features):
    assert_allclose(features.sequence((2, 7))[:2], [np.eye(8)[2] * 0.8, np.eye(8)[7] * 0.5])


@pytest.mark.parametrize("outcome", ["cdrsb", "mmse"])
def test_an_adni_cohort_has_fourteen_static_inputs(grid, outcome):
    assert Features(grid, outcome, 1).statics((0, 1), np.ones(200, bool)).shape == (200, 14)


def test_a_cohort_may_have_no_covariates():
    features = Features(on_grid(cohort(), 1)[0], "mmse", 1)
    assert features.statics((0, 1), np.ones(50, bool)).shape == (50, 0)


@pytest.mark.parametrize(
    ("inputs", "last_values"),
    [((0, 1), [20, 18, 18, 18]), ((1, 5), [18, 18, 18, 10]), ((5, 7), [10, 10, 10, 10])],
)
def test_the_last_value_uses_input_visits_alone(inputs, last_values):
    experiment = Experiment(on_grid(cohort(a={0: 20, 1: 18, 3: 15, 5: 10}), 1)[0], "mmse", 1, 0)
    nothing = np.zeros((1, len(HALF_VISITS)))
    rows = experiment.prediction_rows(0, inputs, np.array([0]), mean=nothing)
    assert rows["truth"].tolist() == [20, 18, 15, 10]
    assert rows["last_value"].tolist() == last_values
