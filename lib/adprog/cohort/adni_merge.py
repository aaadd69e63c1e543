"""ADNIMERGE or TADPOLE, with BMI from VITALS and hypertension from MODHACH."""

from collections.abc import Sequence

import pandas as pd

from adprog.cohort import adni_rows
from adprog.cohort.mapping import columns_of, shipped, unchanged
from adprog.cohort.notes import Advice, note_count
from adprog.cohort.sheets import Sheet
from adprog.cohort.tables import Table
from adprog.cohort.tidy import one_row_a_visit

KEYS = ("RID", "VISCODE", "Years_bl")


def read_merge(files: dict[str, Sheet], extra: Sequence[str], notes: list[str]) -> pd.DataFrame:
    notes.append(
        Advice("ADNI4 is only in the separate tables. To read those, name the DXSUM file.")
    )
    mapping = unchanged(extra) | shipped("adni")["ADNIMERGE"]
    table = Table(files["ADNIMERGE"], KEYS, columns_of(mapping))
    codes = adni_rows.visit_codes(table, "VISCODE")
    visits = adni_rows.values(table, mapping).assign(nominal_years=adni_rows.nominal_years(codes))
    if "age" in visits:
        visits["age"] += visits["years"]  # AGE is the age at baseline on every row

    spare = codes.eq("m0") & codes.eq("bl").groupby(visits["patient_id"]).transform("any")
    note_count(notes, "Rows coded m0 dropped in favour of a bl row", len(visits[spare]))
    visits = one_row_a_visit(table, visits[~spare], "Years_bl", notes)
    unscheduled = visits["nominal_years"].isna().sum()
    note_count(notes, "Visits kept with no scheduled time in VISCODE", unscheduled)
    return adni_rows.with_bmi_and_hypertension(visits, files, notes)
