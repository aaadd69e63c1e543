"""What every model promises through the one interface."""

import json
import shutil
from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

from adprog import forecast, mixed
from adprog.cohort.generator import simulate
from adprog.errors import InputError, OutsideTraining

pytestmark = pytest.mark.filterwarnings("ignore::adprog.errors.OutsideTraining")
every_model = pytest.mark.parametrize("model", forecast.MODELS)
VISITS, NEW = simulate(80), simulate(12, seed=1)
TIMES = [-1, 0, 0.7, 3, 9]


@cache
def fitted(model):
    return forecast.fit(VISITS, model, "cdrsb", effort=0.1)


@every_model
def test_forecasts_are_ordered_legal_scores_whatever_is_missing(model):
    gaps = np.random.default_rng(0).random(NEW.shape) < 0.5
    sparse = NEW.mask(gaps).assign(patient_id=NEW["patient_id"], years=NEW["years"])
    for history in (
        sparse,
        NEW[["patient_id", "years", "mmse"]],
        NEW.groupby("patient_id").head(1),
    ):
        table = fitted(model).predict(history, TIMES)
        assert [*table] == ["patient_id", "years", "outcome", "median", "lower", "upper"]
        ends = table[["lower", "median", "upper"]].to_numpy()
        assert ends.shape == (12 * 5, 3)
        assert np.isin(ends, np.arange(37) / 2).all()
        assert (np.diff(ends) >= 0).all()


@every_model
def test_a_forecast_depends_on_neither_row_order_nor_other_patients(model):
    targets = NEW[["patient_id"]].drop_duplicates().merge(pd.Series(TIMES, name="years"), "cross")
    together = fitted(model).distribution(NEW, targets).latent
    some = targets.sample(7, random_state=0)
    history = NEW[NEW["patient_id"].isin(some["patient_id"])].sample(frac=1, random_state=0)
    assert_allclose(
        fitted(model).distribution(history, some).latent, together[some.index], 1e-3, 1e-3
    )


@every_model
def test_a_saved_model_forecasts_alike_and_holds_no_code(model, tmp_path):
    fitted("trees").save(tmp_path)
    fitted(model).save(tmp_path)
    assert_frame_equal(
        forecast.load(tmp_path).predict(NEW, TIMES), fitted(model).predict(NEW, TIMES)
    )
    kinds = {".json", ".safetensors", *[".txt"] * (model == "trees")}
    assert {file.suffix for file in tmp_path.iterdir()} == kinds
    json.loads((tmp_path / "model.json").read_text(), parse_constant=pytest.fail)


@every_model
def test_one_seed_gives_one_model_on_any_clock(model):
    """Sixteen is a power of two, so that the rescaled times are exact."""
    shuffled = VISITS.sample(frac=1, random_state=0)
    again = forecast.fit(shuffled.assign(years=shuffled["years"] / 16), model, "cdrsb", effort=0.1)
    quicker = again.distribution(NEW.assign(years=NEW["years"] / 16), np.divide(TIMES, 16))
    assert_array_equal(quicker.latent, fitted(model).distribution(NEW, TIMES).latent)


def test_last_value_carries_the_latest_score_or_else_the_first():
    history = pd.DataFrame({"patient_id": "a", "years": [1, 2, 4], "cdrsb": [3, 7.5, np.nan]})
    assert fitted("last_value").predict(history, [0, 1.9, 2, 9])["median"].tolist() == [
        3,
        3,
        7.5,
        7.5,
    ]


def test_the_mixed_rival_is_the_fitters_own_conditional_forecast():
    rival = forecast.fit(VISITS, "mixed", "adas13", covariates=[])
    link = rival.setup.columns[0]
    train, history = (
        each.assign(y=link.score(each["adas13"].to_numpy())) for each in (VISITS, NEW)
    )
    direct = mixed.fit("y ~ 1", train, mean="quadratic", serial=True, slope=True, reml=True)
    targets = NEW[["patient_id"]].drop_duplicates().assign(years=6.5)
    expected = link.value(direct.predict(targets, history)["mean"].to_numpy())
    assert_allclose(np.median(rival.distribution(NEW, targets).latent, 1), expected, atol=0.01)


def test_what_is_outside_the_training_data_is_named():
    history = pd.DataFrame(
        {
            "patient_id": ["usual", "young", "blank", "new", "late"],
            "years": [0, 0, 0, 0, 70],
            "age": [75, 30, 75, 75, 75],
            "cdrsb": [1, 1, None, 1, 1],
            "sex": ["Male", "Male", "Male", "X", "Male"],
        }
    )
    flags = fitted("last_value").outside(history, [3])
    words = {"age is": [1], "no cdrsb": [2], "sex has": [3], "has a visit": [4], "horizon": [4]}
    assert len(flags.columns) == len(words)
    for word, rows in words.items():
        assert np.flatnonzero(flags.filter(like=word)).tolist() == rows
    with pytest.warns(OutsideTraining, match="In 1 of 2 forecasts, the time is outside"):
        fitted("last_value").predict(history[:1], [3, -1])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model": "gnvoa"}, "no model gnvoa"),
        ({"outcome": "moca"}, "no column moca"),
        ({"outcome": "sex"}, "sex must be a column of numbers"),
        ({"outcome": "years"}, "years cannot be"),
        ({"visits": VISITS.assign(mmse=30)}, "same value at every visit"),
        ({"visits": VISITS.assign(mmse=VISITS["mmse"] + 1)}, "outside its range"),
        ({"visits": VISITS.assign(years=VISITS["years"].shift())}, "needs a patient_id and years"),
        ({"visits": VISITS.assign(bmi=VISITS["bmi"].fillna(np.inf))}, "bmi has an infinite"),
        ({"visits": VISITS.groupby("patient_id").head(1)}, "15 people with mmse at two times"),
        ({"covariates": ["patient_id"]}, "patient_id cannot be"),
        ({"effort": 0}, "effort"),
        ({"device": "cuda:99"}, "finds none"),
    ],
)
def test_a_fit_that_cannot_be_made_says_why(changes, message):
    with pytest.raises(InputError, match=message):
        forecast.fit(**{"visits": VISITS} | changes)


def test_a_forecast_that_cannot_be_made_says_why():
    model, stranger = fitted("last_value"), pd.DataFrame({"patient_id": ["1", "x"], "years": 2})
    with pytest.raises(InputError, match=r"1 of 2 targets name a patient .* target 2"):
        model.predict(NEW, stranger)
    with pytest.raises(InputError, match="level must lie"):
        model.predict(NEW, [2], level=95)
    with pytest.raises(InputError, match="cdrsb must be 0 to 18"):
        model.predict(NEW.assign(cdrsb=25), [2])
    with pytest.raises(InputError, match="none of cdrsb"):
        model.predict(NEW[["patient_id", "years"]], [2])


def test_a_limit_that_was_only_read_from_the_data_refuses_nobody():
    with pytest.warns(UserWarning, match="under 50 people"):
        model = forecast.fit(
            simulate(30).eval("y = cdrsb > 1"), "last_value", "y", covariates="age"
        )
    with pytest.warns(OutsideTraining, match="y is outside its training range, 0 to 1"):
        model.predict(NEW.assign(y=2), [2])


def test_a_damaged_or_newer_model_is_refused_and_other_files_are_safe(tmp_path):
    fitted("trees").save(saved := tmp_path / "model")
    cut, newer = (shutil.copytree(saved, tmp_path / name) for name in ("cut", "newer"))
    (cut / "trees_0.5.txt").write_text("tree\n")
    (newer / "model.json").write_text('{"adprog_model_format": 2}')
    for folder, message in {
        cut: "changed since",
        newer: "format is 2",
        tmp_path: "not a saved",
    }.items():
        with pytest.raises(InputError, match=message):
            forecast.load(folder)
    for folder in (tmp_path, newer):
        with pytest.raises(InputError, match="holds other files"):
            fitted("mixed").save(folder)
