"""Tables with a row a visit, read through a mapping. That of tidy visits renames nothing."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from adprog.cohort.mapping import (
    PER_YEAR,
    TIMES,
    Mapping,
    columns_of,
    load_mapping,
    shipped,
    unchanged,
)
from adprog.cohort.notes import Lack
from adprog.cohort.schema import COLUMNS
from adprog.cohort.sheets import Sheet, open_sheet
from adprog.cohort.sources import read_sources
from adprog.cohort.tables import Table
from adprog.cohort.tidy import drop_repeats, one_row_a_visit
from adprog.errors import InputError


def read_tidy(sheet: Sheet, extra: Sequence[str], notes: list[str]) -> pd.DataFrame:
    hint = "For ADNI's separate tables, name their folder. Others need a column mapping."
    table = Table(sheet, ("patient_id", "years"), [*COLUMNS, *extra], hint)
    notes.append(f"Read {sheet.path.name} as tidy visits.")
    return _visits(table, unchanged(COLUMNS), extra, notes)


def read_mapped(
    sheet: Sheet, columns: Path, extra: Sequence[str], notes: list[str]
) -> pd.DataFrame:
    mapping = load_mapping(columns, extra)
    table = Table(sheet, columns_of(mapping), extra, f"It is named in {columns}.")
    notes.append(f"Read {sheet.path.name} through the mapping {columns.name}.")
    return _visits(table, mapping, extra, notes)


def read_study(
    study: str, files: dict[str, Sheet], extra: Sequence[str], notes: list[str]
) -> pd.DataFrame:
    """Through mappings that ship with adprog. Tables after the first have a row a person."""
    if absent := shipped(study).keys() - files:
        notes.append(Lack(f"No {' or '.join(absent)} file. Name a folder that holds it too."))

    def opened(name: str) -> tuple[Table, Mapping]:
        mapping = shipped(study)[name]
        ids = mapping["patient_id"][0].columns
        return Table(files[name], ids, [*extra, *columns_of(mapping)]), mapping

    main, *others = files
    visits = _visits(*opened(main), extra, notes)
    for table, mapping in map(opened, others):
        people = drop_repeats(
            table, read_sources(table, unchanged(extra) | mapping), ["patient_id"]
        )
        new = people.set_index("patient_id").drop(columns=visits.columns, errors="ignore")
        visits = visits.join(new, on="patient_id")
    return visits


def read_targets(path: Path) -> pd.DataFrame:
    """Whom to forecast and when, in the file's own order."""
    table = Table(open_sheet(path), ("patient_id", "years"))
    targets = read_sources(table, unchanged(["patient_id", "years"]))
    table.refuse("years", targets["years"].isna(), "the time is missing")
    return targets


def _visits(table: Table, mapping: Mapping, extra: Sequence[str], notes: list[str]) -> pd.DataFrame:
    """Only ``mapping`` gives the time: an ``extra`` column named months is a measure."""
    times = [name for name in (*TIMES, "age") if name in mapping]
    usable = [name for name in times if any(each.is_in(table) for each in mapping[name])]
    if not usable:
        raise InputError(f"{table.path}: no column named {mapping[times[0]][0]}.")
    time, spare = usable[0], {*usable[1:]} - {"age"}
    needed = {name: mapping[name] for name in mapping if name not in spare}
    visits = read_sources(table, unchanged(extra) | needed)
    if time in PER_YEAR:
        visits["years"] = visits[time] / PER_YEAR[time]
    else:
        elapsed = visits[time] - visits.groupby("patient_id")[time].transform("min")
        visits["years"] = elapsed if time == "age" else elapsed.dt.days / PER_YEAR["days"]
        notes.append(f"Years count from each person's earliest {time}.")
    column = next(each for each in mapping[time] if each.is_in(table))
    return one_row_a_visit(table, visits, str(column), notes)
