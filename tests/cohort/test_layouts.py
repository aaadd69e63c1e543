"""One cohort through every layout, and through the ways in which people save each."""

import csv

import layouts
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layouts import write
from pandas.testing import assert_frame_equal

from adprog.cohort import read_visits
from adprog.cohort.notes import Advice, Lack, Total
from adprog.cohort.schema import COLUMNS
from adprog.errors import InputError

VISITS = layouts.cohort()
OASIS = ["patient_id", "years", "age", "sex", "education", "apoe4", "cdrsb", "mmse"]
NACC = [*COLUMNS[: COLUMNS.index("mmse") + 1]]
LAYOUTS = {
    **{f"ADNIMERGE {s}": (layouts.adnimerge(VISITS, s), COLUMNS) for s in ("csv", "r", "tadpole")},
    **{f"ADNI {era}": (layouts.adni(VISITS, era), COLUMNS) for era in ("current", "labels", "old")},
    **{f"NACC {freeze}": (layouts.nacc(VISITS, freeze), NACC) for freeze in (62, 75)},
    "OASIS-3": (layouts.oasis3(VISITS), OASIS),
}
ADNI = LAYOUTS["ADNI labels"][0]


def assert_is_the_cohort(visits, columns=COLUMNS):
    assert_frame_equal(visits, VISITS[[*columns]], check_dtype=False, rtol=1e-9)


@pytest.mark.parametrize(("tables", "columns"), LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_tidy_table(tmp_path, tables, columns):
    assert_is_the_cohort(read_visits(write(tmp_path, tables)).visits, columns)


@settings(derandomize=True, deadline=None, database=None, max_examples=25)
@given(
    layout=st.sampled_from([*LAYOUTS]),
    dialect=st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ","), ("|", ".")]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
    title=st.sampled_from(["", "Export; all sites, 2024\n\n", "RID\n"]),
    header=st.sampled_from([str, str.lower, " {} ".format]),
    blank=st.sampled_from(["", "\n", "  \n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    order=st.integers(0, 1000),
)
def test_how_a_download_is_saved_makes_no_difference(
    tmp_path_factory, layout, dialect, line_end, encoding, title, header, blank, quoting, order
):
    def save(table, file):
        table = table.sample(frac=1, random_state=order).rename(columns=header)
        options = {"sep": dialect[0], "decimal": dialect[1], "quoting": quoting}
        text = table.infer_objects().to_csv(index=False, lineterminator="\n", **options)
        file.write_text(title + text.replace("\n", f"\n{blank}", 5), encoding, newline=line_end)

    tables, columns = LAYOUTS[layout]
    folder = write(tmp_path_factory.mktemp("saved"), tables, save)
    assert_is_the_cohort(read_visits(folder).visits, columns)


@pytest.mark.parametrize("time", ["years: years", "days: days", "date: date", "age: age"])
def test_a_spreadsheet_with_any_kind_of_time(tmp_path, time):
    with pd.ExcelWriter(tmp_path / "clinic.xlsx") as book:
        pd.DataFrame({"Read me": ["First"]}).to_excel(book, sheet_name="Notes")
        table = VISITS.assign(patient_id=VISITS["patient_id"].astype(int))
        table.to_excel(book, sheet_name="Visits", startrow=2, startcol=1, index=False)
    (tmp_path / "map.yaml").write_text(f"{{patient_id: patient id, {time}, sex: Sex, mmse: MMSE}}")
    visits = read_visits(tmp_path / "clinic.xlsx", tmp_path / "map.yaml").visits
    assert_is_the_cohort(
        visits.drop(columns="age", errors="ignore"), ["patient_id", "years", "sex", "mmse"]
    )


def test_a_doubtful_spreadsheet_is_refused_by_place(tmp_path):
    table, file = (
        pd.DataFrame({"patient_id": "a", "years": [0, 1], "mmse": [30, 45]}),
        tmp_path / "a.xlsx",
    )
    table.to_excel(file, startrow=3)
    with pytest.raises(InputError, match=r"a\.xlsx, column mmse, row 6"):
        read_visits(file)
    with pd.ExcelWriter(file, mode="a") as book:
        table.to_excel(book, sheet_name="Copy")
    with pytest.raises(InputError, match="2 sheets"):
        read_visits(file)
    file.write_text("patient_id,years\na,0\n")
    with pytest.raises(InputError, match="not a spreadsheet"):
        read_visits(file)


def test_a_spreadsheets_error_cells_are_missing_and_counted(tmp_path):
    cells = {"mmse": [30, "#DIV/0!", "#REF!"], "unread": "#VALUE!"}
    pd.DataFrame({"patient_id": "a", "years": [0, 1, 2], **cells}).to_excel(tmp_path / "a.xlsx")
    cohort = read_visits(tmp_path / "a.xlsx")
    assert cohort.visits["mmse"].fillna(99).tolist() == [30, 99, 99]
    assert "Error cells of a.xlsx taken as missing: 2." in cohort.notes


def test_notes_that_are_not_for_every_audience_have_a_kind(tmp_path):
    table = layouts.adnimerge(VISITS[:3], "r")["adnimerge.csv"]
    notes = read_visits(write(tmp_path, {"ADNIMERGE.csv": table})).notes
    assert [(type(note), note.split()[1]) for note in notes] == [
        (str, "ADNI's"),
        (Advice, "is"),
        (Lack, "VITALS"),
        (Lack, "MODHACH"),
        (Total, "3."),
        (Lack, "values"),
    ]


@pytest.mark.parametrize("layout", ["ADNIMERGE tadpole", "NACC 62", "OASIS-3"])
def test_a_renamed_file_is_known_by_its_header(tmp_path, layout):
    table = max(LAYOUTS[layout][0].values(), key=lambda each: each.size)
    visits = read_visits(write(tmp_path, {"my data.csv": table}) / "my data.csv").visits
    assert_is_the_cohort(visits[["patient_id", "years", "mmse"]], ["patient_id", "years", "mmse"])


def test_beside_adnimerge_the_separate_tables_are_read_when_named(tmp_path):
    write(tmp_path, ADNI | {"ADNIMERGE.csv": layouts.adnimerge(VISITS[:5], "r")["adnimerge.csv"]})
    merged = read_visits(tmp_path)
    assert len(merged.visits) == 5
    assert any("name the DXSUM file" in note for note in merged.notes)
    separate = read_visits(tmp_path / "DXSUM.csv")
    assert_is_the_cohort(separate.visits)
    assert "People dropped for not being enrolled, or having no baseline date: 1." in separate.notes


def test_tables_may_lie_in_subfolders_among_other_studies(tmp_path):
    tables = {
        f"part {n % 3}/{name}" if n > 1 else name: each
        for n, (name, each) in enumerate(ADNI.items())
    }
    write(tmp_path, tables | {"BHR_FAQ_15Oct2024.csv": ADNI["ARM.csv"]})
    (tmp_path / "DXSUM.xlsx").touch()
    assert_is_the_cohort(read_visits(tmp_path).visits)


MMSE = """\
RID,VISCODE,VISCODE2,VISDATE,MMSCORE,HAS_QC_ERROR
10001,4_sc,sc,2023-01-01,20,0
10001,4_sc,sc,2023-06-01,28,0
10001,4_m12,,2024-07-01,27,0
10001,uns1,uns1,2024-12-30,26,0
10001,4_m24,m24,2025-07-01,3,1
7,v01,sc,2011-01-01,30,
7,init,m72,2017-01-01,-1,
7,y1,,2018-01-01,29,
7,sc,sc,2016-01-01,15,
7,v11,m12,2002-01-01,14,
8,f,f,2011-01-01,12,
8,v01,sc,2013-01-01,12,
"""
REGISTRY = """\
PHASE,RID,VISCODE,VISCODE2,EXAMDATE,RGCONDCT,VISTYPE
ADNI4,10001,4_bl,,7/2/23,,3
ADNI2,7,v03,bl,1/2/11,,1
ADNI3,7,y1,m84,1/2/18,,1
ADNI1,8,bl,bl,2/21/11,0,
ADNI2,8,v03,bl,2/21/13,,3
"""
SCANS = """\
RID,VISCODE2,EXAMDATE,ST10CV,OVERALLQC
7,scmri,2011-01-01,1000,Pass
7,scmri,2011-01-01,1100,Partial
7,m84,2018-01-01,5,Fail
"""


def test_rescreens_rollovers_and_unscheduled_visits_worked_out_by_hand(tmp_path):
    texts = {"MMSE.csv": MMSE, "REGISTRY.csv": REGISTRY, "UCSFFSX51_11_08_19_30Aug2023.csv": SCANS}
    expected = {
        "patient_id": ["10001"] * 3 + ["7"] * 2,
        "years": [days / 365.25 for days in (0, 365, 547, 0, 2557)],
        "mmse": [28.0, 27, 26, 30, 29],
        "icv": [None, None, None, 1050, None],
        "nominal_years": [0, None, None, 0, 7],
    }
    visits = read_visits(write(tmp_path, texts, lambda text, file: file.write_text(text))).visits
    assert_frame_equal(visits, pd.DataFrame(expected))


def with_cell(name, column, value):
    table = ADNI[name].astype({column: object})
    return {name: table.assign(**{column: table[column].mask(table.index == 3, value)})}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (with_cell("MMSE.csv", "MMSCORE", 45), "MMSE.csv, column MMSCORE, row 5"),
        (with_cell("CDR.csv", "CDHOME", 19), "CDR.csv, column CDMEMORY and .*, row 5"),
        (with_cell("APOERES.csv", "GENOTYPE", "4-Mar"), "APOERES.csv, column GENOTYPE, row 5"),
        (with_cell("PTDEMOG.csv", "PTDOB", "Apr-31"), "PTDEMOG.csv, column PTDOB, row 5"),
        (with_cell("PTDEMOG.csv", "PTDOB", "04/1831"), "PTDEMOG.csv, column PTDOB, row 5"),
        (with_cell("FAQ.csv", "VISDATE", "soon"), "FAQ.csv, column VISDATE, row 5"),
        ({"MMSE_1Jan2024.csv": ADNI["MMSE.csv"]}, "more than one copy of MMSE"),
        ({"DXSUM_PDXCONV.csv": ADNI["DXSUM.csv"]}, "more than one copy of DXSUM"),
        ({"ADAS.csv": ADNI["FAQ.csv"]}, "ADAS.csv: no column named TOTAL13"),
        (
            {"MMSE.csv": pd.concat([ADNI["MMSE.csv"][:1].assign(MMSCORE=1), ADNI["MMSE.csv"]])},
            "rows 2 and 3",
        ),
        (
            {
                "FAQ.csv": pd.concat(
                    [ADNI["FAQ.csv"][:1].assign(VISDATE="2023-01-01"), ADNI["FAQ.csv"]]
                )
            },
            "FAQ.csv, column VISCODE2, row 2",
        ),
        (layouts.nacc(VISITS), "adni and nacc files"),
    ],
)
def test_doubtful_tables_are_refused_by_place(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        read_visits(write(tmp_path, ADNI | changes))


def test_global_cdr_is_never_taken_for_the_sum_of_boxes(tmp_path):
    ((name, table),) = layouts.nacc(VISITS).items()
    table["CDRGLOB"] = table.pop("CDRSUM").clip(0, 3).round()
    assert "cdrsb" not in read_visits(write(tmp_path, {name: table})).visits
    (tmp_path / "map.yaml").write_text("{patient_id: NACCID, age: NACCAGE, cdrsb: CDRGLOB}")
    with pytest.raises(InputError, match=r"column CDRGLOB, row .* global CDR"):
        read_visits(tmp_path / name, tmp_path / "map.yaml")


def test_a_further_adni_column_loses_its_missing_codes_unless_it_is_signed(tmp_path):
    table = layouts.adnimerge(VISITS[:3], "r")["adnimerge.csv"].assign(
        MOCA=[-1, 25, -4], PACC=[-1, -2.5, 3]
    )
    visits = read_visits(write(tmp_path, {"ADNIMERGE.csv": table}), extra=["MOCA", "PACC"]).visits
    assert visits[["MOCA", "PACC"]].fillna(99).to_numpy().T.tolist() == [
        [99, 25, 99],
        [-1, -2.5, 3],
    ]
