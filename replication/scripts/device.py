import torch

from adprog.errors import InputError
from job import snakemake


def ready_device() -> str:
    """Readies PyTorch for this job, and checks that the device is there."""
    torch.set_num_threads(snakemake.threads)
    torch.set_flush_denormal(True)  # Adam's averages for idle units decay into slow denormals.
    device = snakemake.params.device
    if not torch.get_device_module(device).is_available():
        raise InputError(f"The setting device is {device}, and PyTorch finds none here.")
    return device
