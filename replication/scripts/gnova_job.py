"""What the scripts that train or predict share."""

import pandas as pd

from adprog.forecast.experiment import Experiment
from job import snakemake


def load_experiment() -> Experiment:
    grid, params = pd.read_parquet(snakemake.input.grid), snakemake.params
    return Experiment(grid, snakemake.wildcards.outcome, params.spacing, params.seed)
