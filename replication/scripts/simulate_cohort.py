from adprog.cohort.adni_export import write_adni
from adprog.cohort.generator import simulate
from job import job, snakemake

with job() as out:
    patients, seed = snakemake.params.patients, snakemake.params.seed
    write_adni(simulate(patients, seed), out["folder"], seed)
