import json
from pathlib import Path

import pandas as pd

from adprog.forecast.grid import on_grid, trainable_outcomes
from job import job, snakemake

with job() as out:
    visits = pd.read_parquet(snakemake.input.visits)
    if snakemake.input.simulated:
        truth = pd.read_csv(f"{snakemake.input.simulated}/truth.csv", dtype={"patient_id": str})
        visits = visits.merge(truth, how="left", on=["patient_id", "nominal_years"])
    grid, flow = on_grid(visits, snakemake.params.spacing)
    grid.to_parquet(out["grid"])
    about = {
        "synthetic": bool(snakemake.input.simulated),
        "spacing": snakemake.params.spacing,
        "outcomes": trainable_outcomes(grid),
        "columns": [*grid.columns],
        "people_by_visit": grid["visit"].value_counts().sort_index().to_dict(),
        "notes": Path(snakemake.input.notes).read_text(encoding="utf-8").splitlines(),
        "flow": flow.to_dict("records"),
    }
    out["about"].write_text(json.dumps(about, indent=1))
