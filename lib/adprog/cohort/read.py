"""Read any supported cohort."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from adprog.cohort.files import LAYOUTS, find_tables
from adprog.cohort.schema import COLUMNS

if TYPE_CHECKING:
    import pandas as pd

# A single file is known by its header, whatever its name.
SIGNATURES = {
    None: ("patient_id", "years"),
    "adnimerge": ("RID", "VISCODE", "Years_bl"),
    "nacc": ("NACCID",),
    "oasis3": ("OASISID", "days_to_visit"),
}


@dataclass(frozen=True)
class Cohort:
    """Tidy visits, and notes on what was read and dropped, free of patient ids and dates."""

    visits: pd.DataFrame
    notes: list[str]


def read_visits(
    path: str | Path, columns: str | Path | None = None, extra: Sequence[str] = ()
) -> Cohort:
    """Read ADNI, NACC or OASIS-3 files, tidy visits, or a table with the YAML mapping `columns`.

    Visits are sorted by `patient_id` (as text) and `years`. Empty columns are left out.
    `extra` names further columns of the table to keep, if it has them.
    Whatever is ambiguous or impossible raises `InputError`.
    """
    # Imported late, so that a workflow can list a cohort's files without loading pandas.
    from adprog.cohort import adni_merge, adni_tables, long_tables

    notes: list[str] = []
    path, extra = Path(path), [name for name in dict.fromkeys(extra) if name not in COLUMNS]
    if columns is not None:
        visits = long_tables.read_mapped(path, Path(columns), extra, notes)
    else:
        match _recognise(path):
            case None, _:
                visits = long_tables.read_tidy(path, extra, notes)
            case "adnimerge", files:
                visits = adni_merge.read_merge(files, extra, notes)
            case "adni", files:
                visits = adni_tables.read_tables(files, extra, notes)
            case str(study), files:
                visits = long_tables.read_study(study, files, extra, notes)

    present = [name for name in (*COLUMNS, *extra) if name in visits and visits[name].notna().any()]
    notes.append(f"Visits: {len(visits):,}. People: {visits['patient_id'].nunique():,}.")
    if absent := [name for name in COLUMNS if name not in present]:
        notes.append(f"No values for: {', '.join(absent)}.")
    return Cohort(visits[present].reset_index(drop=True), notes)


def _recognise(path: Path) -> tuple[str | None, dict[str, Path]]:
    from adprog.cohort.sheets import open_sheet

    if not path.is_file():
        return find_tables(path)
    headers = open_sheet(path).headers
    for layout, names in SIGNATURES.items():
        if any(header.count_of(names) == len(names) for header in headers):
            if layout is None:
                return None, {}
            named, files = find_tables(path)
            return layout, files if named == layout else {LAYOUTS[layout][0][0]: path}
    return find_tables(path)
