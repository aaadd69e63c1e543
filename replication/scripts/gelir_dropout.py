from adprog.mixed.gelir.controls import slowing_by_dropout
from job import job, snakemake

with job() as out:
    slowing_by_dropout(**snakemake.params).to_parquet(out["dropout"])
