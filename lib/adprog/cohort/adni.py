"""ADNIMERGE, with BMI from VITALS and hypertension from MODHACH."""

from pathlib import Path

import pandas as pd

from adprog.cohort.tables import Table, fold_cells
from adprog.cohort.tidy import convert, drop_repeats, note_count, one_row_a_visit
from adprog.errors import InputError

MERGE_COLUMNS = {
    "years": "Years_bl",
    "age": "AGE",
    "sex": "PTGENDER",
    "education": "PTEDUCAT",
    "diagnosis": "DX",
    "apoe4": "APOE4",
    "cdrsb": "CDRSB",
    "mmse": "MMSE",
    "adas13": "ADAS13",
    "ventricles": "Ventricles",
    "faq": "FAQ",
    "ravlt_immediate": "RAVLT_immediate",
    "ravlt_learning": "RAVLT_learning",
    "icv": "ICV",
    "baseline_diagnosis": "DX_bl",
}
MISSING_CODES = ("-1", "-4")
SIGNED = ("years", "ravlt_learning")  # where -1 and -4 are real values

# The files hold unit codes; exports from ADNI's R package hold labels.
KILOGRAMS = {"1": 0.45359237, "pounds": 0.45359237, "2": 1.0, "kilograms": 1.0}
METRES = {"1": 0.0254, "inches": 0.0254, "2": 0.01, "centimeters": 0.01}
PLAUSIBLE = {"Weights": (30, 250), "Heights": (1.2, 2.15), "BMIs": (12, 70)}


def read_adni(files: dict[str, Path], extra: list[str], notes: list[str]) -> pd.DataFrame:
    notes.append(f"Read ADNI's {', '.join(file.name for file in files.values())}.")
    visits = _read_merge(files["ADNIMERGE"], extra, notes)
    if "VITALS" in files:
        visits["bmi"] = _bmi(files["VITALS"], visits, notes)
    else:
        notes.append("No VITALS file beside ADNIMERGE, so there is no BMI.")
    if "MODHACH" in files:
        visits["hypertension"] = visits["patient_id"].map(_hypertension(files["MODHACH"]))
    else:
        notes.append("No MODHACH file beside ADNIMERGE, so there is no hypertension.")
    return visits


def _read_merge(path: Path, extra: list[str], notes: list[str]) -> pd.DataFrame:
    table = Table(path, ("RID", "VISCODE", "Years_bl"), [*MERGE_COLUMNS.values(), *extra])
    codes = _visit_codes(table, "VISCODE")
    visits = pd.DataFrame({"patient_id": _rids(table), "nominal_years": _nominal_years(codes)})
    for name, column in (MERGE_COLUMNS | dict(zip(extra, extra, strict=True))).items():
        if column in table:
            cells = table.text(column, () if name in SIGNED else MISSING_CODES)
            visits[name] = convert(table, column, cells, name)
    if "age" in visits:
        visits["age"] += visits["years"]  # AGE is the age at baseline on every row

    spare = codes.eq("m0") & codes.eq("bl").groupby(visits["patient_id"]).transform("any")
    note_count(notes, "Rows coded m0 dropped in favour of a bl row", len(visits[spare]))
    visits = one_row_a_visit(table, visits[~spare], "Years_bl", notes)
    unscheduled = visits["nominal_years"].isna().sum()
    note_count(notes, "Visits kept with no scheduled time in VISCODE", unscheduled)
    return visits


def _rids(table: Table) -> pd.Series:
    """A RID is a number, so padding it in one table must not break the join to another."""
    rids = table.ids("RID")
    table.refuse("RID", ~rids.str.fullmatch("[0-9]+"), "expected a whole number")
    return rids.str.replace(r"^0+(\d)", r"\1", regex=True)


def _visit_codes(table: Table, column: str) -> pd.Series:
    codes = fold_cells(table.text(column, MISSING_CODES))
    garbled = codes.notna() & ~codes.str.fullmatch("[a-z0-9_]+")
    table.refuse(column, garbled, "expected a visit code such as bl or m12")
    return codes


def _nominal_years(codes: pd.Series) -> pd.Series:
    months = codes.replace("bl", "m0")
    return months.where(months.str.fullmatch("m[0-9]+")).str[1:].astype(float) / 12


def _bmi(path: Path, visits: pd.DataFrame, notes: list[str]) -> pd.Series:
    measures = ("VSWEIGHT", "VSWTUNIT", "VSHEIGHT", "VSHTUNIT")
    table = Table(path, ("RID", *measures), ("VISCODE", "VISCODE2"))
    # ADNIMERGE's VISCODE is the other tables' VISCODE2, which the oldest files lack.
    column = "VISCODE2" if "VISCODE2" in table else "VISCODE"
    if column not in table:
        raise InputError(f"{path}: no column named VISCODE2.")
    rids, codes = _rids(table), _visit_codes(table, column)
    kilograms = _measure(table, "Weights", "VSWEIGHT", "VSWTUNIT", KILOGRAMS, notes)
    metres = _measure(table, "Heights", "VSHEIGHT", "VSHTUNIT", METRES, notes)

    key = ["patient_id", "nominal_years"]
    when = _nominal_years(codes.replace("sc", "bl"))
    note_count(notes, "Weights dropped as unscheduled", kilograms[when.isna()].count())
    rows = pd.DataFrame({"patient_id": rids, "nominal_years": when, "code": codes})
    rows = drop_repeats(table, rows.assign(weight=kilograms).dropna(), [*key, "code"], column)
    # Sorted by code, the weight at bl comes before its stand-ins at m0 and sc.
    weights = rows.sort_values("code").drop_duplicates(key).set_index(key)["weight"]
    height = visits["patient_id"].map(metres.groupby(rids).median())
    bmi = visits[key].join(weights, on=key)["weight"] / height**2
    return _plausible(bmi, "BMIs", notes)


def _measure(
    table: Table, what: str, column: str, unit: str, factors: dict[str, float], notes: list[str]
) -> pd.Series:
    amounts = table.numbers(column, table.text(column, MISSING_CODES))
    problem = f"expected {' or '.join(factors)}"
    factor = table.recode(unit, table.text(unit, MISSING_CODES), factors, problem)
    note_count(notes, f"{what} dropped for having no unit", (amounts.notna() & factor.isna()).sum())
    return _plausible(amounts * factor, what, notes)


def _plausible(values: pd.Series, what: str, notes: list[str]) -> pd.Series:
    kept = values.where(values.between(*PLAUSIBLE[what]))
    note_count(notes, f"{what} dropped as implausible", values.count() - kept.count())
    return kept


def _hypertension(path: Path) -> pd.Series:
    """By person: 1 if any screening recorded a history of hypertension."""
    table = Table(path, ("RID", "HMHYPERT"))
    history = convert(table, "HMHYPERT", table.text("HMHYPERT", MISSING_CODES), "hypertension")
    return history.groupby(_rids(table)).max()
