from execution import execute
from job import job, snakemake

with job() as out:
    parameters = dict(snakemake.params.items())
    execute(snakemake.input.notebook, out["notebook"], parameters, snakemake.log.notebook)
