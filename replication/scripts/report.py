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
import yaml
from sphinx.application import Sphinx

from adprog.report.names import data_label, exhibit_file
from job import job, snakemake

report = Path(snakemake.output[0]).parent
run, replication = report.parent, Path(snakemake.params.replication)
site = replication / "site"
notebooks = {
    Path(file).relative_to(run / "notebooks").as_posix(): file for file in snakemake.input.notebooks
}


def all_claims() -> pd.DataFrame:
    verdicts = pd.concat(
        [pd.DataFrame(columns=["id"]), *map(pd.read_csv, snakemake.input.verdicts)]
    )
    columns = ["paper", "id", "claim", "section", "notebook", "published_figure"]
    return pd.read_csv(replication / "claims.csv")[columns].merge(verdicts, on="id").fillna("")


def not_built(exhibit: dict[str, Any]) -> str | None:
    file = run / exhibit_file(exhibit["paper"], exhibit["exhibit"])
    return pd.read_csv(file).iloc[0].get("not_built") if file.suffix == ".csv" else None


def front_page(claims: pd.DataFrame) -> str:
    papers = yaml.safe_load((replication / "papers.yaml").read_text(encoding="utf-8"))
    listed = pd.read_csv(replication / "exhibits.csv")
    for file in map(Path, snakemake.input.about):
        paper, about = file.parent.name, json.loads(file.read_text(encoding="utf-8"))
        pages = [page for page in notebooks if page.startswith(f"{paper}/")]
        exhibits = listed[listed["paper"] == paper].to_dict("records")
        papers[paper] |= {
            "label": data_label(about),
            "pages": {Path(page).stem.partition("_")[2]: page for page in pages},
            "claims": claims[claims["paper"] == paper].to_dict("records"),
            "exhibits": [row | {"not_built": not_built(row)} for row in exhibits],
        }
        if paper == "beyond":
            targets = pd.read_csv(run / exhibit_file(paper, "Table of targets"))
            papers[paper]["targets"] = targets.to_markdown(index=False)
    return jinja2.Template((site / "index.md").read_text(encoding="utf-8")).render(
        papers=papers,
        synthetic=about["synthetic"],
        settings=snakemake.params.settings,
        given=snakemake.params.given,
        only=snakemake.wildcards.get("paper"),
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
    claims = all_claims()
    (source / "index.md").write_text(front_page(claims), encoding="utf-8")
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
    claims.to_csv(run / "claims.csv", index=False)
