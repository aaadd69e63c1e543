import pandas as pd

from adprog.mixed.gelir.models import COVARIATES
from adprog.mixed.gelir.sample import (
    OUTCOMES,
    STAND_INS,
    complete_cases,
    fittable_outcomes,
    prepare,
)
from adprog.report.style import NAMES
from cohort_job import load_visits, write_about
from job import job

with job() as out:
    rows = prepare(load_visits())
    outcomes = fittable_outcomes(rows)
    rows.to_parquet(out["sample"])
    steps = {
        "Read": rows,
        "With an age and an outcome": rows.dropna(subset="age").dropna(subset=outcomes, how="all"),
    }
    flow = pd.DataFrame(
        [(step, each["person"].nunique(), len(each)) for step, each in steps.items()],
        columns=["step", "people", "visits"],
    )
    wanted = [*COVARIATES["published"], "icv"]
    covariates = {name for each in outcomes for name in complete_cases(rows, each, wanted)[1]}
    stand_in = outcomes[0] if outcomes[0] in STAND_INS else None
    about: dict[str, object] = {
        "paper_outcomes": OUTCOMES,
        "outcomes": outcomes,
        "stand_in": stand_in,
        "columns": sorted({*outcomes, *covariates}),
        "caveats": [f"{NAMES[stand_in]} stands in for ADAS13."] if stand_in else [],
    }
    write_about(out["about"], flow, about)
