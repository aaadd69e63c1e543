"""What a build refuses, leaves out and publishes."""

import re

import pandas as pd
import pytest
from builds import CSV, ROOT, TINY, assert_complete, checkout, snakemake

from adprog.cohort.generator import simulate
from adprog.ehr.simulator import write_omop
from adprog.errors import InputError
from execution import execute
from tiny_omop import Tiny


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("cohrot=visits.csv", "'cohrot' was unexpected"),
        ("scale=huge", "Setting scale: 'huge' is not one of"),
        ("spacing=0", "Setting spacing"),
        ("run=../figures", "Setting run"),
        ("cohort=absent.csv", "absent.csv: no such file"),
        ("cohort=", "Setting cohort"),
        ("columns=columns.yaml", "set cohort too"),
        ("cohort=visits.csv", r"visits\.csv.*mmse.*row 3"),
        ("cohort=few.csv", "GNOVA needs 50 people"),
        ("omop=absent", "absent: no such file or folder"),
        ("omop=profiles", "no table PERSON"),
        ("omop=tiny", "Too few cases"),
    ],
)
def test_bad_input_stops_before_training(tmp_path, setting, message):
    (checkout(tmp_path) / "visits.csv").write_text("patient_id,years,mmse\na,0,30\na,1,45\n")
    (tmp_path / "few.csv").write_text("patient_id,years,mmse\na,0,30\na,1,25\na,2,20\n")
    (tmp_path / "tiny").mkdir()
    Tiny(tmp_path / "tiny").write()
    code, output = snakemake(tmp_path, "--config", setting)
    assert code != 0
    assert re.search(message, output)
    assert "Traceback" not in output
    assert not [*tmp_path.glob("results/*/fits")]


@pytest.mark.slow
def test_a_paper_whose_columns_are_lacking_is_left_out(tmp_path):
    visits = simulate(80)[["patient_id", "years", "age", "ventricles"]]
    visits.to_csv(checkout(tmp_path) / CSV)
    code, output = snakemake(tmp_path, *TINY, "--config", f"cohort={CSV}")
    assert code == 0, output
    assert_complete(tmp_path / "results/real", ["gelir"])
    page = (tmp_path / "results/real/report/index.html").read_text(encoding="utf-8")
    assert "The cohort must have cdrsb or mmse." in page


def test_a_paper_without_its_data_is_not_filled_in(tmp_path):
    (checkout(tmp_path) / "visits.csv").write_text("patient_id,years,mmse\na,0,30\n")
    code, output = snakemake(tmp_path, "grud_retain", "--config", "cohort=visits.csv")
    assert code != 0
    assert "needs the setting omop" in output


@pytest.mark.slow
def test_a_users_health_records(tmp_path):
    """Just enough cases, no labs or procedures, and a formula among the names."""
    write_omop(omop := checkout(tmp_path) / "my omop", 1080)
    for table in ("measurement", "procedure_occurrence"):
        (omop / f"{table}.csv").unlink()
    for file in omop.glob("*.csv"):
        rows = pd.read_csv(file, dtype=str)
        planted = {"person_id": "7654321" + rows["person_id"]} if "person_id" in rows else {}
        if "concept_name" in rows:
            planted["concept_name"] = "=$\\x$ <b>" + rows["concept_name"]
        rows.assign(**planted).filter(regex="^(?!condition_source)").to_csv(file, index=False)
    code, output = snakemake(tmp_path, "--config", "scale=quick", f"omop={omop}")
    assert code == 0, output
    run = tmp_path / "results/real"
    claims = assert_complete(run, ["grud_retain"])
    assert "Procedures" in claims.loc["grud_retain_c08", "note"]
    assert (run / "private/figures/grud_retain/figure_7.png").exists()
    unsafe = {".csv": r'|(^|,)"?=', ".html": r"|x\$? <b>", ".log": ""}
    for file in (file for file in run.rglob("*") if file.suffix in unsafe):
        text = file.read_text(encoding="utf-8")
        assert not re.search(r"(?m)\b7654321\d" + unsafe[file.suffix], text), file


@pytest.mark.parametrize(
    ("settings", "publishes"),
    [([], True), (["seed=1"], False), (["run=synthetic", "cohort=Snakefile"], False)],
)
def test_only_the_reference_run_refreshes_tracked_files(tmp_path, settings, publishes):
    arguments = ["--config", *settings] if settings else []
    code, output = snakemake(checkout(tmp_path), "--dry-run", *arguments)
    assert code == 0
    assert bool(re.search(r"^publish +1$", output, re.MULTILINE)) == publishes


def test_no_other_run_can_be_asked_to_publish(tmp_path):
    code, output = snakemake(checkout(tmp_path), "publish", "--config", "cohort=Snakefile")
    assert code != 0
    assert "No rule to produce publish" in output


def test_an_unknown_notebook_parameter_is_an_error(tmp_path):
    source = ROOT / "notebooks/gnova/1_data.ipynb"
    with pytest.raises(InputError, match="dta"):
        execute(source, tmp_path / "out.ipynb", {"dta": "x"}, tmp_path / "log.ipynb")


@pytest.mark.slow
def test_two_synthetic_builds_give_the_same_tables_and_notebooks(tmp_path):
    runs = []
    for name in ("first", "second"):
        code, output = snakemake(checkout(tmp_path / name), *TINY)
        assert code == 0, output
        runs.append(tmp_path / name / "results/synthetic")
    assert_complete(runs[0], ["gnova", "grud_retain", "gelir"])
    for file in [*runs[0].glob("tables/*/*"), *runs[0].glob("notebooks/*/*")]:
        assert file.read_bytes() == (runs[1] / file.relative_to(runs[0])).read_bytes(), file


@pytest.mark.slow
@pytest.mark.parametrize("paper", ["gnova", "gelir", "beyond"])
def test_paquid(tmp_path, paquid, paper):
    settings = [f"cohort={paquid}", "columns=replication/columns/paquid.yaml", "spacing=2.3"]
    code, output = snakemake(checkout(tmp_path), paper, "--config", "scale=quick", *settings)
    assert code == 0, output
    assert_complete(tmp_path / "results/real", [paper])
