from adprog.cohort import read_visits
from job import job, snakemake

with job() as out:
    cohort = read_visits(snakemake.params.cohort, snakemake.params.columns)
    cohort.visits.to_parquet(out["visits"])
    out["notes"].write_text("\n".join(cohort.notes), encoding="utf-8")
    out["columns"].write_text("\n".join(cohort.visits.dropna(axis=1, how="all")))
