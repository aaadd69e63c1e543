"""The checks that every input form passes on its way to tidy visits."""

import pandas as pd

from adprog.cohort.notes import note_count
from adprog.cohort.tables import Table
from adprog.errors import InputError


def one_row_a_visit(
    table: Table, visits: pd.DataFrame, time_column: str, notes: list[str]
) -> pd.DataFrame:
    """Sorted visits, without repeats and without rows that have no time."""
    timed = visits.dropna(subset="years")
    if timed.empty:
        raise InputError(f"{table.path}, column {time_column}: no row has a time.")
    # Two scheduled visits may have been held on one day.
    key = [name for name in ("patient_id", "years", "nominal_years") if name in visits]
    distinct = drop_repeats(table, timed, key, time_column)
    note_count(notes, f"Rows dropped for having no {time_column}", len(visits) - len(timed))
    note_count(notes, "Rows dropped as repeats", len(timed) - len(distinct))
    return distinct.sort_values(key)


def drop_repeats(
    table: Table, rows: pd.DataFrame, key: list[str], column: str = ""
) -> pd.DataFrame:
    """Keep one of identical rows; refuse rows that share `key` but disagree."""
    shared = rows.duplicated(key, keep=False)
    rivals = rows[shared].drop_duplicates()
    clashing = rivals[rivals.duplicated(key, keep=False)].sort_values(key, kind="stable")
    if not clashing.empty:
        first, second = clashing.index[:2]
        name = (clashing.iloc[:2].nunique(dropna=False) > 1).idxmax()
        also = column and f" and {column}"
        raise InputError(
            f"{table.path}, rows {first} and {second}: the same person{also}, "
            f"but different {name}. Keep one of them."
        )
    return rows[~shared | rows.index.isin(rivals.index)]
