from adprog.mixed.gelir import controls
from gelir_job import load_analysis, save
from job import job, snakemake

with job() as out:
    analysis, params = load_analysis(), snakemake.params
    tables = {
        "profiles": controls.spline_profiles(analysis),
        "linear_cohorts": controls.linear_cohorts(analysis, params.controls, params.seed),
        "peaks": controls.resampled_peaks(analysis, params.controls, params.seed),
    }
    save(tables, out)
