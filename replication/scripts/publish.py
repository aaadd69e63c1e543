"""Refreshes the tracked copies of the reference run's outputs, and the tables in the docs."""

import re
import shutil
from pathlib import Path

import pandas as pd

from adprog.report.names import exhibit_file
from job import RUN, job, snakemake


def verdicts() -> str:
    claims = pd.read_csv(snakemake.input.claims)
    counts = pd.crosstab(claims["paper"], claims["verdict"])
    return counts.rename_axis("Claims, on synthetic data").to_markdown()


def targets() -> str:
    return pd.read_csv(RUN / exhibit_file("beyond", "Table of targets")).to_markdown(index=False)


def exhibits() -> str:
    lines = ["| Paper | Exhibit | Shows | Made by |", "|---|---|---|---|"]
    for row in pd.read_csv("replication/exhibits.csv").itertuples():
        (notebook,) = Path("replication/rendered", row.paper).glob(f"?_{row.notebook}.ipynb")
        file = exhibit_file(row.paper, row.exhibit).replace("tables/", "replication/tables/")
        links = f"[{row.exhibit}](../{file})", f"[{notebook.name}](../{notebook})"
        lines.append(f"| {row.paper} | {links[0]} | {row.what_it_shows} | {links[1]} |")
    return "\n".join(lines)


with job():
    for built, tracked in snakemake.params.folders.items():
        shutil.rmtree(tracked, ignore_errors=True)
        shutil.copytree(built, tracked)
    shutil.copy(snakemake.input.claims, "replication/tables")
    pages = {"README.md": verdicts, "docs/forecasting.md": targets, "docs/exhibits.md": exhibits}
    for page, table in pages.items():
        block = rf"(?s)(?<=<!-- {table.__name__} -->).*(?=<!-- /{table.__name__} -->)"
        text = re.sub(block, f"\n\n{table()}\n\n", Path(page).read_text(encoding="utf-8"))
        Path(page).write_text(text, encoding="utf-8")
