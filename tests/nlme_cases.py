"""The fits that are compared with R's nlme. Run this file to freeze nlme's results anew.

That needs Rscript with nlme and jsonlite, and ADPROG_OUTSIDE_DATA for PAQUID.
"""

import json
import os
import subprocess
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from adprog import mixed
from adprog.cohort import read_visits
from adprog.cohort.generator import simulate
from adprog.mixed.design import place_knots
from adprog.mixed.gelir.models import KNOTS, MODELS, Analysis
from adprog.mixed.gelir.sample import prepare

HERE = Path(__file__).parent
FROZEN = HERE / "mixed/nlme/results.json"


@cache
def table(cohort, outcome, time):
    """The paper's rows and covariates. Categories are coded here, so that R codes them alike."""
    if cohort == "paquid":
        file = Path(os.environ["ADPROG_OUTSIDE_DATA"]) / "paquid.csv"
        visits = read_visits(file, HERE.parent / "replication/columns/paquid.yaml").visits
    else:
        visits = simulate(1633)
    if cohort == "wavy":
        visits[outcome] += 1.5 * np.sin(visits["age"] / 2)
    analysis = Analysis.of(prepare(visits), outcome, "published")
    rows = analysis.rows
    coded = pd.get_dummies(rows[analysis.terms], drop_first=True, dtype=float)
    coded = coded.loc[:, coded.any()].rename(columns=lambda name: name.replace(" ", "_"))
    return coded.assign(person=rows["person"], time=rows[time], **{outcome: rows[outcome]})


@dataclass(frozen=True)
class Case:
    cohort: str
    outcome: str
    mean: str
    serial: bool = False
    patient_spline: bool = False
    slope: bool = False
    reml: bool = False
    time: str = "age"
    start_at_one: bool = False  # nlme's ratio of the spline's variance to the error's

    @property
    def rows(self):
        return table(self.cohort, self.outcome, self.time)

    @property
    def terms(self):
        return [*self.rows.columns[:-3]]

    @property
    def formula(self):
        return f"{self.outcome} ~ {' + '.join(self.terms)}"

    def ours(self):
        options = ("mean", "serial", "patient_spline", "slope", "reml")
        chosen = {name: getattr(self, name) for name in options}
        return mixed.fit(self.formula, self.rows, group="person", time="time", **chosen)

    def nlme(self):
        knots = place_knots(self.rows["time"].to_numpy(), KNOTS).tolist()
        with TemporaryDirectory() as folder:
            files = Path(folder, "visits.csv"), Path(folder, "case.json")
            self.rows.to_csv(files[0], index=False)
            files[1].write_text(json.dumps(asdict(self) | {"terms": self.terms, "knots": knots}))
            printed = subprocess.check_output(["Rscript", FROZEN.with_name("fit.R"), *files])
        return json.loads(printed)


COHORTS = [("synthetic", "adas13"), ("synthetic", "ventricles"), ("paquid", "mmse")]
CASES = {
    f"{cohort} {outcome}: {model}": Case(cohort, outcome, **options)
    for cohort, outcome in COHORTS
    for model, options in MODELS.items()
}
WAVY = Case("wavy", "adas13", "spline", serial=True, start_at_one=True)
CASES |= {
    "wavy": WAVY,
    "wavy, REML": replace(WAVY, reml=True),
    "wavy, nlme's own start": replace(WAVY, start_at_one=False),
    "slopes": Case("synthetic", "adas13", "quadratic", serial=True, slope=True, time="years"),
    "paquid slopes, REML": Case("paquid", "mmse", "linear", slope=True, reml=True, time="years"),
}

if __name__ == "__main__":
    lines = []
    for name, case in CASES.items():
        result = case.nlme()
        print(f"{name}: {result.pop('seconds'):.1f} s", flush=True)
        lines.append(f"{json.dumps(name)}: {json.dumps(result)}")
    FROZEN.write_text("{\n" + ",\n".join(lines) + "\n}\n")
