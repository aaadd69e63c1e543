"""The package, installed with no extras in a new environment outside the checkout."""

import subprocess
import sys

import pytest
from builds import ROOT, assert_complete, snakemake
from typer.testing import CliRunner

from adprog.cli import app
from browser import faults_of


def test_init_writes_a_workbook_and_never_overwrites_one(tmp_path):
    assert CliRunner().invoke(app, ["init", str(tmp_path)]).exit_code == 0
    code, output = snakemake(tmp_path, "--dry-run")
    assert code == 0
    assert "rule simulate_cohort" in output
    assert "publish" not in output.split()
    assert "exists already" in CliRunner().invoke(app, ["init", str(tmp_path)]).stderr


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_workbook_builds_its_report(tmp_path, source):
    """From git, this installs the last commit."""

    def run(program, *arguments, cwd=tmp_path):
        subprocess.run([tmp_path / "my env/bin" / program, *arguments], cwd=cwd, check=True)

    subprocess.run([sys.executable, "-m", "venv", tmp_path / "my env"], check=True)
    if source == "wheel":
        run("pip", "wheel", "--quiet", "--no-deps", ROOT)
    package = next(tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}")
    run("pip", "install", "--quiet", "--constraint", ROOT / "constraints.txt", package)
    run("adprog", "init", "my workbook")
    run("snakemake", "--config", "scale=quick", cwd=tmp_path / "my workbook")
    built = tmp_path / "my workbook/results/synthetic"
    assert len(assert_complete(built, ["gnova", "grud_retain", "gelir"])) == 47
    assert (built / "report/gallery.html").read_text("utf-8").count('<div class="card">') == 61
    assert faults_of(built / "report") == []
