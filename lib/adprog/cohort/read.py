"""Read any supported cohort."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from adprog.cohort.files import LAYOUTS, find_tables
from adprog.cohort.notes import Lack, Total, note_count
from adprog.cohort.schema import COLUMNS

if TYPE_CHECKING:
    import pandas as pd

    from adprog.cohort.sheets import Sheet

STUDIES = {"adnimerge": "ADNI", "adni": "ADNI", "nacc": "NACC", "oasis3": "OASIS-3"}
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
    from adprog.cohort.sheets import open_sheet

    notes: list[str] = []
    path, extra = Path(path), [name for name in dict.fromkeys(extra) if name not in COLUMNS]
    opened = cache(open_sheet)  # To recognise a spreadsheet is to parse all of it.
    layout, files = (None, {}) if columns is not None else _recognise(path, opened)
    if layout:
        notes.append(f"Read {STUDIES[layout]}'s {', '.join(f.name for f in files.values())}.")
        readers = {"adnimerge": adni_merge.read_merge, "adni": adni_tables.read_tables}
        read = readers.get(layout, partial(long_tables.read_study, layout))
        visits = read({name: opened(file) for name, file in files.items()}, extra, notes)
    elif columns is None:
        visits = long_tables.read_tidy(opened(path), extra, notes)
    else:
        visits = long_tables.read_mapped(opened(path), Path(columns), extra, notes)

    for file in files.values() or [path]:
        note_count(notes, f"Error cells of {file.name} taken as missing", opened(file).errors)
    present = [name for name in (*COLUMNS, *extra) if name in visits and visits[name].notna().any()]
    notes.append(Total(f"Visits: {len(visits):,}. People: {visits['patient_id'].nunique():,}."))
    if absent := [name for name in COLUMNS if name not in present]:
        notes.append(Lack(f"No values for: {', '.join(absent)}."))
    return Cohort(visits[present].reset_index(drop=True), notes)


def _recognise(path: Path, opened: Callable[[Path], Sheet]) -> tuple[str | None, dict[str, Path]]:
    headers = opened(path).headers if path.is_file() else []
    for layout, names in SIGNATURES.items():
        if any(header.count_of(names) == len(names) for header in headers):
            if layout is None:
                return None, {}
            named, files = find_tables(path)
            return layout, files if named == layout else {LAYOUTS[layout][0][0]: path}
    return find_tables(path)
