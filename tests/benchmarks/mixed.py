"""Seconds for one fit of each of the paper's nine models, from a table and a formula."""

import shutil
import warnings
from dataclasses import replace

import statsmodels.formula.api as smf

from adprog.mixed.design import DEGREES
from adprog.mixed.gelir.models import MODELS
from benchmarks.timing import Timed, side_by_side
from nlme_cases import WAVY, Case

CASES = {
    name.replace(",", "").replace(" ", "_"): Case("synthetic", "adas13", **options)
    for name, options in MODELS.items()
}
# On the plain cohort the spline has no variance. Here it has, and nlme is started near it.
CASES["spline_serial_wavy"] = WAVY
CASES["slopes"] = replace(CASES["linear"], slope=True, time="years")


def rows():
    if not shutil.which("Rscript"):
        warnings.warn("Without Rscript, nlme is left out of the benchmarks.", stacklevel=1)
    for name, case in CASES.items():
        case.ours()  # builds the table, which is not timed
        seconds = side_by_side(**contenders(case))
        for peer in sorted(seconds.keys() - {"ours"}):
            yield f"mixed_{name}", peer, seconds["ours"], seconds[peer]


def contenders(case):
    found = {"ours": lambda: len([case.ours()])}
    if shutil.which("Rscript"):
        found["nlme"] = lambda: Timed(case.nlme()["seconds"])
    if case.mean != "spline" and not case.serial:
        found["statsmodels"] = lambda: len([statsmodels(case)])
    return found


def statsmodels(case):
    powers = [f"I(time**{power + 1})" for power in range(DEGREES[case.mean])]
    formula, effects = " + ".join([case.formula, *powers]), "~ time" if case.slope else "~ 1"
    return smf.mixedlm(formula, case.rows, groups="person", re_formula=effects).fit(reml=False)
