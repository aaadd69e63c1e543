"""The real workflow, in a copy of the checkout, at a tiny scale."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from matplotlib.image import imread

from adprog.cohort.generator import simulate
from adprog.ehr.simulator import write_omop
from adprog.errors import InputError
from adprog.report.names import exhibit_file
from execution import execute
from tiny_omop import Tiny

ROOT = Path(__file__).parents[1]
SIZES = "{patients: 80, epochs: 1, trials: 1, controls: 2, ehr_patients: 1100}"
TINY = ["--configfile", "tiny.yaml"]
CSV = "my visits.csv"
USERS_RUN = [*TINY, "--config", f"cohort={CSV}", "columns=columns.yaml", "spacing=2"]
PLANTED_ID = "zq7x-"  # with a character that no encoded image can hold


def checkout(folder):
    for name in ("replication", "notebooks", "profiles", "lib"):
        shutil.copytree(
            ROOT / name, folder / name, ignore=shutil.ignore_patterns("rendered", "tables")
        )
    shutil.copy(ROOT / "Snakefile", folder)
    (folder / "tiny.yaml").write_text(f"scale: quick\nscales: {{quick: {SIZES}}}")
    return folder


def snakemake(folder, *arguments):
    result = subprocess.run(
        [Path(sys.executable).with_name("snakemake"), *arguments],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    return result.returncode, result.stdout


def listed(name, papers):
    return pd.read_csv(ROOT / "replication" / name).query("paper in @papers")


def assert_complete(run, papers=("gnova", "gelir")):
    for row in listed("exhibits.csv", papers).itertuples():
        assert (run / exhibit_file(row.paper, row.exhibit)).stat().st_size > 0
    claims = pd.read_csv(run / "claims.csv", index_col="id")
    assert claims.index.tolist() == listed("claims.csv", papers)["id"].tolist()
    for notebook in run.glob("notebooks/*/*.ipynb"):
        cells = nbformat.read(notebook, as_version=4).cells
        assert not [
            out for cell in cells for out in cell.get("outputs", []) if out.get("name") == "stderr"
        ]
    return claims


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A finished run on a user's table: MMSE and age alone, every second year."""
    folder = checkout(tmp_path_factory.mktemp("a project"))
    visits = simulate(80)
    table = {"Who": PLANTED_ID + visits["patient_id"], "Months": 24 * visits["nominal_years"]}
    pd.DataFrame(table | {"Age": visits["age"], "Score": visits["mmse"]}).to_csv(folder / CSV)
    (folder / "columns.yaml").write_text("{patient_id: Who, months: Months, age: Age, mmse: Score}")
    code, output = snakemake(folder, *USERS_RUN)
    assert code == 0, output
    return folder


def test_what_a_cohort_lacks_is_named_and_the_rest_is_built(project):
    run = project / "results/real"
    claims = assert_complete(run)
    assert claims.loc["gnova_c07", "verdict"] == "inconclusive"
    assert "cdrsb" in claims.loc["gnova_c07", "note"]
    for name in ("table_7", "table_c1", "table_c2", "table_c5", "table_d1"):
        assert "cdrsb" in pd.read_csv(run / f"tables/gnova/{name}.csv")["not_built"].item()
    table_4 = pd.read_csv(run / "tables/gnova/table_4.csv").query("inputs == '0;1' and visit == 2")
    assert table_4[["paper", "published", "corrected", "corrected_last_value"]].gt(0).all(axis=None)
    assert len(table_4) == 2


def test_mmse_stands_in_for_adas13(project):
    run = project / "results/real"
    claims = pd.read_csv(run / "claims.csv", index_col="id")
    assert claims.loc["gelir_c01", "note"].endswith("Tested on MMSE.")
    assert len(pd.read_csv(run / "tables/gelir/table_s1.csv").dropna(subset="AIC")) == 2 * 9
    assert "ventricles" in pd.read_csv(run / "tables/gelir/table_s3.csv")["not_built"].item()


def test_a_users_data_stays_in_its_run(project):
    run = project / "results/real"
    assert not any((project / name).exists() for name in ("figures", "replication/tables"))
    for folder in ("notebooks", "tables", "report", "logs"):
        files = [file for file in (run / folder).rglob("*") if file.is_file()]
        assert files
        assert not [file for file in files if PLANTED_ID.encode() in file.read_bytes()]
    for name in ("gnova/figure_2", "gnova/figure_3", "gnova/figure_4", "gelir/figure_1"):
        figure = f"figures/{name}.png"
        assert len(imread(run / figure)) < 100 < len(imread(run / "private" / figure))


def test_the_report_opens_from_disk(project):
    pages = [*(project / "results/real/report").rglob("*.html")]
    pages = [page for page in pages if "_static" not in page.parts]
    assert len(pages) > len([*ROOT.glob("notebooks/g[ne]*/*.ipynb")])
    assert "It needs the setting <code" in (project / "results/real/report/index.html").read_text(
        "utf-8"
    )
    for page in pages:
        for link in re.findall(r'(?:src|href)="([^"#?]+)', page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), (page, link)


def test_only_what_depends_on_a_change_is_rebuilt(project):
    assert "Nothing to be done" in snakemake(project, "--dry-run", *USERS_RUN)[1]
    library = project / "lib/adprog/forecast/random_slopes.py"
    library.write_text(library.read_text() + "\n")
    _, output = snakemake(project, "--dry-run", *USERS_RUN)
    assert "rule gnova_random_slopes" in output
    assert "rule gnova_fit" not in output
    assert "rule gelir_fit" not in output


def test_a_missing_exhibit_fails_the_build(project):
    with (project / "replication/exhibits.csv").open("a") as exhibits:
        exhibits.write("gnova,Table 99,3.7,Not made by any notebook,no,earlier_work\n")
    code, output = snakemake(project, "gnova_notebook_earlier_work", *USERS_RUN)
    assert code != 0
    assert re.search(r"MissingOutputException[^$]*table_99\.csv", output)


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
@pytest.mark.parametrize("paper", ["gnova", "gelir"])
def test_paquid(tmp_path, paquid, paper):
    settings = [f"cohort={paquid}", "columns=replication/columns/paquid.yaml", "spacing=2.3"]
    code, output = snakemake(checkout(tmp_path), paper, "--config", "scale=quick", *settings)
    assert code == 0, output
    assert_complete(tmp_path / "results/real", [paper])
