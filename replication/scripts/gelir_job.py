"""What the scripts that fit mixed models share."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from adprog.mixed.gelir.models import Analysis
from job import snakemake

WHICH = {"protocol": "published", **snakemake.wildcards}


def load_analysis() -> Analysis:
    return Analysis.of(pd.read_parquet(snakemake.input.sample), **WHICH)


def save(tables: Mapping[str, pd.DataFrame], out: Mapping[str, Path]) -> None:
    for name, table in tables.items():
        table.assign(**WHICH).to_parquet(out[name], index=False)
