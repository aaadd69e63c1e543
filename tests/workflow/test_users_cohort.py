"""One build on a user's table, with values planted in it that must go nowhere else."""

import hashlib
import os
import re
import shutil

import pandas as pd
import pytest
from builds import TINY, assert_complete, checkout, listed, snakemake
from matplotlib.image import imread

from adprog.cohort import read_visits
from adprog.cohort.generator import simulate
from adprog.report.support import support
from browser import faults_of

CSV = "=my <b>'visits'{2}.csv"
USERS_RUN = [*TINY, "--config", f"cohort={CSV}", "columns=columns.yaml", "spacing=2"]
MAPPING = "{patient_id: Who, date: When, age: Age, mmse: Score, hypertension: BP}"
# No encoded image can hold these by chance, since each has a hyphen.
PLANTED = rb"zq7x-|19[6-8]\d-\d\d-\d\d"
# Every Python process of the build notes here any use of the network.
WATCHER = """
import os, sys
def note(event, arguments):
    sends = event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple)
    if sends or event == "socket.getaddrinfo":
        with open(os.environ["NETWORK_LOG"], "a") as log:
            print(event, file=log)
sys.addaudithook(note)
open(os.environ["NETWORK_LOG"], "a").close()
"""


def contents(folder):
    """All but what git ignores."""
    files = (file for file in folder.rglob("*") if file.is_file())
    ignored = {"results", ".snakemake", "__pycache__"}
    return {file: file.read_bytes() for file in files if not ignored & {*file.parts}}


@pytest.fixture(scope="module")
def watch(tmp_path_factory):
    return tmp_path_factory.mktemp("watch")


@pytest.fixture(scope="module")
def project(tmp_path_factory, watch):
    """MMSE every second year. Three people have hypertension, and two came only once."""
    folder = checkout(tmp_path_factory.mktemp("a project"))
    visits = simulate(82)
    visits = visits[(visits["years"] == 0) | ~visits["patient_id"].isin(["81", "82"])]
    dates = pd.Timestamp("1961-02-17") + pd.to_timedelta(730 * visits["nominal_years"], "D")
    table = {"Who": "=zq7x-<i>" + visits["patient_id"], "When": dates.dt.date, "Age": visits["age"]}
    table |= {"Score": visits["mmse"], "BP": visits["patient_id"].isin(["1", "2", "3"])}
    pd.concat([pd.DataFrame(table), pd.DataFrame(table)[:2]]).to_csv(folder / CSV)
    (folder / "columns.yaml").write_text(MAPPING)
    (watch / "sitecustomize.py").write_text(WATCHER)
    watched = os.environ | {"PYTHONPATH": str(watch), "NETWORK_LOG": str(watch / "network.log")}

    before = contents(folder)
    code, output = snakemake(folder, *USERS_RUN, env=watched)
    assert code == 0, output
    (watch / "output.log").write_text(output)
    after = contents(folder)
    (watch / "changed.log").write_text(
        " ".join(str(f) for f in before | after if before.get(f) != after.get(f))
    )
    return folder


@pytest.fixture
def run(project):
    return project / "results/real"


def test_what_a_cohort_lacks_is_named_and_the_rest_is_built(run):
    claims = assert_complete(run)
    assert claims.loc["gnova_c07", "verdict"] == "inconclusive"
    assert "cdrsb" in claims.loc["gnova_c07", "note"]
    assert "cdrsb" in pd.read_csv(run / "tables/gnova/table_7.csv")["not_built"].item()
    table_4 = pd.read_csv(run / "tables/gnova/table_4.csv").query("inputs == '0;1' and visit == 2")
    assert table_4[["paper", "published", "corrected", "corrected_last_value"]].gt(0).all(axis=None)
    assert len(table_4) == 2
    assert pd.read_csv(run / "tables/beyond/table_of_forward_forecasts.csv")["model"].nunique() == 7


def test_adprog_visits_foretells_which_exhibits_are_not_built(project, run):
    lines = support(read_visits(project / CSV, project / "columns.yaml").visits, spacing=2)
    for paper, line in zip(["gnova", "gelir"], lines, strict=False):
        tables = [name for name in listed("exhibits.csv", [paper])["exhibit"] if "Table" in name]
        files = {
            name: run / f"tables/{paper}/{name.lower().replace(' ', '_')}.csv" for name in tables
        }
        not_built = {name for name, file in files.items() if "not_built" in pd.read_csv(file)}
        assert {*re.findall(r"Table \w+", line)} == not_built


def test_only_the_main_models_train_for_longer(run):
    epochs = pd.read_parquet(run / "data/gnova/history.parquet").groupby("variant")["epoch"].max()
    assert epochs[epochs > 1].to_dict() == {"corrected": 2, "published": 2}
    assert epochs["full"] == 1


def test_mmse_stands_in_for_adas13(run):
    claims = pd.read_csv(run / "claims.csv", index_col="id")
    assert claims.loc["gelir_c01", "note"].endswith("Tested on MMSE.")
    assert len(pd.read_csv(run / "tables/gelir/table_s1.csv").dropna(subset="AIC")) == 2 * 9


def test_no_id_or_date_leaves_the_data_folder(project, run, watch):
    assert len({*re.findall(PLANTED, (project / CSV).read_bytes())}) > 2
    files = [*run.rglob("*"), *project.glob(".snakemake/log/*"), watch / "output.log"]
    shown = [f for f in files if f.is_file() and not {"data", "fits", "_static"} & {*f.parts}]
    assert {".png", ".ipynb", ".csv", ".html", ".log"} <= {file.suffix for file in shown}
    assert not [file for file in shown if re.search(PLANTED, file.read_bytes())]


def test_plots_of_individuals_are_private(run):
    private = {file.relative_to(run / "private") for file in run.glob("private/*/*/*.png")}
    expected = ["gnova/figure_2", "gnova/figure_3", "gnova/figure_4", "gelir/figure_1"]
    assert {f"figures/{name}.png" for name in [*expected, "beyond/figure_of_three_people"]} <= {
        *map(str, private)
    }
    in_report = {file.read_bytes() for file in (run / "report").rglob("*.png")}
    for figure in private:
        assert len(imread(run / figure)) < 100 < len(imread(run / "private" / figure))
        assert (run / "private" / figure).read_bytes() not in in_report


def test_a_few_people_are_never_counted_exactly(run):
    table_1 = pd.read_csv(run / "tables/gnova/table_1.csv", dtype=str)
    counts = table_1[table_1.apply(lambda row: "ypertension" in " ".join(row.dropna()), axis=1)]
    assert "<5" in counts["ours"].tolist()
    assert not counts["ours"].isin(["1", "2", "3", "4", "77"]).any()
    assert pd.read_csv(run / "tables/gnova/table_of_eligibility.csv")["people"][0] == "80 + <5"
    assert "repeats: <5" in (run / "notebooks/gnova/1_data.ipynb").read_text(encoding="utf-8")


def test_a_files_name_stays_text(run):
    page = (run / "report/gnova/1_data.html").read_text(encoding="utf-8")
    assert "=my &lt;b&gt;" in page
    assert "=my <b>" not in page


def test_nothing_is_changed_outside_the_run_and_nothing_uses_the_network(project, watch):
    assert (watch / "changed.log").read_text() == (watch / "network.log").read_text() == ""


def test_the_report_opens_from_disk(run):
    assert "It needs the setting <code" in (run / "report/index.html").read_text("utf-8")
    assert faults_of(run / "report") == []


def test_provenance_has_the_inputs_hash(project, run):
    checksum = hashlib.sha256((project / CSV).read_bytes()).hexdigest()
    assert checksum in (run / "report/provenance.html").read_text("utf-8")


def rebuilt(project, *settings):
    output = snakemake(project, "--dry-run", *USERS_RUN, *settings)[1]
    return {*re.findall(r"(?m)^(?:local)?(?:rule|checkpoint) (\w+):", output)} - {"all"}


@pytest.mark.parametrize(
    ("file", "stale", "fresh"),
    [
        ("lib/adprog/forecast/random_slopes.py", "gnova_random_slopes", "gnova_fit beyond_fit"),
        ("lib/adprog/forecast/models/trees.py", "beyond_fit", "gnova_fit gnova_notebook_data"),
        ("lib/adprog/mixed/newton.py", "gelir_sample beyond_fit", "gnova_fit read_visits"),
        ("lib/adprog/report/rivals.py", "beyond_notebook_parts", "beyond_fit gelir_notebook_data"),
        ("lib/adprog/cohort/formats/nacc.yaml", "read_visits gnova_grid", ""),
        ("columns.yaml", "read_visits gelir_sample", ""),
        (CSV, "read_visits gnova_grid", ""),
    ],
)
def test_a_changed_file_rebuilds_just_what_depends_on_it(project, tmp_path, file, stale, fresh):
    kept = shutil.copy2(project / file, tmp_path / "kept")
    (project / file).write_text(kept.read_text() + "\n")
    rules = rebuilt(project)
    shutil.copy2(kept, project / file)
    assert {*stale.split()} <= rules
    assert not {*fresh.split()} & rules


def test_a_changed_setting_rebuilds_just_what_depends_on_it(project):
    assert rebuilt(project) == set()
    assert rebuilt(project, "birth_window=9") == {"report"}
    rules = rebuilt(project, "seed=1")
    assert {"gnova_fit", "gelir_fit", "beyond_fit"} <= rules
    assert not {"read_visits", "gnova_grid"} & rules


def test_a_missing_exhibit_fails_the_build(project):
    with (project / "replication/exhibits.csv").open("a") as exhibits:
        exhibits.write("gnova,Table 99,3.7,Not made by any notebook,no,earlier_work\n")
    code, output = snakemake(project, "gnova_notebook_earlier_work", *USERS_RUN)
    assert code != 0
    assert re.search(r"MissingOutputException[^$]*table_99\.csv", output)
