from adprog.cohort import read_visits
from adprog.errors import InputError
from job import job, snakemake

with job() as out:
    if snakemake.params.cohort is None:
        raise InputError("This paper needs the setting cohort: real and synthetic data never mix.")
    cohort = read_visits(str(snakemake.params.cohort), snakemake.params.columns)
    cohort.visits.to_parquet(out["visits"])
    out["notes"].write_text("\n".join(cohort.notes), encoding="utf-8")
