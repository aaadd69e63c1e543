"""Refreshes the tracked copies of the reference run's outputs."""

import re
import shutil
from pathlib import Path

import pandas as pd

from job import job, snakemake


def verdict_table() -> str:
    claims = pd.read_csv(snakemake.input.claims)
    counts = pd.crosstab(claims["paper"], claims["verdict"])
    return counts.rename_axis("Claims, on synthetic data").to_markdown()


with job():
    for built, tracked in snakemake.params.folders.items():
        shutil.rmtree(tracked, ignore_errors=True)
        shutil.copytree(built, tracked)
    shutil.copy(snakemake.input.claims, "replication/tables")
    readme, block = Path("README.md"), r"(?s)(?<=<!-- verdicts -->).*(?=<!-- /verdicts -->)"
    text = re.sub(block, f"\n\n{verdict_table()}\n\n", readme.read_text(encoding="utf-8"))
    readme.write_text(text, encoding="utf-8")
