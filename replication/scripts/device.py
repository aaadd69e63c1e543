import torch

from adprog.device import usable
from job import snakemake


def ready_device() -> str:
    """Readies PyTorch for this job, and checks that the device is there."""
    torch.set_num_threads(snakemake.threads)
    torch.set_flush_denormal(True)  # Adam's averages for idle units decay into slow denormals.
    return usable(snakemake.params.device)
