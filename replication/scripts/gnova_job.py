"""What the scripts that train or predict share."""

import pandas as pd

from adprog.errors import InputError
from adprog.forecast.experiment import Experiment
from job import snakemake


def load_experiment() -> Experiment:
    grid, params = pd.read_parquet(snakemake.input.grid), snakemake.params
    return Experiment(grid, snakemake.wildcards.outcome, params.spacing, params.seed)


def ready_device() -> str:
    """Readies PyTorch for this job, and checks that the device is there."""
    import torch  # Late, because it takes seconds and the mixed model needs none.

    torch.set_num_threads(snakemake.threads)
    torch.set_flush_denormal(True)  # Adam's averages for idle units decay into slow denormals.
    device = snakemake.params.device
    if not torch.get_device_module(device).is_available():
        raise InputError(f"The setting device is {device}, and PyTorch finds none here.")
    return device
