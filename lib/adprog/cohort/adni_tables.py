"""ADNI's separate tables, joined as ADNIMERGE joins them. They are the only way to ADNI4."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path

import pandas as pd

from adprog.cohort import adni_rows
from adprog.cohort.adni_rows import DATES, MISSING_CODES, VISIT_COLUMNS
from adprog.cohort.files import SCAN_TABLES, VISIT_TABLES
from adprog.cohort.mapping import PER_YEAR, columns_of, shipped, unchanged
from adprog.cohort.tables import Table, fold_cells
from adprog.cohort.tidy import drop_repeats, note_count
from adprog.errors import InputError

KEY = ["patient_id", "visit"]
SCAN_CHECKS = ("OVERALLQC", "VENTQC")


def read_tables(files: dict[str, Path], extra: Sequence[str], notes: list[str]) -> pd.DataFrame:
    notes.append(f"Read ADNI's {', '.join(file.name for file in files.values())}.")
    parts = [_registry(files["REGISTRY"], notes)] if "REGISTRY" in files else []
    for name in (name for name in VISIT_TABLES if name in files):
        table, rows = _mapped(name, files[name], VISIT_COLUMNS, extra)
        parts.append(adni_rows.one_a_visit(table, adni_rows.at_visits(table, rows, notes), notes))
    if scans := [_scans(name, files[name], extra, notes) for name in SCAN_TABLES if name in files]:
        parts.append(_one_version_each(scans))
    # Where tables disagree, as on the date, the first counts.
    rows = pd.concat(parts).groupby(KEY).first()
    visits, screening = _from_baseline(rows, notes)

    if "PTDEMOG" in files:
        visits = visits.join(_demographics(files["PTDEMOG"]), on="patient_id")
        visits["age"] = (visits["date"] - visits["born"]).dt.days / PER_YEAR["days"]
    else:
        notes.append("No PTDEMOG file, so there is no age, sex or education.")
    if "APOERES" in files:
        table, genes = _mapped("APOERES", files["APOERES"])
        genes = drop_repeats(table, genes.dropna(), ["patient_id"])
        visits = visits.join(genes.set_index("patient_id"), on="patient_id")
    if "ARM" in files and "diagnosis" in screening:
        groups = _groups(files["ARM"], screening["diagnosis"])
        visits["baseline_diagnosis"] = visits["patient_id"].map(groups)
    return adni_rows.with_bmi_and_hypertension(visits, files, notes)


def _mapped(
    name: str, path: Path, others: Sequence[str] = (), extra: Sequence[str] = ()
) -> tuple[Table, pd.DataFrame]:
    mapping = shipped("adni")[name]
    table = Table(path, ["RID"], [*columns_of(mapping), *others, *extra])
    rows = adni_rows.values(table, unchanged(extra) | mapping)
    if not mapping.keys() & {*rows}:
        raise InputError(f"{path}: no column named {columns_of(mapping)[0]}, so it is not {name}.")
    return table, rows


def _registry(path: Path, notes: list[str]) -> pd.DataFrame:
    """The date of each visit that took place."""
    table = Table(path, ("RID", "EXAMDATE"), (*VISIT_COLUMNS, "RGCONDCT"))
    rows = adni_rows.values(table, {})
    if "RGCONDCT" in table:
        rows = rows[~fold_cells(table.text("RGCONDCT")).isin(["0", "no"])]
    return adni_rows.one_a_visit(table, adni_rows.at_visits(table, rows, notes), notes)


def _scans(name: str, path: Path, extra: Sequence[str], notes: list[str]) -> pd.DataFrame:
    """A visit often has several scans. Those that did not fail their check are averaged."""
    table, rows = _mapped(name, path, (*VISIT_COLUMNS, *SCAN_CHECKS), extra)
    verdicts = table.cells.filter(SCAN_CHECKS).apply(fold_cells)
    failed = verdicts.isin(["fail", "hippocampus only"]).any(axis=1)
    note_count(notes, f"Scans of {path.name} dropped for failing QC", failed.sum())
    scans = adni_rows.at_visits(table, rows[~failed], notes).drop_duplicates().groupby(KEY)
    volumes = scans.mean(numeric_only=True).dropna(how="all")
    return volumes.join(scans["date"].min()).reset_index()


def _one_version_each(scans: list[pd.DataFrame]) -> pd.DataFrame:
    """Volumes step between FreeSurfer's versions, so a person keeps to their fullest table."""
    rows = pd.concat(scans, keys=range(len(scans)), names=["version"]).reset_index("version")
    counts = pd.crosstab(rows["patient_id"].to_numpy(), rows["version"].to_numpy())
    return rows[rows.pop("version") == rows["patient_id"].map(counts.idxmax(axis=1))]


def _from_baseline(rows: pd.DataFrame, notes: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Enrolled people's visits, with screening folded into baseline; and what screening found."""
    code, person = (rows.index.get_level_values(name) for name in ("visit", "patient_id"))
    baseline, month_0, screening = (rows[code == each].droplevel(1) for each in ("bl", "m0", "sc"))
    later = rows[~code.isin(["bl", "m0", "sc"])]
    came_back = person[code.str.fullmatch(r"bl|m\d+")]
    start = reduce(pd.DataFrame.combine_first, [baseline, month_0, screening])
    start = start[start.index.isin(came_back) & start["date"].notna()]
    dropped = person.nunique() - len(start)
    note_count(notes, "People dropped for not being enrolled, or having no baseline date", dropped)
    undated = start.index.difference(pd.concat([baseline, month_0]).dropna(subset="date").index)
    note_count(
        notes, "People whose years count from screening, for want of a bl date", len(undated)
    )

    visits = pd.concat([start.assign(visit="bl").reset_index(), later.reset_index()])
    visits = visits[visits["patient_id"].isin(start.index)]
    visits = visits.dropna(subset=rows.columns.drop("date"), how="all")
    note_count(notes, "Visits dropped for having no date", visits["date"].isna().sum())
    visits = visits.dropna(subset="date")
    if visits.empty:
        raise InputError("Nobody in these ADNI tables has a dated baseline or screening visit.")
    days = (visits["date"] - start["date"].reindex(visits["patient_id"]).array).dt.days
    scheduled = adni_rows.nominal_years(visits["visit"])
    note_count(notes, "Visits kept with no scheduled time in VISCODE2", scheduled.isna().sum())
    visits = visits.assign(years=days / PER_YEAR["days"], nominal_years=scheduled)
    order = ["patient_id", "years", "nominal_years", "visit"]
    return visits.sort_values(order, ignore_index=True), screening.combine_first(start)


def _demographics(path: Path) -> pd.DataFrame:
    """A row a person, from their earliest form. Birth is taken as the middle of its month."""
    births = ("PTDOB", "PTDOBYY", "PTDOBMM")
    table, rows = _mapped("PTDEMOG", path, (*births, *DATES))
    absent = pd.Series(None, rows.index, "str")
    both, year, month = (table.text(c, MISSING_CODES) if c in table else absent for c in births)
    both = both.str.replace(r"^(\d\d?)/(\d{4})$", r"\2-\1", regex=True)
    parts = both.str.extract(r"^(\d{4})-(\d\d?)(?:-.*)?$")
    years, months = parts[0].fillna(year.str[:4]), parts[1].fillna(month.str.extract(r"(\d+)")[0])
    text = years + "-" + (months + "-15").fillna("07-01")
    born = pd.to_datetime(text, format="%Y-%m-%d", errors="coerce", utc=True)
    problem = "expected a month and year of birth, such as 04/1931"
    table.refuse(
        "PTDOB", (both.notna() | year.notna()) & ~born.dt.year.between(1890, 2020), problem
    )
    rows = rows.assign(form=adni_rows.dates(table), born=born)
    return rows.sort_values(["form", *rows.columns.drop("form")]).groupby("patient_id").first()


def _groups(path: Path, screened: pd.Series) -> pd.Series:
    """DX_bl: the screening diagnosis, unless the person's arm is EMCI or SMC."""
    table = Table(path, ("RID", "ARM"))
    arm, people = fold_cells(table.text("ARM")), adni_rows.values(table, {})["patient_id"]
    groups = screened.replace({"MCI": "LMCI", "Dementia": "AD"})
    for name, pattern in {"EMCI": "^10$|emci", "SMC": "^11$|smc"}.items():
        groups[groups.index.isin(people[arm.str.contains(pattern)])] = name
    return groups
