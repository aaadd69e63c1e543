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
from adprog.cohort.schema import COLUMNS
from adprog.cohort.sources import read_sources
from adprog.cohort.tables import Table
from adprog.cohort.tidy import drop_repeats, one_row_a_visit
from adprog.errors import InputError

STUDIES = {"nacc": "NACC", "oasis3": "OASIS-3"}


def read_tidy(path: Path, extra: Sequence[str], notes: list[str]) -> pd.DataFrame:
    hint = "For ADNI's separate tables, name their folder. Others need a column mapping."
    table = Table(path, ("patient_id", "years"), [*COLUMNS, *extra], hint)
    notes.append(f"Read {path.name} as tidy visits.")
    return _visits(table, unchanged([*COLUMNS, *extra]), notes)


def read_mapped(path: Path, columns: Path, extra: Sequence[str], notes: list[str]) -> pd.DataFrame:
    mapping = load_mapping(columns, extra)
    table = Table(path, columns_of(mapping), extra, f"It is named in {columns}.")
    notes.append(f"Read {path.name} through the mapping {columns.name}.")
    return _visits(table, unchanged(extra) | mapping, notes)


def read_study(
    study: str, files: dict[str, Path], extra: Sequence[str], notes: list[str]
) -> pd.DataFrame:
    """Through mappings that ship with adprog. Tables after the first have a row a person."""
    notes.append(f"Read {STUDIES[study]}'s {', '.join(file.name for file in files.values())}.")

    if absent := shipped(study).keys() - files:
        notes.append(f"No {' or '.join(absent)} file. Name a folder that holds it too.")

    def opened(name: str) -> tuple[Table, Mapping]:
        mapping = unchanged(extra) | shipped(study)[name]
        return Table(files[name], mapping["patient_id"][0].columns, columns_of(mapping)), mapping

    main, *others = files
    visits = _visits(*opened(main), notes)
    for table, mapping in map(opened, others):
        people = drop_repeats(table, read_sources(table, mapping), ["patient_id"])
        new = people.set_index("patient_id").drop(columns=visits.columns, errors="ignore")
        visits = visits.join(new, on="patient_id")
    return visits


def read_targets(path: Path) -> pd.DataFrame:
    """Whom to forecast and when, in the file's own order."""
    table = Table(path, ("patient_id", "years"))
    targets = read_sources(table, unchanged(["patient_id", "years"]))
    table.refuse("years", targets["years"].isna(), "the time is missing")
    return targets


def _visits(table: Table, mapping: Mapping, notes: list[str]) -> pd.DataFrame:
    times = [name for name in (*TIMES, "age") if name in mapping]
    usable = [name for name in times if any(each.is_in(table) for each in mapping[name])]
    if not usable:
        raise InputError(f"{table.path}: no column named {mapping[times[0]][0]}.")
    time, spare = usable[0], {*usable[1:]} - {"age"}
    visits = read_sources(table, {name: mapping[name] for name in mapping if name not in spare})
    if time in PER_YEAR:
        visits["years"] = visits[time] / PER_YEAR[time]
    else:
        elapsed = visits[time] - visits.groupby("patient_id")[time].transform("min")
        visits["years"] = elapsed if time == "age" else elapsed.dt.days / PER_YEAR["days"]
        notes.append(f"Years count from each person's earliest {time}.")
    column = next(each for each in mapping[time] if each.is_in(table))
    return one_row_a_visit(table, visits, str(column), notes)
