"""The groups that forecasts are reported by, and what the notebooks say of the data."""

import json
from pathlib import Path

import pandas as pd

from adprog.cohort.splits import FOLDS
from job import job, snakemake

with job() as out:
    first = pd.read_parquet(snakemake.input.grid).groupby("person").first()
    first.filter(["diagnosis", "sex", "apoe4"]).to_parquet(out["people"])
    about, folds = json.loads(Path(snakemake.input.about).read_text()), snakemake.params.folds
    about["caveats"].append(f"Only {folds} of the {FOLDS} folds were run." * (folds < FOLDS))
    about["limit_patients"] = snakemake.params.limit_patients
    out["about"].write_text(json.dumps(about, indent=1))
