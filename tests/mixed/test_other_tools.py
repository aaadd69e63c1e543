"""The fitter against frozen results from R's nlme, and against statsmodels."""

import json

import numpy as np
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from adprog import mixed
from nlme_cases import CASES, FROZEN

NLME = json.loads(FROZEN.read_text())
# Where nlme stops short of the maximum, and by how much at least. docs/mixed-models.md says why.
SHORT = {"wavy, nlme's own start": 10}


@pytest.mark.parametrize("name", CASES)
def test_nlme(name, request):
    if CASES[name].cohort == "paquid":
        request.getfixturevalue("paquid")
    ours, theirs = CASES[name].ours(), NLME[name]
    if name in SHORT:
        assert ours.log_likelihood > theirs["log_likelihood"] + SHORT[name]
        return
    assert ours.log_likelihood == pytest.approx(theirs["log_likelihood"], abs=0.01)
    assert [ours.aic, ours.bic] == pytest.approx([theirs["aic"], theirs["bic"]], abs=0.02)
    assert_allclose(ours.summary()["estimate"], theirs["estimate"], rtol=1e-3)
    assert_allclose(ours.summary()["se"], theirs["se"], rtol=1e-3)


@pytest.mark.parametrize("reml", [False, True])
@pytest.mark.parametrize("slope", [False, True])
def test_statsmodels(cohort, slope, reml):
    data = cohort(slope=0.5)
    ours = mixed.fit("y ~ site + x", data, mean="quadratic", slope=slope, reml=reml)
    formula, effects = "y ~ years + I(years**2) + site + x", "~ years" if slope else "~ 1"
    model = smf.mixedlm(formula, data, groups="patient_id", re_formula=effects)
    theirs = model.fit(reml=reml, method="powell", ftol=1e-12)  # its BFGS can stall
    assert theirs.converged
    assert ours.log_likelihood == pytest.approx(theirs.llf, abs=1e-5)
    estimates = theirs.fe_params.rename({"I(years ** 2)": "years^2"})
    assert_allclose(ours.summary()["estimate"][estimates.index], estimates, rtol=1e-3)
    names = ["intercept", "intercept_slope", "intercept_slope", "slope"][: theirs.cov_re.size]
    assert_allclose(ours.variance_components[names], np.ravel(theirs.cov_re), rtol=2e-3)
    assert ours.variance_components["noise"] == pytest.approx(theirs.scale, rel=1e-3)
