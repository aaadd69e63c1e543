"""What `adprog.report.workbook.Workbook` knows of the health records."""

import json

import pandas as pd

from adprog.privacy import without_small_counts
from job import job, snakemake


def read(name: str) -> list[pd.DataFrame]:
    """As published, then corrected."""
    return [pd.read_parquet(f"{folder}/{name}.parquet") for folder in snakemake.input.extracts]


with job() as out:
    simulated, features = snakemake.input.simulated, read("features")[0]
    about = {
        "synthetic": bool(simulated),
        "source": f"{'Synthetic' if simulated else 'User-supplied'} health records",
        "flow": [{"people": len(read("people")[0])}],
        "paper_outcomes": ["dementia"],
        "outcomes": ["dementia"],
        "columns": ["dementia", *features["modality"].unique(), *{"CCS 653"} & {*features["key"]}],
        "caveats": [*map(without_small_counts, pd.concat(read("notes"))["note"].unique())],
    }
    out["about"].write_text(json.dumps(about, indent=1))
    if simulated:
        pd.read_csv(f"{simulated}/truth.csv").to_parquet(out["truth"])
