"""The synthetic cohort against the published tables and against what was planted in it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from adprog.cohort.adni_export import write_adni
from adprog.cohort.generator import TRUTH, load_parameters, simulate
from adprog.errors import InputError

PUBLISHED = Path(__file__).parents[2] / "replication" / "published"
SEEDS = range(5)
WHOLE_YEARS = list(range(8))
COVARIATES = ["age", "apoe4", "bmi", "education", "sex", "hypertension"]
FIRST_YEAR = [0, 1]


def published(variable, column="value", level=None):
    tables = pd.concat(pd.read_csv(PUBLISHED / f"gnova_table{number}.csv") for number in (1, 2))
    rows = tables[(tables.variable == variable) & ((tables.level == level) | (level is None))]
    return rows.set_index("time_years")[column].sort_index()


def at(visits, year):
    return visits[visits.nominal_years == year].set_index("patient_id")


def change(visits, column, years=1):
    return (at(visits, years)[column] - at(visits, 0)[column]).dropna()


@pytest.fixture(scope="module")
def visits():
    """Five cohorts of the paper's size, pooled."""
    cohorts = [simulate(seed=seed).assign(seed=seed) for seed in SEEDS]
    pooled = pd.concat(cohorts, ignore_index=True)
    return pooled.assign(patient_id=pooled.seed.astype(str) + "/" + pooled.patient_id)


@pytest.fixture(scope="module")
def baseline(visits):
    return at(visits, 0)


def test_visit_counts_match_tables_1_and_2(visits):
    target = published("n_patients")
    ours = visits.nominal_years.value_counts()[target.index] / len(SEEDS)
    assert len(target) == 20
    assert ((ours - target).abs() <= np.maximum(0.1 * target, 10)).all()


@pytest.mark.parametrize(("score", "tolerance"), [("cdrsb", 0.3), ("mmse", 0.5)])
def test_scores_match_table_1(visits, score, tolerance):
    by_seed = visits.groupby(["nominal_years", "seed"])[score].agg(["mean", "std"])
    ours = by_seed.groupby("nominal_years").mean().loc[WHOLE_YEARS]
    np.testing.assert_allclose(ours["mean"], published(score).loc[WHOLE_YEARS], atol=tolerance)
    np.testing.assert_allclose(ours["std"], published(score, "sd").loc[WHOLE_YEARS], rtol=0.2)


@pytest.mark.parametrize(("diagnosis", "level"), [("CN", "cn"), ("MCI", "mci"), ("Dementia", "ad")])
def test_diagnosis_shares_match_tables_1_and_2(visits, diagnosis, level):
    years = [*WHOLE_YEARS, 1.5]
    ours = pd.crosstab(visits.nominal_years, visits.diagnosis, normalize="index")[diagnosis]
    target = published("diagnosis", level=level) / published("n_patients")
    np.testing.assert_allclose(ours.loc[years], target.loc[years], atol=0.05)


def test_covariates_match_table_1(baseline):
    for name in ("age", "bmi", "education"):
        assert baseline[name].mean() == pytest.approx(published(name).loc[0], abs=0.25)
        assert baseline[name].std() == pytest.approx(published(name, "sd").loc[0], rel=0.05)
    for ours, variable, level in [
        (baseline.sex == "Male", "gender", "male"),
        (baseline.hypertension == 1, "hypertension", "yes"),
        (baseline.apoe4 == 1, "apoe4", "heterozygous"),
        (baseline.apoe4 == 2, "apoe4", "homozygous"),
    ]:
        assert ours.mean() == pytest.approx(
            published(variable, level=level).loc[0] / 1727, abs=0.02
        )


@pytest.mark.parametrize(
    "row",
    list(pd.read_csv(PUBLISHED / "adni_baseline.csv").itertuples()),
    ids=lambda row: f"{row.variable}-{row.diagnosis}",
)
def test_baseline_is_near_adni(baseline, row):
    chosen = (baseline.diagnosis == row.diagnosis) | (baseline.baseline_diagnosis == row.diagnosis)
    ours = baseline.loc[chosen | (row.diagnosis == "All"), row.variable]
    # ADNI-GO only stands in for EMCI. The 0.05 allows for figures published to one decimal.
    tolerance = (0.35 if row.diagnosis == "EMCI" else 0.15) * row.sd + 0.05
    assert ours.mean() == pytest.approx(row.mean, abs=tolerance)
    assert ours.std() == pytest.approx(row.sd, abs=0.25 * row.sd + 0.05)


def test_first_year_changes_are_near_adni(visits, baseline):
    adas13 = change(visits, "adas13").groupby(baseline.diagnosis).mean()
    np.testing.assert_allclose(adas13[["CN", "MCI", "Dementia"]], [0.15, 1.5, 5.1], atol=0.4)
    assert 1.43 < change(visits, "cdrsb").groupby(baseline.diagnosis).mean()["Dementia"] < 1.91
    growth = change(visits, "ventricles").groupby(baseline.baseline_diagnosis).mean()
    np.testing.assert_allclose(
        growth[["CN", "SMC", "EMCI", "LMCI", "AD"]], [1400, 1300, 1700, 3000, 4500], rtol=0.15
    )


def test_mci_converts_and_sometimes_reverts(visits, baseline):
    later = at(visits, 1).diagnosis
    late_mci = later[baseline.baseline_diagnosis == "LMCI"]
    assert (late_mci == "Dementia").mean() == pytest.approx(0.165, abs=0.03)
    assert 0.015 < (later[baseline.diagnosis == "MCI"] == "CN").mean() < 0.035


def test_noise_is_near_the_test_retest_figures(visits, baseline):
    mci = baseline[baseline.diagnosis == "MCI"]
    reliability = 1 - (mci.cdrsb - mci.true_cdrsb).var() / mci.cdrsb.var()
    assert reliability == pytest.approx(0.83, abs=0.1)
    mmse = (visits.mmse - visits.true_mmse).groupby(visits.diagnosis).std()
    assert mmse["CN"] == pytest.approx(1.0, rel=0.15)
    assert 1.5 * mmse["CN"] < mmse["Dementia"] < 2.8


def test_adas13_varies_between_people_as_in_adni():
    cohort = simulate(900).dropna(subset="adas13")
    formula = "adas13 ~ years * baseline_diagnosis"
    fit = smf.mixedlm(formula, cohort, groups="patient_id", re_formula="~years").fit()
    sds = np.sqrt(np.diag(fit.cov_re))
    np.testing.assert_allclose([fit.scale**0.5, *sds], [3.37, 5.60, 2.13], rtol=0.15)
    assert fit.cov_re.iloc[0, 1] / sds.prod() == pytest.approx(0.53, abs=0.12)


def test_men_have_larger_heads_and_ventricles(baseline):
    excess = baseline.groupby("sex")[["ventricles", "icv"]].mean().diff().loc["Male"]
    assert 10_000 < excess.ventricles < 14_000
    assert excess.icv == pytest.approx(180_000, rel=0.1)


@pytest.mark.parametrize(
    ("score", "grid"),
    [
        ("cdrsb", np.setdiff1d(np.arange(37) / 2, [16.5, 17.5])),
        ("mmse", np.arange(31)),
        ("adas13", np.arange(256) / 3),
        ("faq", np.arange(31)),
        ("ravlt_immediate", np.arange(76)),
        ("ravlt_learning", np.arange(-15, 16)),
    ],
)
def test_scores_lie_on_their_grids(visits, score, grid):
    values = set(visits[score].dropna())
    assert values <= set(grid)
    assert len(values) > len(grid) / 2


def test_everybody_is_eligible(visits):
    required = visits[visits.nominal_years.isin(FIRST_YEAR)].dropna(subset=["cdrsb", "mmse"])
    assert len(required) == 2 * 1727 * len(SEEDS)
    assert visits.groupby("patient_id").size().min() == 3


def test_visits_fall_on_whole_days_near_their_schedule(visits, baseline):
    days = visits.years * 365.25
    np.testing.assert_allclose(days, days.round(), atol=1e-9)
    assert (baseline.years == 0).all()
    assert 0.1 < (visits.years - visits.nominal_years).abs().max() < 0.25
    assert visits.groupby("patient_id").years.diff().min() > 0
    np.testing.assert_allclose(visits.age - visits.years, visits.patient_id.map(baseline.age))


def test_cells_are_missing_sporadically(visits):
    present = visits.notna().mean()
    assert present[["diagnosis", "bmi", "adas13"]].between(0.95, 0.999).all()
    assert (present[list(TRUTH)] == 1).all()
    assert present.ventricles / present.adas13 == pytest.approx(6421 / 8489, abs=0.02)
    scanned = visits.groupby("patient_id").ventricles.count() > 0
    assert scanned.mean() == pytest.approx(1499 / 1633, abs=0.02)


def test_courses_have_their_shapes():
    visits = simulate(3000, parameters={"severity": {"walk_sd": 0}})
    steps = visits.groupby("patient_id")[["severity", "years"]].diff()
    rates = (steps.severity / steps.years).groupby([visits.course, visits.patient_id])
    fastest, slowest = rates.max(), rates.min()
    assert fastest["stable"].quantile(0.99) < 0.05 < fastest["steady"].quantile(0.2)
    np.testing.assert_allclose(fastest["steady"], slowest["steady"])
    assert (fastest > 20 * slowest)["abrupt"].mean() > 0.3


def effects_on_pace(changes):
    """Regress the log of steady decliners' true rate on their covariates."""
    visits = simulate(12_000, parameters={"severity": {"walk_sd": 0}, **changes})
    people = at(visits, 0).assign(rate=change(visits, "severity") / change(visits, "years"))
    steady = people[people.course == "steady"].assign(sex=lambda x: (x.sex == "Male") * 1)
    fit = smf.ols(f"np.log(rate) ~ baseline_diagnosis + {' + '.join(COVARIATES)}", steady).fit()
    return fit.params[COVARIATES], fit.bse[COVARIATES]


def test_planted_effects_are_recovered():
    estimate, error = effects_on_pace({})
    planted = pd.Series(load_parameters()["progression_effects"])
    assert ((estimate - planted).abs() < 3.5 * error).all()
    assert set(estimate.index[estimate.abs() > 3.5 * error]) == {"age", "apoe4", "bmi"}


def test_effects_can_be_switched_off():
    estimate, error = effects_on_pace({"progression_effects": dict.fromkeys(COVARIATES, 0)})
    assert (estimate.abs() < 3.5 * error).all()


def test_education_raises_scores_at_the_same_severity(baseline):
    fit = smf.ols("mmse ~ severity + I(severity ** 2) + education", baseline).fit()
    assert fit.tvalues["education"] > 5


@pytest.mark.parametrize(
    ("changes", "selective"), [(None, True), ({"dropout": {"per_severity": 0}}, False)]
)
def test_dropout_depends_on_severity_unless_switched_off(changes, selective):
    visits = simulate(12_000, parameters=changes)
    late_mci = at(visits, 1).query("baseline_diagnosis == 'LMCI'")
    stays = late_mci.index.isin(at(visits, 5).index)
    z = np.corrcoef(stays, late_mci.severity)[0, 1] * np.sqrt(len(stays))
    assert z < -5 if selective else abs(z) < 3


def test_a_control_cohort_holds_the_same_people():
    parameters = load_parameters()
    parameters["dropout"]["per_severity"] = 0
    usual, control = simulate(300), simulate(300, parameters=parameters)
    assert len(usual) != len(control)
    pd.testing.assert_frame_equal(at(usual, 1), at(control, 1))


def test_the_seed_decides_the_cohort():
    pd.testing.assert_frame_equal(simulate(50, seed=3), simulate(50, seed=3))
    assert not simulate(50, seed=3).equals(simulate(50, seed=4))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"patients": 0}, "patients"),
        ({"seed": -1}, "seed"),
        ({"parameters": {"dropout": {"per_severty": 0}}}, "dropout.per_severty"),
        ({"parameters": {"progression_effects": 0}}, "progression_effects"),
    ],
)
def test_bad_settings_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        simulate(**arguments)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder, visits = tmp_path_factory.mktemp("adni"), simulate(200)
    write_adni(visits, folder, seed=0)
    return visits, {path.stem: pd.read_csv(path) for path in folder.iterdir()}


def test_adnimerge_follows_adni(exported):
    visits, tables = exported
    merge = tables["ADNIMERGE"]
    assert {"bl", "m06", "m12", "m18", "m120"} < set(merge.VISCODE)
    np.testing.assert_allclose(merge.AGE, merge.AGE.round(1))
    np.testing.assert_allclose(merge.AGE + merge.Years_bl, visits.age)
    elapsed = pd.to_datetime(merge.EXAMDATE) - pd.to_datetime(merge.EXAMDATE_bl)
    np.testing.assert_allclose(elapsed.dt.days / 365.25, visits.years)
    np.testing.assert_allclose(tables["truth"].severity, visits.severity)
    assert not set(TRUTH) & set(merge.columns)


def test_vitals_and_modhach_follow_adni(exported):
    visits, tables = exported
    vitals, history = tables["VITALS"], tables["MODHACH"]
    screening = vitals.VISCODE2 == "sc"
    assert (vitals.VSHEIGHT[~screening] == -4).all()
    assert set(vitals.VSWTUNIT) == {-1, 1, 2}
    assert set(vitals.VSHTUNIT) == {-4, 1, 2}
    metres = (vitals.VSHEIGHT * vitals.VSHTUNIT.map({1: 0.0254, 2: 0.01})).ffill()
    kilograms = vitals.VSWEIGHT * vitals.VSWTUNIT.map({1: 0.4536, 2: 1})
    np.testing.assert_allclose((kilograms / metres**2)[~screening], visits.bmi, rtol=0.004)
    assert set(history.VISCODE2) == {"sc"}
    np.testing.assert_array_equal(history.HMHYPERT, at(visits, 0).hypertension)
