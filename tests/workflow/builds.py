"""The real workflow, in a copy of the checkout, at a tiny scale."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd

from adprog.report.names import exhibit_file

ROOT = Path(__file__).parents[2]
SIZES = """{patients: 80, epochs: 1, main_factor: 2, trials: 1, controls: 2, ehr_patients: 1100,
  beyond_folds: 1}"""
TINY = ["--configfile", "tiny.yaml"]
CSV = "my visits.csv"


def checkout(folder):
    for name in ("replication", "notebooks", "profiles", "lib"):
        unread = shutil.ignore_patterns("rendered", "tables", "__pycache__")
        shutil.copytree(ROOT / name, folder / name, ignore=unread)
    shutil.copy(ROOT / "Snakefile", folder)
    (folder / "tiny.yaml").write_text(f"scale: quick\nscales: {{quick: {SIZES}}}")
    return folder


def start(folder, *arguments, **options):
    command = [Path(sys.executable).with_name("snakemake"), *arguments]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True} | options
    return subprocess.Popen(command, cwd=folder, **options)


def snakemake(folder, *arguments, **options):
    process = start(folder, *arguments, **options)
    output = process.communicate()[0]
    return process.returncode, output


def listed(name, papers):
    return pd.read_csv(ROOT / "replication" / name).query("paper in @papers")


def assert_complete(run, papers=("gnova", "gelir")):
    for row in listed("exhibits.csv", papers).itertuples():
        assert (run / exhibit_file(row.paper, row.exhibit)).stat().st_size > 0
    claims = pd.read_csv(run / "claims.csv", index_col="id")
    assert claims.index.tolist() == listed("claims.csv", papers)["id"].tolist()
    for notebook in run.glob("notebooks/*/*.ipynb"):
        cells = nbformat.read(notebook, as_version=4).cells
        outputs = [out for cell in cells for out in cell.get("outputs", [])]
        assert not [out for out in outputs if out.get("name") == "stderr"], notebook
    return claims
