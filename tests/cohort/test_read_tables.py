"""Tidy and mapped tables, as people save them."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from adprog.cohort import read_visits, sheets
from adprog.errors import InputError

CLEAN = """\
patient_id,years,sex,hypertension,mmse,ravlt_learning,icv
007,0,Female,1,29,-1,1500000.5
007,1.25,Female,1,,-4,1400000
P912,-0.5,Male,0,25,3,1300000
"""
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
EXPECTED = pd.DataFrame(
    {
        "patient_id": ["007", "007", "P912"],
        "years": [0, 1.25, -0.5],
        "sex": ["Female", "Female", "Male"],
        "hypertension": [1.0, 1, 0],
        "mmse": [29, np.nan, 25],
        "ravlt_learning": [-1.0, -4, 3],
        "icv": [1500000.5, 1400000, 1300000],
    }
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

SAME = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "no final newline": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1500000", "1.500.000"),
    "thousands commas": CLEAN.replace("1500000.5", '"1,500,000.5"'),
    "spaces": CLEAN.replace(",", " , "),
    "header spelling": CLEAN.replace("patient_id", "Patient ID").replace("t_l", "T.L"),
    "title": "Clinic export, 2024\n\n" + CLEAN,
    "blank rows": HEADER + "\n  \n,,,,,,\n".join(ROWS),
    "shuffled and repeated": HEADER + "".join(ROWS[::-1]) + ROWS[0],
    "words": CLEAN.replace("Female,1", "f.,Yes").replace("Male,0", "MALE,false"),
    "missing spelling": CLEAN.replace(",,", ",#N/A,"),
    "number spelling": CLEAN.replace(",0,F", ",.0,F").replace("-", "−").replace("29", "2.9e1"),
    "unknown column": CLEAN.replace("\n", ',"a,\nb"\n').replace('"a,\nb"', "remarks", 1),
    "empty column": CLEAN.replace("\n", ",\n").replace("icv,", "icv,faq"),
}

REFUSED = {
    "out of range": (CLEAN.replace(",25,", ",45,"), "column mmse, row 4: .* from 0 to 30"),
    "row count": ("Title\n" + CLEAN.replace("\nP", "\n\nP").replace(",25,", ",45,"), "row 6"),
    "text": (CLEAN.replace("1400000", "P912"), "column icv, row 3: expected a number"),
    "overflow": (CLEAN.replace("1400000", "1e999"), "column icv, row 3"),
    "sex code": (CLEAN.replace("Male", "1"), "column sex, row 4: .* mapping"),
    "mixed marks": (CLEAN.replace("1.25", '"1,25"'), "column years, row [34]"),
    "thousands or decimals": ("patient_id;years;icv\nP912;0;1,500\n", "icv, row 2: .*thousands"),
    "conflict": (CLEAN + ROWS[2].replace("25", "24"), "rows 4 and 5: .* different mmse"),
    "no id": (CLEAN.replace("P912", ""), "column patient_id, row 4"),
    "total": (CLEAN + "Total,0.75,,,,,\n", "row 5: this is a summary"),
    "no times": ("patient_id,years\nP912,\n", "column years: no row has a time"),
    "missing column": (CLEAN.replace("years", "t"), "no column named years"),
    "no header": ("".join(ROWS), "no column named patient_id"),
    "repeated column": (CLEAN.replace("icv", "MMSE"), "more than one column is named mmse"),
    "extra cell": (CLEAN.replace("1.25", "1,25"), "row 3: expected 7 cells"),
    "lost cell": (CLEAN.replace(",,", ","), "row 3: expected 7 cells"),
    "open quote": ('patient_id,years,note\nP912,0,"a\nP912,1,b\n', "row 2: a quote"),
    "header only": (HEADER, "no rows"),
    "empty": ("", "empty"),
}


@pytest.fixture
def read(tmp_path):
    def read(text, mapping=None, encoding="utf-8"):
        (tmp_path / "data.csv").write_bytes(text.encode(encoding))
        (tmp_path / "map.yaml").write_text(mapping or "")
        return read_visits(tmp_path / "data.csv", mapping and tmp_path / "map.yaml")

    return read


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_a_file_as_people_save_it_gives_the_right_values(read, text):
    assert_frame_equal(read(text).visits, EXPECTED, check_exact=True)


@pytest.mark.parametrize(("text", "message"), REFUSED.values(), ids=REFUSED)
def test_a_bad_file_is_refused_by_place_and_without_an_id(read, text, message):
    with pytest.raises(InputError, match=f"data.csv.*{message}") as caught:
        read(text)
    assert "p912" not in str(caught.value).lower()


def test_other_encodings_and_huge_files_are_refused(read, monkeypatch):
    with pytest.raises(InputError, match="not UTF-8"):
        read(CLEAN, encoding="utf-16")
    monkeypatch.setattr(sheets, "MAX_TEXT_BYTES", len(CLEAN) - 1)
    with pytest.raises(InputError, match="over the limit"):
        read(CLEAN)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_too_many_lines_are_refused_before_any_is_parsed(read, monkeypatch, end):
    monkeypatch.setattr(sheets, "MAX_LINES", len(ROWS))
    assert_frame_equal(read(CLEAN.replace("\n", end)).visits, EXPECTED)
    with pytest.raises(InputError, match="over the limit of 3 lines"):
        read((HEADER + "ragged\n" + "".join(ROWS)).replace("\n", end))


def test_dropped_rows_are_counted(read):
    cohort = read(CLEAN + ROWS[0] * 2 + "P912,,Male,0,20,3,\n")
    assert "Rows dropped as repeats: 2." in cohort.notes
    assert "Rows dropped for having no years: 1." in cohort.notes
    assert_frame_equal(cohort.visits, EXPECTED)


def test_every_digit_survives_a_round_trip(read):
    years = np.sort(np.random.default_rng(0).normal(size=500))
    visits = pd.DataFrame({"patient_id": "01", "years": years})
    assert_frame_equal(read(visits.to_csv(index=False)).visits, visits, check_exact=True)


@pytest.mark.parametrize(
    ("time", "later", "earlier", "years"),
    [
        ("years: T", "3", "1", [1, 3]),
        ("months: T", "18", "6", [0.5, 1.5]),
        ("days: T", "1461", "0", [0, 4]),
        ("age: T", "72.5", "70", [0, 2.5]),
        ("date: T", "2014-02-01 09:30:00", "2010-02-01", [0, 4]),
        ("date: T", "13/02/2010", "01/02/2010", [0, 12 / 365.25]),
        ("date: T", "2/13/2010", "2/1/2010", [0, 12 / 365.25]),
        ("date: {column: T, format: '%d/%m/%Y'}", "02/03/2010", "01/03/2010", [0, 1 / 365.25]),
    ],
)
def test_each_kind_of_time_becomes_years(read, time, later, earlier, years):
    text = f"ID,T,MMSE\n1,{later},20\n1,{earlier},28\n"
    visits = read(text, f"{{patient_id: ID, {time}, mmse: MMSE}}").visits
    assert visits["years"].tolist() == pytest.approx(years)
    assert visits["mmse"].tolist() == [28, 20]


@pytest.mark.parametrize("mapping", [None, "{patient_id: patient_id, date: When}"])
def test_a_further_column_named_months_is_not_the_time(tmp_path, mapping):
    file, columns = tmp_path / "data.csv", tmp_path / "map.yaml"
    file.write_text("patient_id,years,When,months\n1,0,2010-02-01,7\n1,4,2014-02-01,6\n")
    columns.write_text(mapping or "")
    visits = read_visits(file, mapping and columns, extra=["months"]).visits
    assert visits[["years", "months"]].to_numpy().tolist() == [[0, 7], [4, 6]]


def test_a_mapping_recodes_and_blanks_one_column_at_a_time(read):
    mapping = """
    patient_id: ID
    age: age
    sex: {column: male, values: {no: Female, yes: Male}}
    hypertension: {column: BP, values: {0: 0, 1: 1, 2: 1}, missing: 9}
    mmse: {column: MMSE, missing: [88, -4]}
    """
    text = "ID,age,male,BP,MMSE\n1,88,no,2.0,88.0\n2,70,YES,9,9\n"
    expected = {
        "patient_id": ["1", "2"],
        "years": [0.0, 0],
        "age": [88.0, 70],
        "sex": ["Female", "Male"],
        "hypertension": [1, np.nan],
        "mmse": [np.nan, 9],
    }
    assert_frame_equal(read(text, mapping).visits, pd.DataFrame(expected))


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ("date: When", "data.csv, column When, row 3: day and month"),
        ("date: T", "data.csv, column T, row 2 .*expected a date"),
        ("years: T, mmse: Score", "data.csv: no column named Score"),
        ("years: T, sex: {column: T, values: {1: Male}}", "data.csv, column T, row 3"),
        ("years: T, msme: T", "map.yaml: unknown key msme"),
        ("years: {column: T, mising: [9]}", "map.yaml, key years.mising"),
        ("years: T, years: ID", "map.yaml.* years is given twice"),
        ("years: T, months: T", "map.yaml: name patient_id, and one of"),
        ("mmse: T", "map.yaml: name patient_id, and one of"),
        ("years: {column: T, format: '%Y'}", "map.yaml, key years: only date"),
        ("date: {column: When, format: '%Q'}", "map.yaml, key date.format"),
        ("date: {column: When, format: '%d/%d'}", "map.yaml, key date.format"),
        ("years: [T", "map.yaml, line 1: not valid YAML"),
    ],
)
def test_a_mapping_that_cannot_work_is_refused(read, entries, message):
    with pytest.raises(InputError, match=message):
        read("ID,T,When\n1,1,01/01/2010\n1,2,02/03/2011\n", f"{{patient_id: ID, {entries}}}")


def test_listing_source_files_does_not_load_pandas(tmp_path):
    (tmp_path / "ADNIMERGE.csv").touch()
    code = (
        "import sys, adprog.cli as cli; cli.data.source_files('.'); print('pandas' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).strip() == b"False"


def test_the_paquid_mapping_reads_the_real_file(paquid):
    visits = read_visits(
        paquid, Path(__file__).parents[2] / "replication/columns/paquid.yaml"
    ).visits
    raw = pd.read_csv(paquid)
    assert list(visits) == ["patient_id", "years", "age", "sex", "education", "mmse"]
    assert (len(visits), visits["patient_id"].nunique()) == (2250, 500)
    assert visits["years"].eq(0).sum() == 500
    assert visits["sex"].eq("Male").sum() == raw["male"].sum()
    assert visits["mmse"].sum() == raw["MMSE"].sum()
