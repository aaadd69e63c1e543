from itertools import product

import pandas as pd

from adprog.cohort.splits import FOLDS
from adprog.forecast.fits import fit
from adprog.forecast.trainer import Schedule
from adprog.forecast.variants import CORRECTED, Hyperparameters, stacks
from device import ready_device
from gnova_job import load_experiment
from job import job, snakemake

with job() as out:
    experiment, params = load_experiment(), snakemake.params
    if trials := snakemake.input.get("trials"):
        size = Hyperparameters.chosen(pd.read_parquet(trials))
        members = [(CORRECTED, int(snakemake.wildcards.fold))]
    else:
        size = Hyperparameters.published(snakemake.input.table_3, experiment.outcome)
        variants = stacks(experiment.outcome, experiment.grid.columns, params.repeats)
        members = list(product(variants[snakemake.wildcards.stack], range(FOLDS)))
    schedule = Schedule(params.epochs, params.patience)
    fitted, history = fit(experiment, size, members, schedule, ready_device())
    fitted.save(out["weights"])
    history.to_parquet(out["history"])
