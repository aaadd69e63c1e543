from pathlib import Path

from execution import execute
from job import job, snakemake

with job() as out:
    parameters = dict(snakemake.params.items())
    # Kept beside the log and not as one, or a failure would print the whole notebook.
    so_far = Path(snakemake.log[0]).with_suffix(".ipynb")
    execute(snakemake.input.notebook, out["notebook"], parameters, so_far)
