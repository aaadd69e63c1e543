"""What the scripts that take a paper's sample from the tidy visits share."""

import json
from pathlib import Path

import pandas as pd

from job import snakemake


def load_visits() -> pd.DataFrame:
    """With the generator's truth beside them, if they are simulated."""
    visits = pd.read_parquet(snakemake.input.visits)
    if not snakemake.input.simulated:
        return visits
    truth = pd.read_csv(f"{snakemake.input.simulated}/truth.csv", dtype={"patient_id": str})
    return visits.merge(truth, how="left", on=["patient_id", "nominal_years"])


def write_about(path: Path, flow: pd.DataFrame, about: dict[str, object]) -> None:
    """What `adprog.report.workbook.Workbook` knows of a paper's data."""
    shared = {
        "synthetic": bool(snakemake.input.simulated),
        "source": "Synthetic ADNI-like data"
        if snakemake.input.simulated
        else "User-supplied cohort",
        "notes": Path(snakemake.input.notes).read_text(encoding="utf-8").splitlines(),
        "flow": flow.to_dict("records"),
    }
    path.write_text(json.dumps(shared | about, indent=1))
