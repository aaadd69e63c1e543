from adprog.mixed.gelir.results import cross_validate, fit_all
from gelir_job import load_analysis, save
from job import job, snakemake

with job() as out:
    analysis, params = load_analysis(), snakemake.params
    save(fit_all(analysis), out)
    save({"predictions": cross_validate(analysis, params.folds, params.seed)}, out)
