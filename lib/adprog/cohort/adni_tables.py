"""ADNI's separate tables, joined as ADNIMERGE joins them. They are the only way to ADNI4."""

from collections.abc import Sequence
from functools import reduce

import pandas as pd

from adprog.cohort import adni_rows
from adprog.cohort.adni_people import with_people
from adprog.cohort.adni_rows import VISIT_COLUMNS, YEAR
from adprog.cohort.files import SCAN_TABLES, VISIT_TABLES
from adprog.cohort.mapping import PER_YEAR
from adprog.cohort.notes import note_count
from adprog.cohort.sheets import Sheet
from adprog.cohort.tables import Table, fold_cells
from adprog.errors import InputError

KEY = ["patient_id", "visit"]
NOT_DONE = {"adnigo": "3", "adni2": "3", "adni3": "4", "adni4": "4"}  # VISTYPE, by phase
SCAN_CHECKS = ("OVERALLQC", "VENTQC")


def read_tables(files: dict[str, Sheet], extra: Sequence[str], notes: list[str]) -> pd.DataFrame:
    read = {"REGISTRY": _registry(files["REGISTRY"])} if "REGISTRY" in files else {}
    for name in (name for name in (*VISIT_TABLES, *SCAN_TABLES) if name in files):
        read[name] = adni_rows.mapped(name, files[name], (*VISIT_COLUMNS, *SCAN_CHECKS), extra)
    coded = _agreed({name: adni_rows.at_visits(*read[name], notes) for name in read}, notes)
    parts, scans = [], []
    for name, rows in coded.items():
        if name in SCAN_TABLES:
            scans.append(_scans(read[name][0], rows, notes))
        else:
            parts.append(adni_rows.one_a_visit(read[name][0], rows, notes))
    parts += [_one_version_each(scans, notes)] if scans else []
    parts += [rows[[*KEY, "date"]].dropna().sort_values("date") for rows in coded.values()]
    # Where tables disagree, as on the date, the first counts.
    visits, screening = _from_baseline(pd.concat(parts).groupby(KEY).first(), notes)

    visits = with_people(visits, screening, files, notes)
    return adni_rows.with_bmi_and_hypertension(visits, files, notes)


def _registry(sheet: Sheet) -> tuple[Table, pd.DataFrame]:
    """The visits that took place."""
    told = ("RGCONDCT", "VISTYPE", "PHASE", "COLPROT")
    table = Table(sheet, ("RID", "EXAMDATE"), (*VISIT_COLUMNS, *told))
    cells = table.cells.reindex(columns=told, fill_value="").apply(fold_cells)
    not_done = cells["COLPROT"].where(cells["COLPROT"] != "", cells["PHASE"]).map(NOT_DONE)
    missed = cells["RGCONDCT"].isin(["0", "no"]) | (cells["VISTYPE"] == not_done)
    return table, adni_rows.values(table, {})[~missed & (cells["VISTYPE"] != "not done")]


def _agreed(tables: dict[str, pd.DataFrame], notes: list[str]) -> dict[str, pd.DataFrame]:
    """One table's VISCODE2 serves for another's empty one. A screening comes before baseline."""
    everything = pd.concat(tables.values())
    is_translated = everything["visit"].str.fullmatch(r"m\d+") & everything["own"].notna()
    translations = everything[is_translated].groupby(["patient_id", "own"])["visit"].min()
    baselines = everything[everything["visit"] == "bl"].groupby("patient_id")["date"].min()
    agreed, dropped = {}, 0
    for name, rows in tables.items():
        known = translations.reindex(pd.MultiIndex.from_frame(rows[["patient_id", "own"]])).array
        translated = pd.Series(known, rows.index).where(rows["visit"] == rows["own"])
        since = rows["date"] - baselines.reindex(rows["patient_id"]).array
        is_late = (rows["visit"] == "sc") & (since > YEAR / 2)
        agreed[name] = rows.assign(visit=translated.fillna(rows["visit"]))[~is_late]
        dropped += is_late.sum()
    note_count(notes, "Screening rows dropped for being dated long after baseline", dropped)
    return agreed


def _scans(table: Table, rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """A visit often has several scans. Those that did not fail their check are averaged."""
    verdicts = table.cells.filter(SCAN_CHECKS).apply(fold_cells).loc[rows.index]
    failed = verdicts.isin(["fail", "hippocampus only"]).any(axis=1)
    note_count(notes, f"Scans of {table.path.name} dropped for failing QC", failed.sum())
    scans = rows[~failed].drop_duplicates().groupby(KEY)
    volumes = scans.mean(numeric_only=True).dropna(how="all")
    return volumes.join(scans["date"].min()).reset_index()


def _one_version_each(scans: list[pd.DataFrame], notes: list[str]) -> pd.DataFrame:
    """Volumes step between FreeSurfer's versions, so a person keeps to their fullest table."""
    rows = pd.concat([each.assign(version=n) for n, each in enumerate(scans)], ignore_index=True)
    filled = rows.reindex(columns=["ventricles", "icv"]).groupby(
        [rows["patient_id"], rows["version"]]
    )
    ranked = (
        filled.count()
        .reset_index()
        .sort_values(["ventricles", "icv"], ascending=False, kind="stable")
    )
    kept = rows.merge(ranked.drop_duplicates("patient_id")[["patient_id", "version"]])
    note_count(
        notes, "Scans dropped to keep one FreeSurfer version a person", len(rows) - len(kept)
    )
    return kept.drop(columns="version")


def _from_baseline(rows: pd.DataFrame, notes: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Enrolled people's visits, with screening folded into baseline; and what screening found."""
    code, person = (rows.index.get_level_values(name) for name in ("visit", "patient_id"))
    baseline, month_0, screening = (rows[code == each].droplevel(1) for each in ("bl", "m0", "sc"))
    later = rows[~code.isin(["bl", "m0", "sc"])]
    came_back = person[(code != "sc") & ~code.str.startswith("on ")]
    start = reduce(pd.DataFrame.combine_first, [baseline, month_0, screening])
    start = start[start.index.isin(came_back) & start["date"].notna()]
    dropped = person.nunique() - len(start)
    note_count(notes, "People dropped for not being enrolled, or having no baseline date", dropped)
    undated = start.index.difference(pd.concat([baseline, month_0]).dropna(subset="date").index)
    note_count(
        notes, "People whose years count from screening, for want of a bl date", len(undated)
    )

    visits = pd.concat(
        [start.assign(visit="bl").reset_index(), later.reset_index()], ignore_index=True
    )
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
    is_early = (visits["years"] < 0) & (visits["nominal_years"] > 0)
    note_count(notes, "Follow-up visits dropped for being dated before baseline", is_early.sum())
    order = ["patient_id", "years", "nominal_years", "visit"]
    return visits[~is_early].sort_values(order, ignore_index=True), screening.combine_first(start)
