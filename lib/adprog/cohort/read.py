"""Read any supported cohort."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from adprog.cohort.files import adni_files
from adprog.cohort.schema import COLUMNS

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Cohort:
    """Tidy visits, and notes on what was read and dropped, free of patient ids and dates."""

    visits: pd.DataFrame
    notes: list[str]


def read_visits(
    path: str | Path, columns: str | Path | None = None, extra: Sequence[str] = ()
) -> Cohort:
    """Read an ADNI download, a tidy CSV, or any long CSV with the YAML mapping `columns`.

    Visits are sorted by `patient_id` (as text) and `years`. Empty columns are left out.
    `extra` names further columns of the table to keep, if it has them.
    Whatever is ambiguous or impossible raises `InputError`.
    """
    # Imported late, so that a workflow can list a cohort's files without loading pandas.
    from adprog.cohort import adni, mapping

    notes: list[str] = []
    extra = [name for name in dict.fromkeys(extra) if name not in COLUMNS]
    if columns is not None:
        visits = mapping.read_mapped(Path(path), Path(columns), extra, notes)
    elif files := adni_files(Path(path)):
        visits = adni.read_adni(files, extra, notes)
    else:
        visits = mapping.read_tidy(Path(path), extra, notes)

    present = [name for name in (*COLUMNS, *extra) if name in visits and visits[name].notna().any()]
    notes.append(f"Visits: {len(visits):,}. People: {visits['patient_id'].nunique():,}.")
    if absent := [name for name in COLUMNS if name not in present]:
        notes.append(f"No values for: {', '.join(absent)}.")
    return Cohort(visits[present].reset_index(drop=True), notes)
