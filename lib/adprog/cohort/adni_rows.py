"""What ADNI's tables share: ids, visit codes, dates and missing codes. And VITALS and MODHACH."""

from collections.abc import Collection, Sequence

import pandas as pd

from adprog.cohort.mapping import KEYS, Mapping, columns_of, shipped, unchanged
from adprog.cohort.notes import Lack, note_count
from adprog.cohort.sheets import Sheet
from adprog.cohort.sources import read_sources
from adprog.cohort.tables import Table, fold_cells
from adprog.cohort.tidy import drop_repeats
from adprog.errors import InputError

MISSING_CODES = ("-1", "-4")
SIGNED = ("Years_bl", "RAVLT_learning")  # where -1 and -4 are real values
DATES = ("EXAMDATE", "VISDATE")
SHORT_YEARS = ("%m/%d/%y", "%d/%m/%y")  # as a spreadsheet saves them
VISIT_COLUMNS = ("VISCODE", "VISCODE2", "HAS_QC_ERROR", *DATES)
YEAR = pd.Timedelta(days=365)
# The phases' own codes for screening and baseline.
SAME_VISIT = dict.fromkeys(["v01", "v02", "4_sc", "scmri"], "sc")
SAME_VISIT |= dict.fromkeys(["v03", "4_bl"], "bl")
UNSCHEDULED = r"|nv|uns\d*|tau|4_disp"

# The files hold unit codes; exports from ADNI's R package hold labels.
KILOGRAMS = {"1": 0.45359237, "pounds": 0.45359237, "2": 1.0, "kilograms": 1.0}
METRES = {"1": 0.0254, "inches": 0.0254, "2": 0.01, "centimeters": 0.01}
PLAUSIBLE = {"Weights": (30, 250), "Heights": (1.2, 2.15), "BMIs": (12, 70)}


def values(table: Table, mapping: Mapping) -> pd.DataFrame:
    """The mapped columns, with each row's ``patient_id``."""

    def codes(column: str) -> Collection[str]:
        is_unknown = column in mapping and column not in KEYS
        others = table.text(column, MISSING_CODES)
        is_signed = column in SIGNED or (is_unknown and others.str.startswith("-").any())
        return () if is_signed else MISSING_CODES

    return read_sources(table, mapping, codes).assign(patient_id=_rids(table))


def mapped(
    name: str, sheet: Sheet, others: Sequence[str] = (), extra: Sequence[str] = ()
) -> tuple[Table, pd.DataFrame]:
    mapping = shipped("adni")[name]
    table = Table(sheet, ["RID"], [*columns_of(mapping), *others, *extra])
    rows = values(table, unchanged(extra) | mapping)
    if not mapping.keys() & {*rows}:
        raise InputError(
            f"{table.path}: no column named {columns_of(mapping)[0]}, which {name} needs."
        )
    return table, rows


def visit_codes(table: Table, column: str) -> pd.Series:
    codes = fold_cells(table.text(column, MISSING_CODES))
    garbled = codes.notna() & ~codes.str.fullmatch("[a-z0-9_]+")
    table.refuse(column, garbled, "expected a visit code such as bl or m12")
    return codes


def nominal_years(codes: pd.Series) -> pd.Series:
    months = codes.replace("bl", "m0")
    return months.where(months.str.fullmatch("m[0-9]+")).str[1:].astype(float) / 12


def dates(table: Table, columns: Collection[str] = DATES) -> pd.Series:
    found = pd.Series(pd.NaT, table.cells.index, "datetime64[us, UTC]")
    for column in (column for column in columns if column in table):
        found = found.fillna(
            table.dates(column, table.text(column, MISSING_CODES), None, SHORT_YEARS)
        )
    return found


def at_visits(
    table: Table, rows: pd.DataFrame, notes: list[str], dated: bool = True
) -> pd.DataFrame:
    """``rows`` with each one's ``date`` and ``visit``, less errors and failed screenings.

    A visit goes by VISCODE2, which counts from the first baseline, or else by the phase's ``own``
    code. An unscheduled one goes by its date.
    """
    columns = [column for column in ("VISCODE2", "VISCODE") if column in table]
    if not columns:
        raise InputError(f"{table.path}: no column named VISCODE2.")
    translated, own = (visit_codes(table, columns[which]) for which in (0, -1))
    code = translated.fillna(own).fillna("").replace(SAME_VISIT)
    date = dates(table, DATES if dated else ())
    is_extra = code.str.fullmatch(UNSCHEDULED)
    visit = code.mask(is_extra, "on " + date[is_extra].dt.strftime("%Y%m%d").fillna("no date"))
    rows = rows.assign(visit=visit.str.replace(r"^m0+(\d)", r"m\1", regex=True), own=own, date=date)
    rows = rows[rows["visit"] != "f"]
    if "HAS_QC_ERROR" not in table:
        return rows
    marked = fold_cells(table.text("HAS_QC_ERROR")).str.match("1$|yes|true|has qc")[rows.index]
    note_count(notes, f"Rows of {table.path.name} dropped for a QC error", marked.sum())
    return rows[~marked]


def one_a_visit(table: Table, rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Of a visit that was held twice, as a repeated screening is, the later row."""
    key, rows = ["patient_id", "visit"], rows.drop(columns="own")
    measures = rows.columns.difference([*key, "date"])
    filled = rows.dropna(subset=measures, how="all") if len(measures) else rows.dropna()
    distinct = drop_repeats(table, filled, [*key, "date"], "visit")
    first = distinct.groupby(key)["date"].transform("min")
    is_another = (distinct["date"] - first > YEAR) & (distinct["visit"] != "sc")
    table.refuse("VISCODE2", is_another, "the person has this visit over a year earlier too")
    latest = distinct.sort_values("date", na_position="first").drop_duplicates(key, keep="last")
    what = f"Rows of {table.path.name} dropped for a later one of the same visit"
    note_count(notes, what, len(distinct) - len(latest))
    return latest


def with_bmi_and_hypertension(
    visits: pd.DataFrame, files: dict[str, Sheet], notes: list[str]
) -> pd.DataFrame:
    if "VITALS" in files:
        visits["bmi"] = _bmi(files["VITALS"], visits, notes)
    else:
        notes.append(Lack("No VITALS file, so there is no BMI."))
    if "MODHACH" in files:
        mapping = shipped("adni")["MODHACH"]
        rows = values(Table(files["MODHACH"], ["RID", *columns_of(mapping)]), mapping)
        visits = visits.join(rows.groupby("patient_id").max(), on="patient_id")
    else:
        notes.append(Lack("No MODHACH file, so there is no hypertension."))
    return visits


def _rids(table: Table) -> pd.Series:
    """A RID is a number, so padding it in one table must not break the join to another."""
    rids = table.ids("RID")
    table.refuse("RID", ~rids.str.fullmatch("[0-9]+"), "expected a whole number")
    return rids.str.replace(r"^0+(\d)", r"\1", regex=True)


def _bmi(sheet: Sheet, visits: pd.DataFrame, notes: list[str]) -> pd.Series:
    table = Table(sheet, ("RID", "VSWEIGHT", "VSWTUNIT", "VSHEIGHT", "VSHTUNIT"), VISIT_COLUMNS)
    measures = {
        "weight": _measure(table, "Weights", "VSWEIGHT", "VSWTUNIT", KILOGRAMS, notes),
        "height": _measure(table, "Heights", "VSHEIGHT", "VSHTUNIT", METRES, notes),
    }
    rows = values(table, {}).assign(**measures)
    # Dates are needed only to choose between two rows of one visit.
    coded = at_visits(table, rows, [], dated=False).query("visit != 'on no date'")
    rows = at_visits(table, rows, notes, dated=coded.duplicated(["patient_id", "visit"]).any())
    height = visits["patient_id"].map(rows.pop("height").groupby(rows["patient_id"]).median())

    key, when = ["patient_id", "nominal_years"], nominal_years(rows["visit"].replace("sc", "bl"))
    note_count(notes, "Weights dropped as unscheduled", rows.loc[when.isna(), "weight"].count())
    rows = one_a_visit(table, rows[when.notna()], notes)
    # Sorted by code, the weight at bl comes before its stand-ins at m0 and sc.
    rows = rows.assign(nominal_years=when[rows.index]).sort_values("visit").drop_duplicates(key)
    bmi = visits[key].join(rows.set_index(key)["weight"], on=key)["weight"] / height**2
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
