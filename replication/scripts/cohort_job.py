"""What the scripts that take a paper's sample from the tidy visits share."""

import json
from pathlib import Path

import pandas as pd

from adprog.privacy import without_small_counts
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
    notes = Path(snakemake.input.notes).read_text(encoding="utf-8").splitlines()
    shared = {
        "synthetic": bool(snakemake.input.simulated),
        "source": "Synthetic ADNI-like data"
        if snakemake.input.simulated
        else "User-supplied cohort",
        # The totals are left to the flow, which hides what a subtraction would give away.
        "notes": [
            without_small_counts(note)
            for note in notes
            if not note.startswith(("Visits:", "ADNI4"))
        ],
        "flow": flow.to_dict("records"),
    }
    path.write_text(json.dumps(shared | about, indent=1))
