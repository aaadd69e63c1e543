from adprog.ehr.omop.cohort import Design
from adprog.ehr.omop.pipeline import prepare
from adprog.errors import InputError
from job import job, snakemake

with job() as out:
    params, corrected = snakemake.params, snakemake.wildcards.cohort != "published"
    if params.omop is None:
        raise InputError("grud_retain needs the setting omop: real and synthetic data never mix.")
    prepare(str(params.omop), Design(corrected, **params.design), out["folder"], snakemake.threads)
