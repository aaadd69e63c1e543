"""Where PyTorch trains."""

from functools import cache

import torch

from adprog.errors import InputError


@cache
def usable(device: str) -> str:
    try:
        torch.empty(0, device=device)
    except (AssertionError, ImportError, RuntimeError):
        raise InputError(f"The device is {device}, and PyTorch finds none here.") from None
    return device
