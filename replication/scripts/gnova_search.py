import hashlib
from pathlib import Path

from adprog.forecast.search import Search
from adprog.forecast.trainer import Schedule
from adprog.forecast.variants import Hyperparameters
from device import ready_device
from gnova_job import load_experiment
from job import job, snakemake

with job() as out:
    experiment, params, where = load_experiment(), snakemake.params, snakemake.wildcards
    schedule = Schedule(params.epochs, params.patience)
    # The journal is no output, so it outlives an interrupted job. Its name changes with whatever
    # a trial depends on, so a search never resumes from trials on other data or code.
    digest = hashlib.sha256(repr((params.spacing, params.seed, schedule)).encode())
    for file in snakemake.input:
        digest.update(Path(file).read_bytes())
    journal = Path(snakemake.output.trials).with_suffix(f".{digest.hexdigest()[:12]}.journal")

    search = Search(experiment, where.protocol, int(where.fold), schedule, ready_device())
    start = Hyperparameters.published(snakemake.input.table_3, experiment.outcome)
    search.run(start, params.trials, journal).to_parquet(out["trials"])
