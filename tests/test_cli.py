import re

import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from typer.testing import CliRunner

from adprog.cli import app
from adprog.cohort import read_visits
from adprog.cohort.generator import simulate
from adprog.cohort.schema import COLUMNS
from tiny_omop import Tiny


def run(*arguments):
    return CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)


def simulate_into(folder, seed=3):
    return run("simulate", "cohort", "--out", folder, "--patients", 60, "--seed", seed)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def adni(tmp_path):
    assert simulate_into(tmp_path / "adni").exit_code == 0
    return tmp_path / "adni"


def test_a_simulated_cohort_reads_back_as_it_was_simulated(adni):
    expected = simulate(60, 3)[list(COLUMNS)]
    expected = expected.sort_values(["patient_id", "years"], ignore_index=True)
    visits = read_visits(adni).visits
    # VITALS rounds weight and height to one decimal, and ADNIMERGE rounds ADAS13 to two.
    for name, rounding in {"bmi": 0.1, "adas13": 0.005}.items():
        assert_allclose(visits.pop(name), expected.pop(name), atol=rounding)
    assert_frame_equal(visits, expected, check_dtype=False, rtol=1e-8)


def test_the_tidy_csv_is_an_exact_copy_and_itself_an_input(adni, tmp_path):
    tidy = tmp_path / "new" / "tidy.csv"
    assert "People: 60." in run("visits", adni, "--out", tidy).stderr
    assert_frame_equal(read_visits(tidy).visits, read_visits(adni).visits, check_exact=True)
    assert run("visits", tidy).stdout == tidy.read_text()


def test_an_id_that_looks_like_a_formula_is_written_as_text_and_reads_back(tmp_path):
    ids = ["'=1", "+1", "-5", "-x", "=cmd|'a'", "@a"]
    source, tidy = tmp_path / "in.csv", tmp_path / "tidy.csv"
    source.write_text("patient_id,years\n'" + "".join(f"{each},0\n" for each in ids))
    run("visits", source, "--out", tidy)
    written = [line.split(",")[0] for line in tidy.read_text().splitlines()[1:]]
    assert written == ["''=1", "'+1", "-5", "'-x", "'=cmd|'a'", "'@a"]
    assert read_visits(tidy).visits["patient_id"].tolist() == ids


def test_visits_says_what_the_cohort_supports(adni):
    run("simulate", "cohort", "--out", adni, "--patients", 90)
    assert "beyond: 90 people at spacing=1. Every exhibit." in run("visits", adni).stderr
    assert "beyond: no exhibit. GNOVA needs 50" in run("visits", adni, "--spacing", 7).stderr


def test_visits_takes_a_mapping_and_does_not_overwrite_it(tmp_path):
    data, mapping = tmp_path / "data.csv", tmp_path / "map.yaml"
    data.write_text("ID,M\n07,18\n")
    mapping.write_text("{patient_id: ID, months: M}")
    assert run("visits", data, "--columns", mapping, "--out", mapping).exit_code == 1
    assert run("visits", data, "--columns", mapping).stdout == "patient_id,years\n07,1.5\n"


def test_visits_does_not_overwrite_a_table_that_it_reads(adni):
    before = contents(adni)
    result = run("visits", adni, "--out", adni / ".." / "adni" / "VITALS.csv")
    assert "would overwrite an input" in result.stderr
    assert contents(adni) == before


def test_errors_are_one_line_on_stderr(tmp_path):
    (tmp_path / "file").touch()
    for result, name in [
        (run("visits", tmp_path / "absent.csv"), "absent.csv: no such file"),
        (run("visits", tmp_path), "no table of ADNI"),
        (simulate_into(tmp_path / "file"), "File exists"),
    ]:
        assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
        assert name in result.stderr


def test_simulate_replaces_its_own_files_and_follows_the_seed(adni):
    first = contents(adni)
    simulate_into(adni, seed=4)
    assert contents(adni)["ADNIMERGE.csv"] != first["ADNIMERGE.csv"]
    simulate_into(adni)
    assert contents(adni) == first


@pytest.mark.parametrize("name", ["ADNIMERGE.csv", "VITALS_14Aug2023.csv", "truth.csv"])
def test_simulate_leaves_other_files_alone(adni, name):
    (adni / name).write_text("someone's own data")
    before = contents(adni)
    assert f"{name}: not written by this command" in simulate_into(adni, seed=4).stderr
    assert contents(adni) == before


def test_simulated_records_give_a_matched_cohort(tmp_path):
    assert run("simulate", "ehr", "--out", tmp_path, "--patients", 240).exit_code == 0
    result = run("ehr-cohort", tmp_path, "--controls-per-case", 3)
    header, *rows = result.stdout.splitlines()
    assert header == "person_id,matched_set,is_case,index_date"
    assert len(rows) == 20 * 4
    assert re.fullmatch(r"\d+,1,1,20\d\d-\d\d-\d\d", rows[0])
    assert re.search(r"Matched to a case +60", result.stderr)
    assert run("ehr-cohort", tmp_path, "--out", tmp_path / "person.csv").exit_code == 1


def test_a_simulation_does_not_replace_real_records(tmp_path):
    (tmp_path / "PERSON.csv.gz").write_text("mine")
    assert "not written by this command" in run("simulate", "ehr", "--out", tmp_path).stderr
    assert contents(tmp_path) == {"PERSON.csv.gz": b"mine"}


def test_a_database_without_cases_says_so(tmp_path):
    result = run("ehr-cohort", Tiny(tmp_path).write())
    assert (result.exit_code, result.stdout) == (1, "")
    assert "too few cases" in result.stderr
