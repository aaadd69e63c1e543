from adprog.cohort.splits import FOLDS
from adprog.forecast.random_slopes import predict_random_slopes
from adprog.forecast.store import write_rows
from gnova_job import load_experiment
from job import job

with job() as out:
    experiment = load_experiment()
    tables = (rows for fold in range(FOLDS) for rows in predict_random_slopes(experiment, fold))
    write_rows(tables, out["predictions"])
