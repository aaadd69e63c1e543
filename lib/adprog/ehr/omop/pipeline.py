"""From an OMOP export to the folder that `adprog.ehr.records.Records` loads."""

from pathlib import Path

import pandas as pd

from adprog.ehr.omop.cohort import Design, select_cohort
from adprog.ehr.omop.database import open_omop
from adprog.ehr.omop.features import extract


def prepare(omop: str | Path, design: Design, out: Path, threads: int | None = None) -> None:
    """Writes records, the tables of `Extract`, the flow of people and the notes, as Parquet."""
    out.mkdir(parents=True, exist_ok=True)
    with open_omop(omop, threads) as db:
        cohort = select_cohort(db, design)
        tables = vars(extract(db, cohort, design, out / "records.parquet"))
    notes = pd.DataFrame({"note": db.notes}, dtype=str)
    for name, table in (tables | {"flow": cohort.flow, "notes": notes}).items():
        table.to_parquet(out / f"{name}.parquet")
