"""Builds the site from the executed notebooks, with a front page of verdicts and exhibits."""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jinja2
import nbformat
import pandas as pd
from sphinx.application import Sphinx

from adprog.report.names import data_label, exhibit_file
from job import job, snakemake

report = Path(snakemake.output[0]).parent
run, site = report.parent, Path(snakemake.params.site)
notebooks = {
    str(Path(file).relative_to(run / "notebooks")): file for file in snakemake.input.notebooks
}


def not_built(exhibit: dict[str, Any]) -> str | None:
    file = run / exhibit_file(exhibit["paper"], exhibit["exhibit"])
    return pd.read_csv(file).iloc[0].get("not_built") if file.suffix == ".csv" else None


def front_page() -> str:
    about = json.loads(Path(snakemake.input.about).read_text(encoding="utf-8"))
    exhibits = pd.read_csv(snakemake.input.exhibits).dropna(subset="notebook").to_dict("records")
    return jinja2.Template((site / "index.md").read_text(encoding="utf-8")).render(
        data=data_label(about),
        synthetic=about["synthetic"],
        settings=snakemake.params.settings,
        pages={Path(page).stem.partition("_")[2]: page for page in notebooks},
        claims=pd.read_csv(snakemake.input.claims, keep_default_na=False).to_dict("records"),
        exhibits=[row | {"not_built": not_built(row)} for row in exhibits],
    )


def with_code_folded(file: str) -> nbformat.NotebookNode:
    notebook = nbformat.read(file, as_version=4)
    for cell in notebook.cells:
        is_plumbing = any("parameters" in tag for tag in cell.metadata.get("tags", []))
        cell.metadata.tags = ["remove-cell" if is_plumbing else "hide-input"]
    return notebook


with job(), TemporaryDirectory(dir=run) as scratch:
    source, built = Path(scratch, "source"), Path(scratch, "html")
    for page, file in notebooks.items():
        (source / page).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(with_code_folded(file), source / page)
    (source / "index.md").write_text(front_page(), encoding="utf-8")
    sphinx = Sphinx(
        source,
        site,
        built,
        Path(scratch, "doctrees"),
        "html",
        status=sys.stderr,
        warning=sys.stderr,
        warningiserror=True,
    )
    sphinx.build()
    if sphinx.statuscode:
        sys.exit("Sphinx warned of a fault in the site.")
    shutil.rmtree(report, ignore_errors=True)
    built.replace(report)
