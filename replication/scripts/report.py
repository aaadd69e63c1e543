"""Builds the site: the executed notebooks, the verdicts, a gallery and the run's provenance."""

import json
import shutil
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args

import jinja2
import nbformat
import pandas as pd
import yaml
from markupsafe import Markup
from sphinx.application import Sphinx

import provenance
from adprog.report.names import anchor, data_label, exhibit_file
from adprog.report.verdicts import Verdict
from job import RUN, job, snakemake
from pages import as_page

REPLICATION = Path(snakemake.params.replication)
SITE = REPLICATION / "site"
NOTEBOOKS = {f"{Path(f).parent.name}/{Path(f).stem}": f for f in snakemake.input.notebooks}
PAGES = {(page.split("/")[0], page.split("/")[1].partition("_")[2]): page for page in NOTEBOOKS}
CLAIM_COLUMNS = ["paper", "id", "claim", "section", "notebook", "published_figure"]


def html_table(table: pd.DataFrame) -> Markup:
    cells = "".join(map(str.strip, table.to_html(index=False, border=0).splitlines()))
    return Markup(f'<div class="scroll">{cells}</div>')


def described(exhibit: dict[str, Any]) -> dict[str, Any]:
    file = exhibit_file(exhibit["paper"], exhibit["exhibit"])
    exhibit |= {"file": file, "anchor": anchor(exhibit["exhibit"])}
    if file.endswith(".csv"):
        head = pd.read_csv(RUN / file, dtype=str, nrows=6, keep_default_na=False).iloc[:, :7]
        reason = head.iloc[0].get("not_built")
        exhibit |= {"not_built": reason} if reason else {"preview": html_table(head)}
    return exhibit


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
            "exhibits": [*map(described, own_exhibits)],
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
        "inputs": pd.read_parquet(snakemake.input.checksums),
        "versions": provenance.versions(),
        "table": html_table,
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
    for folder in (f"{kind}/{paper}" for kind in ("tables", "figures") for paper, _ in PAGES):
        shutil.copytree(RUN / folder, built / folder, dirs_exist_ok=True)
    provenance.graph(jobs).savefig(built / "workflow.png", dpi=130, bbox_inches="tight")
    shutil.rmtree(RUN / "report", ignore_errors=True)
    built.replace(RUN / "report")
    claims[[*CLAIM_COLUMNS, *verdicts.columns[1:]]].to_csv(RUN / "claims.csv", index=False)
