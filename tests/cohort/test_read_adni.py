"""ADNI's tables, with invented rows in the documented layouts."""

import pandas as pd
import pytest
from numpy import nan
from pandas.testing import assert_frame_equal

from adprog.cohort import read_visits, source_files
from adprog.errors import InputError

ADNIMERGE = """\
RID,VISCODE,DX_bl,AGE,PTGENDER,MMSE,RAVLT_learning,ABETA,DX,MMSE_bl,Years_bl
2,bl,LMCI,74.5,Male,28,-1,>1700,MCI,28,0
2,m06,LMCI,74.5,Male,-1,2,,,28,0.5
2,m12,LMCI,74.5,Male,-4,-4,,Dementia,28,1.25
2,uns1,LMCI,74.5,Male,20,1,,Dementia,28,1.5
31,bl,SMC,80,Female,30,5,<200,CN,30,0
31,m0,SMC,80,Female,,,,,30,0
31,m12,SMC,80,Female,29,6,,CN,30,1
"""
VITALS = """\
Phase,RID,VISCODE,VISCODE2,VSWEIGHT,VSWTUNIT,VSHEIGHT,VSHTUNIT
ADNI1,2,sc,sc,180,1,70,1
ADNI1,2,bl,bl,-1,-1,-4,-4
ADNI1,2,m06,m06,181,,-4,-4
ADNI1,2,m12,m12,79,2,70,2
ADNI2,0031,v01,sc,60,2,160,2
ADNI2,0031,v03,bl,64,2,-4,-4
ADNI2,0031,v11,m12,240,2,-4,-4
ADNI2,0031,uns1,uns1,65,2,-4,-4
ADNI2,99,v01,sc,90,2,180,2
"""
MODHACH = "RID,VISCODE,HMHYPERT\n2,sc,1\n31,sc,-1\n99,sc,0\n"

EXPECTED = pd.DataFrame(
    {
        "patient_id": ["2"] * 4 + ["31"] * 2,
        "years": [0, 0.5, 1.25, 1.5, 0, 1],
        "age": [74.5, 75, 75.75, 76, 80, 81],
        "sex": ["Male"] * 4 + ["Female"] * 2,
        # 180 lb is 81.647 kg and 70 in is 1.778 m: 81.647 / 3.1613, 79 / 3.1613, and 64 / 1.6².
        "bmi": [25.827, nan, 24.990, nan, 25, nan],
        "hypertension": [1, 1, 1, 1, nan, nan],
        "diagnosis": ["MCI", nan, "Dementia", "Dementia", "CN", "CN"],
        "mmse": [28, nan, nan, 20, 30, 29],
        "ravlt_learning": [-1.0, 2, -4, 1, 5, 6],
        "baseline_diagnosis": ["LMCI"] * 4 + ["SMC"] * 2,
        "nominal_years": [0, 0.5, 1, nan, 0, 1],
    }
)


def write(folder, **tables):
    for name, text in tables.items():
        (folder / f"{name}.csv").write_text(text)
    return folder


@pytest.fixture
def download(tmp_path):
    return write(tmp_path, ADNIMERGE=ADNIMERGE, VITALS=VITALS, MODHACH=MODHACH)


def test_a_download_gives_the_values_worked_out_by_hand(download):
    cohort = read_visits(download)
    assert_frame_equal(cohort.visits, EXPECTED, atol=1e-3)
    assert {
        "Rows coded m0 dropped in favour of a bl row: 1.",
        "Visits kept with no scheduled time in VISCODE: 1.",
        "Weights dropped for having no unit: 1.",
        "Weights dropped as unscheduled: 1.",
        "Heights dropped as implausible: 1.",
        "BMIs dropped as implausible: 1.",
    } <= set(cohort.notes)


def test_r_exports_and_tadpole_spellings_give_the_same(download):
    merge = ADNIMERGE.replace("_", ".").replace(",CN,", ",NL,").replace(",bl,", ",BL.,")
    merge = merge.replace("Dementia", "MCI to Dementia", 1)
    vitals = VITALS.replace("180,1,70,1", "180,pounds,70,inches")
    write(download, ADNIMERGE=merge, VITALS=vitals, MODHACH=MODHACH.replace("sc,1", "sc,Present"))
    assert_frame_equal(read_visits(download).visits, EXPECTED, atol=1e-3)


def test_tables_are_found_under_their_download_names(tmp_path):
    names = ["ADNIMERGE_14Aug2023", "All_Subjects_VITALS_5Oct2024", "modhach"]
    others = ["AV45VITALS_14Aug2023", "ADNIMERGE_DICT", "._VITALS", "truth"]
    write(tmp_path, **dict.fromkeys(names + others, ""))
    expected = [tmp_path / f"{name}.csv" for name in names]
    assert source_files(tmp_path) == source_files(expected[0]) == expected


def test_adnimerge_alone_says_what_it_lacks(tmp_path):
    cohort = read_visits(write(tmp_path, ADNIMERGE=ADNIMERGE) / "ADNIMERGE.csv")
    assert_frame_equal(cohort.visits, EXPECTED.drop(columns=["bmi", "hypertension"]))
    assert "No VITALS file, so there is no BMI." in cohort.notes


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("VITALS_1Jan2024", VITALS, "more than one copy of VITALS"),
        ("ADNIMERGE (1)", ADNIMERGE, "more than one copy of ADNIMERGE"),
        ("ADNIMERGE", ADNIMERGE.replace(",20,", ",45,"), "ADNIMERGE.csv, column MMSE, row 5"),
        ("ADNIMERGE", ADNIMERGE.replace("m06", "m 6"), "ADNIMERGE.csv, column VISCODE, row 3"),
        ("VITALS", MODHACH, "VITALS.csv: no column named VSWEIGHT"),
        ("VITALS", VITALS.replace("79,2", "79,3"), "VITALS.csv, column VSWTUNIT, row 5"),
        ("VITALS", VITALS + "ADNI1,2,m12,m12,90,2,,\n", "VITALS.csv, rows 5 and 11"),
    ],
)
def test_a_doubtful_download_is_refused(download, name, text, message):
    with pytest.raises(InputError, match=message):
        read_visits(write(download, **{name: text}))
