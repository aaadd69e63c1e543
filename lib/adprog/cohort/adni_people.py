"""ADNI's tables that are about a person, and not a visit: PTDEMOG, APOERES and ARM."""

import pandas as pd

from adprog.cohort import adni_rows
from adprog.cohort.adni_rows import DATES, MISSING_CODES
from adprog.cohort.mapping import PER_YEAR
from adprog.cohort.notes import Lack
from adprog.cohort.sheets import Sheet
from adprog.cohort.tables import Table, fold_cells
from adprog.cohort.tidy import drop_repeats


def with_people(
    visits: pd.DataFrame, screening: pd.DataFrame, files: dict[str, Sheet], notes: list[str]
) -> pd.DataFrame:
    if "PTDEMOG" in files:
        visits = _with_demographics(visits, files["PTDEMOG"])
    else:
        notes.append(Lack("No PTDEMOG file, so there is no age, sex or education."))
    if "APOERES" in files:
        table, genes = adni_rows.mapped("APOERES", files["APOERES"])
        genes = drop_repeats(table, genes.dropna(), ["patient_id"])
        visits = visits.join(genes.set_index("patient_id"), on="patient_id")
    if "ARM" in files and "diagnosis" in screening:
        groups = _groups(files["ARM"], screening["diagnosis"])
        visits["baseline_diagnosis"] = visits["patient_id"].map(groups)
    return visits


def _with_demographics(visits: pd.DataFrame, sheet: Sheet) -> pd.DataFrame:
    """From each person's earliest form. Birth is taken as the middle of its month."""
    births = ("PTDOB", "PTDOBYY", "PTDOBMM")
    table, rows = adni_rows.mapped("PTDEMOG", sheet, (*births, *DATES))
    absent = pd.Series(None, rows.index, "str")
    both, year, month = (table.text(c, MISSING_CODES) if c in table else absent for c in births)
    both = both.str.replace(r"^(\d\d?)/(\d{4})$", r"\2-\1", regex=True)
    parts = both.str.extract(r"^(\d{4})-(\d\d?)(?:-.*)?$")
    years, months = parts[0].fillna(year.str[:4]), parts[1].fillna(month.str.extract(r"(\d+)")[0])
    text = years + "-" + (months + "-15").fillna("07-01")
    born = pd.to_datetime(text, format="%Y-%m-%d", errors="coerce", utc=True)
    problem = "expected a month and year of birth, such as 04/1931"
    table.refuse("PTDOB", (both.notna() | year.notna()) & born.isna(), problem)
    entered = visits.groupby("patient_id")["date"].min().reindex(rows["patient_id"]).array
    age = (entered - born).dt.days / PER_YEAR["days"]
    table.refuse("PTDOB", (age < 18) | (age > 110), "it gives an age at baseline outside 18 to 110")
    rows = rows.assign(form=adni_rows.dates(table), born=born)
    people = rows.sort_values(["form", *rows.columns.drop("form")]).groupby("patient_id").first()
    visits = visits.join(people, on="patient_id")
    return visits.assign(age=(visits["date"] - visits["born"]).dt.days / PER_YEAR["days"])


def _groups(sheet: Sheet, screened: pd.Series) -> pd.Series:
    """DX_bl: the screening diagnosis, unless the person's arm is EMCI or SMC."""
    table = Table(sheet, ("RID", "ARM"))
    arm, people = fold_cells(table.text("ARM")), adni_rows.values(table, {})["patient_id"]
    groups = screened.replace({"MCI": "LMCI", "Dementia": "AD"})
    for name, pattern in {"EMCI": "^10$|emci", "SMC": "^11$|smc"}.items():
        groups[groups.index.isin(people[arm.str.contains(pattern)])] = name
    return groups
