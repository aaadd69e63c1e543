"""What the scripts that fit or score risk models share."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from adprog.ehr.records import Records
from adprog.ehr.study.replicates import Replicates
from job import snakemake

CORRECTED = snakemake.wildcards.cohort != "published"


def load_records() -> Records:
    return Records.load(snakemake.input.extract)


def load_predictions() -> pd.DataFrame:
    return pd.concat(map(pd.read_parquet, snakemake.input.predictions), ignore_index=True)


def replicates_of(records: Records) -> Replicates:
    params = snakemake.params
    return Replicates(records.people, CORRECTED, params.draws, params.fewest_cases)


def save(tables: Mapping[str, pd.DataFrame], out: Mapping[str, Path]) -> None:
    for name, table in tables.items():
        table.to_parquet(out[name], index=False)
