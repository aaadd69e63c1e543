from adprog.ehr.simulator import write_omop
from job import job, snakemake

with job() as out:
    params, signal = snakemake.params, snakemake.wildcards.database == "omop"
    # The null database has a seed of its own, so that it holds other people.
    write_omop(out["folder"], params.patients, params.seed + (not signal), signal)
