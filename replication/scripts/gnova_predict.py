import pandas as pd

from adprog.forecast.fits import Fit
from adprog.forecast.predict import predictors
from adprog.forecast.store import write_rows
from device import ready_device
from gnova_job import load_experiment
from job import job, snakemake

with job() as out:
    experiment, device = load_experiment(), ready_device()
    fits = [Fit.load(path, device) for path in snakemake.input.weights]
    models = [each for fit in fits for each in predictors(experiment, fit)]
    write_rows((rows for each in models for rows in each.table()), out["predictions"])
    pd.DataFrame([each.solver_error() for each in models]).to_parquet(out["solver"])
