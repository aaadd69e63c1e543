"""Builds the site: the executed notebooks, the verdicts, a gallery and the run's provenance."""

import json
import shutil
import sys
from collections import Counter
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args

import jinja2
import nbformat
import pandas as pd
import yaml
from sphinx.application import Sphinx

import provenance
from adprog.report.blocks import html_table
from adprog.report.labels import plain
from adprog.report.names import anchor, data_label, exhibit_file
from adprog.report.verdicts import Verdict
from job import RUN, job, snakemake
from pages import as_page, thumbnails

REPLICATION = Path(snakemake.params.replication)
SITE = REPLICATION / "site"
NOTEBOOKS = {f"{Path(f).parent.name}/{Path(f).stem}": f for f in snakemake.input.notebooks}
PAGES = {(page.split("/")[0], page.split("/")[1].partition("_")[2]): page for page in NOTEBOOKS}
CLAIM_COLUMNS = ["paper", "id", "claim", "section", "notebook", "published_figure"]


def gallery_of(paper: str, listed: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The paper's exhibits, and then the figures that we add."""
    shown = {
        place: thumbnail | {"page": page, "anchor": place}
        for page, file in NOTEBOOKS.items()
        if page.startswith(f"{paper}/")
        for place, thumbnail in thumbnails(file).items()
    }
    for row in listed:
        row |= {"file": exhibit_file(paper, row["exhibit"]), "anchor": anchor(row["exhibit"])}
        row |= shown.pop(row["anchor"], {})
        if row["file"].endswith(".csv") and "preview" not in row:
            row["not_built"] = pd.read_csv(RUN / row["file"])["not_built"].item()
    return listed + [row for row in shown.values() if "file" in row]


def papers_of(claims: pd.DataFrame) -> dict[str, Any]:
    papers = yaml.safe_load((REPLICATION / "papers.yaml").read_text(encoding="utf-8"))
    exhibits = pd.read_csv(REPLICATION / "exhibits.csv")
    for file in map(Path, snakemake.input.about):
        name, about = file.parent.name, json.loads(file.read_text(encoding="utf-8"))
        own_claims, own_exhibits = (
            [row | {"page": PAGES[name, row["notebook"]]} for row in rows.to_dict("records")]
            for rows in (claims[claims["paper"] == name], exhibits[exhibits["paper"] == name])
        )
        tally = Counter(row["verdict"] for row in own_claims)
        papers[name] |= {
            "label": data_label(about),
            "pages": [page for (paper, _), page in PAGES.items() if paper == name],
            "claims": own_claims,
            "tally": [(verdict, tally[verdict]) for verdict in get_args(Verdict) if tally[verdict]],
            "exhibits": gallery_of(name, own_exhibits),
        }
    return papers


def write_pages(source: Path, claims: pd.DataFrame, jobs: pd.DataFrame) -> None:
    for page, file in NOTEBOOKS.items():
        (source / page).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(as_page(file), source / f"{page}.ipynb")
    papers, settings = papers_of(claims), snakemake.params.settings
    targets = RUN / exhibit_file("beyond", "Table of targets")
    values = {
        "papers": papers,
        "judged": {name: paper for name, paper in papers.items() if paper.get("claims")},
        "targets": pd.read_csv(targets) if "pages" in papers["beyond"] else None,
        "only": snakemake.wildcards.get("paper"),
        "synthetic": not {"cohort", "omop"} & settings.keys(),
        "settings": settings,
        "resolved": yaml.safe_dump(settings, allow_unicode=True),
        "usage": provenance.usage(jobs),
        "inputs": pd.read_parquet(snakemake.input.checksums).set_index("file"),
        "versions": provenance.versions(),
        "table": partial(html_table, words=str),  # Files and rules keep their exact names.
        "plain": plain,
    }
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(SITE), autoescape=True)
    for page in templates.list_templates(["md"]):
        (source / page).write_text(templates.get_template(page).render(values), encoding="utf-8")


with job(), TemporaryDirectory(dir=RUN, prefix=".site") as scratch:
    source, built = Path(scratch, "source"), Path(scratch, "html")
    verdicts = pd.concat(
        [pd.DataFrame(columns=["id"]), *map(pd.read_csv, snakemake.input.verdicts)]
    )
    claims = pd.read_csv(REPLICATION / "claims.csv").merge(verdicts, on="id").fillna("")
    jobs = provenance.jobs_behind(snakemake.input.notebooks, RUN)
    write_pages(source, claims, jobs)
    streams: dict[str, Any] = {"status": sys.stderr, "warning": sys.stderr}
    sphinx = Sphinx(
        source, SITE, built, Path(scratch, "trees"), "html", warningiserror=True, **streams
    )
    sphinx.build()
    if sphinx.statuscode:
        sys.exit("Sphinx warned of a fault in the site.")
    for paper, kind in product({paper for paper, _ in PAGES}, ("tables", "figures")):
        shutil.copytree(RUN / kind / paper, built / kind / paper)
    provenance.graph(jobs).savefig(built / "workflow.png", dpi=130, bbox_inches="tight")
    shutil.rmtree(RUN / "report", ignore_errors=True)
    built.replace(RUN / "report")
    claims[[*CLAIM_COLUMNS, *verdicts.columns[1:]]].to_csv(RUN / "claims.csv", index=False)
