import numpy as np
import pandas as pd
import pytest

from adprog.cohort.generator import simulate
from adprog.errors import InputError
from adprog.mixed.gelir import controls
from adprog.mixed.gelir.models import Analysis
from adprog.mixed.gelir.results import cross_validate, fit_all
from adprog.mixed.gelir.sample import complete_cases, fittable_outcomes, prepare


def one_person(**columns):
    years = range(len(next(iter(columns.values()))))
    return prepare(pd.DataFrame({"patient_id": "a", "years": years, "age": 70.0, **columns})[::-1])


def test_dxchange_has_adnis_codes():
    path = ["CN", "CN", "MCI", "MCI", "-", "Dementia", "Dementia", "MCI", "CN", "Dementia", "CN"]
    rows = one_person(diagnosis=pd.Series(path).replace("-", None))
    assert rows["dxchange"].fillna(0).tolist() == [1, 1, 4, 2, 0, 5, 3, 8, 7, 6, 9]
    assert set(rows["baseline_diagnosis"]) == {"CN"}
    assert "patient_id" not in rows


def test_a_test_missed_at_entry_is_not_taken_from_later():
    assert one_person(faq=[np.nan, 9])["entry_faq"].isna().all()


@pytest.mark.parametrize(
    ("years", "band"), [(10, "under 11"), (11, "11 to 15"), (15, "11 to 15"), (16, "over 15")]
)
def test_education_bands(years, band):
    assert one_person(education=[np.nan, years])["education_band"].tolist() == [band, band]


@pytest.fixture(scope="module")
def rows():
    return prepare(simulate(120))


@pytest.mark.parametrize(
    ("dropped", "outcomes"),
    [
        ([], "adas13 ventricles"),
        (["adas13"], "mmse ventricles"),
        (["adas13", "mmse", "ventricles"], "cdrsb"),
    ],
)
def test_a_score_stands_in_for_adas13(rows, dropped, outcomes):
    assert fittable_outcomes(rows.drop(columns=dropped)) == outcomes.split()


def test_too_few_people_are_refused(rows):
    with pytest.raises(InputError, match="need 50 people"):
        fittable_outcomes(rows.query("person < 49"))


def test_the_outcome_and_sparse_covariates_are_no_covariates(rows):
    sparse = rows.assign(faq=rows["faq"].where(rows["years"] == 0), apoe4=1)
    kept, usable = complete_cases(
        sparse, "mmse", ["sex", "faq", "apoe4", "mmse", "entry_mmse", "absent"]
    )
    assert (usable, len(kept)) == (["sex"], rows["mmse"].count())


def test_the_corrected_slope_is_change_within_people_and_the_published_one_is_not(rows):
    noise = np.random.default_rng(0).normal(0, 8, len(rows))
    planted = rows.assign(adas13=2 * rows["years"] - rows["entry_age"] + noise)
    slopes = {}
    for protocol in ("published", "corrected"):
        curves = fit_all(
            Analysis.of(
                planted[["person", "years", "age", "entry_age", "younger", "older", "adas13"]],
                "adas13",
                protocol,
            )
        )["curves"]
        slopes[protocol] = curves.query("model == 'linear' and quantity == 'rate'").iloc[0]
    assert slopes["corrected"]["lower"] < 2 < slopes["corrected"]["upper"]
    assert slopes["published"]["upper"] < 2


def test_a_forecast_knows_only_the_persons_earlier_visits(rows):
    analysis = Analysis.of(rows, "adas13", "corrected")
    theirs = analysis.rows.index[analysis.rows.groupby("person")["age"].transform("size") == 6][:6]
    changed = rows.assign(adas13=rows["adas13"].mask(rows.index == theirs[3], 80))
    before, after = (
        cross_validate(Analysis.of(each, "adas13", "corrected"), folds=2, seed=0)
        .query("model == 'linear, serial'")
        .set_index("visit")
        .loc[theirs]
        for each in (rows, changed)
    )
    assert before["population"].equals(after["population"])
    assert ((after["own_history"] - before["own_history"]).abs() > 0).tolist() == [0, 0, 0, 0, 1, 1]
    assert after["last_value"].equals(after["truth"].shift())


def test_linear_cohorts_lose_a_peak_that_resamples_keep(rows):
    noise = np.random.default_rng(0).normal(0, 1, len(rows))
    planted = rows.assign(adas13=10 * np.tanh((rows["age"] - 76) / 6) + noise)
    analysis = Analysis.of(planted, "adas13", "published")
    assert controls.resampled_peaks(analysis, 5, seed=0)["peak_age"].between(73, 79).all()
    assert controls.linear_cohorts(analysis, 10, seed=0)["pointwise"].mean() <= 0.5


def test_no_coefficient_describes_fewer_than_five_people(rows):
    lone = rows.loc[rows["baseline_diagnosis"] == "CN", "person"].iloc[0]
    others = (rows["baseline_diagnosis"] == "CN") & (rows["person"] != lone)
    thinned = rows.assign(education=rows["education"].mask(others), apoe4=1 * (rows["person"] < 2))
    kept, usable = complete_cases(thinned, "mmse", ["apoe4", "baseline_diagnosis", "education"])
    assert usable == ["baseline_diagnosis", "education"]
    assert "CN" not in {*kept["baseline_diagnosis"]}


def test_a_cohort_without_ages_is_told_so():
    with pytest.raises(InputError, match="with an age"):
        fittable_outcomes(prepare(simulate(120).drop(columns="age")))
