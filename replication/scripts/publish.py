"""Refreshes the tracked copies of the reference run's outputs."""

import shutil

from job import job, snakemake

with job():
    for built, tracked in snakemake.params.folders.items():
        shutil.rmtree(tracked, ignore_errors=True)
        shutil.copytree(built, tracked)
    shutil.copy(snakemake.input.claims, "replication/tables")
