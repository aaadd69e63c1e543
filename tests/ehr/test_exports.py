"""One database, saved as people save them, gives the same cohort and records."""

import csv
import shutil

import duckdb
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from adprog.ehr.omop.cohort import Design, select_cohort
from adprog.ehr.omop.database import open_omop
from adprog.ehr.omop.events import create_events
from adprog.ehr.omop.pipeline import prepare
from adprog.errors import InputError


def dates(rows, write):
    return rows.assign(**{k: write(pd.to_datetime(rows[k])) for k in rows.filter(regex="_date$")})


def athena(rows, path):
    if path.name == "concept":
        stray = pd.DataFrame({"concept_id": [1, 2], "concept_name": ['"5 inch', "NA"]})
        rows = dates(pd.concat([rows, stray]), lambda each: each.dt.strftime("%Y%m%d"))
    rows.to_csv(f"{path}.csv", sep="\t", index=False, quoting=csv.QUOTE_NONE)


def shards(rows, path):
    path.mkdir()
    for number in range(3):
        rows[number::3].to_csv(path / f"{number:06}.csv.gz", index=False)


def floats(rows, path):
    rows = dates(rows, lambda each: (each - pd.Timestamp(0)).dt.total_seconds())
    rows.astype(dict.fromkeys(rows.select_dtypes(int), float)).to_csv(f"{path}.csv", index=False)


def blank_lines(rows, path):
    remark = "two\nlines" if "person_id" in rows else ""
    text = rows.assign(remark=remark).to_csv(sep="\t")
    path.with_suffix(".tsv").write_text(f"\n\n{text}\n")


def in_duckdb(rows, path):
    with duckdb.connect(path.with_name("cdm.duckdb")) as db:
        db.register("rows", dates(rows, lambda each: each))
        db.execute(
            f"CREATE SCHEMA IF NOT EXISTS v5; CREATE TABLE v5.{path.name.upper()} AS FROM rows"
        )


FORMS = {
    "athena": athena,
    "shards": shards,
    "floats": floats,
    "duckdb": in_duckdb,
    "parquet": lambda rows, path: dates(rows, lambda d: d.dt.tz_localize("UTC")).to_parquet(
        f"{path}.parquet"
    ),
    "upper case, with offsets": lambda rows, path: (
        dates(rows, lambda each: each.dt.strftime("%Y-%m-%d 23:30:00+00:00"))
        .rename(columns=str.upper)
        .to_csv(path.with_name(f"{path.name.upper()}.CSV"), index=False, na_rep="NA")
    ),
    "a European spreadsheet": lambda rows, path: rows.to_csv(
        f"{path}.csv", sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n"
    ),
    "parquet in a time zone, by partition": lambda rows, path: (
        dates(rows, lambda each: each.dt.tz_localize("Europe/Berlin"))
        .assign(half=rows.index % 2)
        .to_parquet(path, partition_cols=["half"])
    ),
    "parquet at an offset": lambda rows, path: dates(
        rows, lambda each: each.dt.tz_localize("+05:30")
    ).to_parquet(f"{path}.parquet"),
    "numbered parts": lambda rows, path: [
        rows[i::2].to_csv(f"{path}_part{i}_0.csv.gz", index=False) for i in range(2)
    ],
    "blank lines": blank_lines,
    "a title, spaced headers and empty rows": lambda rows, path: path.with_suffix(
        ".csv"
    ).write_text(
        "Export; site 1, 2024\n\n"
        + rows.rename(columns=lambda name: f" {name.replace('_', ' ').title()}").to_csv(index=False)
        + ("," * (rows.shape[1] - 1) + "\n") * 2
    ),
    "old Mac line ends": lambda rows, path: rows.to_csv(f"{path}.csv", lineterminator="\r"),
    "shuffled, and all twice": lambda rows, path: (
        pd.concat([rows, rows]).sample(frac=1, random_state=0).to_csv(f"{path}.csv", index=False)
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_records(form, omop, records, tmp_path):
    (folder := tmp_path / "it's [an] export").mkdir()
    for file in omop.glob("*.csv"):
        FORMS[form](pd.read_csv(file, dtype={"condition_source_value": str}), folder / file.stem)
    prepare(folder / "cdm.duckdb" if form == "duckdb" else folder, Design(), tmp_path, threads=1)
    assert_frame_equal(pd.read_parquet(tmp_path / "people.parquet"), records.people)
    assert_frame_equal(pd.read_parquet(tmp_path / "features.parquet"), records.features)
    assert_frame_equal(pd.read_parquet(tmp_path / "records.parquet"), records.entries, atol=1e-5)


def test_an_absent_or_empty_modality_is_named_and_left_out(omop, tmp_path):
    folder = shutil.copytree(omop, tmp_path / "omop")
    for table in ("measurement", "concept_ancestor", "observation_period"):
        (folder / f"{table}.csv").unlink()
    for name in ("observation", "measurement_old", "concept_class"):
        (folder / f"{name}.csv").write_text("")
    prepare(folder, Design(), tmp_path, threads=1)
    notes = pd.read_parquet(tmp_path / "notes.parquet")["note"]
    assert notes.str.split().str[0].tolist() == ["Not", "CONCEPT_ANCESTOR", "Labs:", "Function:"]
    assert "measurement_old.csv" in notes[0]
    kept = pd.read_parquet(tmp_path / "features.parquet")["modality"].unique()
    assert [*kept] == ["Demographics", "Diagnoses", "Drugs", "Procedures"]


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("drug_exposure.csv", None, "no table DRUG_EXPOSURE"),
        ("drug_exposure_part2.csv", "", "more than one copy of DRUG_EXPOSURE"),
        ("measurement.csv.bz2", "", "measurement.csv.bz2 must be unpacked"),
        ("measurement.parquet", "secret", "not a Parquet file"),
        ("drug_exposure.csv", "{header},person_id\n", "two columns have one name"),
        ("drug_exposure.csv", "{header}\n4.6e18,2020-01-01,5\n", "float too long"),
        ("PERSON.parquet", "", "more than one copy of PERSON"),
        ("person.csv", "person_id,gender_concept_id\n1,2\n", "PERSON has no column year_of_birth"),
        ("drug_exposure.csv", "{header}\n1,03/04/2020,5\n", "start_date .* year first"),
        (
            "drug_exposure.csv",
            "Title\n{header}\n\n1,2020-02-30,5\n",
            "exposure.csv, row 4: .*start_date",
        ),
        ("drug_exposure.csv", "{header}\nsecret,2020-01-01,5\n", "person_id .* whole number"),
        ("drug_exposure.csv", "{header}\n1.5,2020-01-01,5\n", "person_id .* whole number"),
        ("drug_exposure.csv", "{header}\n1,2020-01-01,5\nsecret\n", "drug_exposure.csv, line 3"),
    ],
)
def test_a_fault_is_named_and_no_cell_is_quoted(tiny, file, text, message):
    tiny.case(1)
    path = tiny.write() / file
    if text is None:
        path.unlink()
    else:
        text = text.format(header="person_id,drug_exposure_start_date,drug_concept_id")
        path.write_text(text.replace(",5\n", ",715997\n"))
    with pytest.raises(InputError, match=message) as error, open_omop(tiny.folder) as db:
        select_cohort(db, Design())
    assert "secret" not in str(error.value)


def test_a_fault_in_parquet_is_named_by_row(tiny):
    tiny.case(1)
    file = tiny.write() / "drug_exposure.csv"
    rows = pd.read_csv(file).assign(drug_exposure_start_date="secret")
    pd.concat([pd.read_csv(file)[:1], rows]).to_parquet(file.with_suffix(".parquet"))
    file.unlink()
    with (
        pytest.raises(InputError, match=r"parquet, row 2: .*first\.$"),
        open_omop(tiny.folder) as db,
    ):
        select_cohort(db, Design())


def test_too_few_cases_are_refused(tiny):
    tiny.case(1)
    with pytest.raises(InputError, match="Too few cases: 1 meet the rule and 0 of them"):
        prepare(tiny.write(), Design(), tiny.folder / "out")


def mapped(path):
    """Everybody's rows, as if all had an index date in the far future."""
    with open_omop(path) as db:
        flow = select_cohort(db, Design()).flow.set_index("criterion")["people"]
        db("""CREATE TABLE members AS SELECT person_id, row_number() OVER () AS person,
            max(day) + 1 AS cutoff FROM condition_occurrence GROUP BY person_id""")
        return flow, create_events(db).set_index("modality")


def test_synthea(outside):
    folder = outside / "omop/synthea1k"
    conditions = pd.read_csv(folder / "CONDITION_OCCURRENCE.csv.gz")
    diagnosed = conditions.query("condition_concept_id in [378419, 4043241]")["person_id"]
    flow, rows = mapped(folder)
    assert (flow.iloc[0], flow.iloc[1]) == (1130, diagnosed.nunique())
    assert flow["With dementia drugs as the rule asks"] > 0
    assert rows.loc["Diagnoses", "to_ccs"] == 0 < rows.loc["Diagnoses", "mapped"]


def test_synthea_as_csv_and_as_parquet(outside):
    first, second = map(mapped, sorted(outside.glob("omop/synthea27nj/*.zip")))
    assert first[0].iloc[0] == 28
    assert first[1].loc["Labs", "mapped"] > 0
    assert_frame_equal(first[1], second[1])


def test_mimics_padded_codes(outside):
    flow, rows = mapped(outside / "omop/mimic_demo")
    assert flow.iloc[0] == 12
    codes = pd.read_csv(outside / "omop/mimic_demo/condition_occurrence.csv", dtype=str)
    is_icd = codes["condition_source_value"].str.fullmatch(r"[A-Z\d]\d\w+ *")
    assert rows.loc["Diagnoses", "to_ccs"] == is_icd.sum() > 0
