"""How every neural forecaster is trained."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector, vector_to_parameters
from tqdm import trange

from adprog.device import usable
from adprog.errors import ConvergenceError
from adprog.forecast.histories import Histories, Questions
from adprog.forecast.models import Setup, State

Network = TypeVar("Network", bound=nn.Module)
Batch = TypeVar("Batch")
CHECKS = 10  # on held-out people
PAIRS_A_BATCH = 1000


class Plan(NamedTuple):
    steps: float
    rate: float
    decay: float


@contextmanager
def one_thread() -> Iterator[None]:
    """These networks are too small to gain from more, and on a busy machine lose much."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@one_thread()
def train(
    network: nn.Module,
    losses: Iterator[Tensor],
    held_out_loss: Callable[[], Tensor],
    setup: Setup,
    plan: Plan,
) -> State:
    """AdamW for one cycle of learning rates, with a running average of the weights.

    The average that does best on held-out people is returned, and left in ``network``.
    """
    between = math.ceil(plan.steps * setup.effort / CHECKS)
    weights = [*network.parameters()]
    optimiser = torch.optim.AdamW(weights, plan.rate, weight_decay=plan.decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, plan.rate, between * CHECKS, pct_start=0.15, cycle_momentum=False
    )
    average = parameters_to_vector(weights).detach()
    least, best = math.inf, None
    for step in trange(1, between * CHECKS + 1, desc="Training", disable=not setup.progress):
        optimiser.zero_grad()
        next(losses).backward()
        nn.utils.clip_grad_norm_(weights, 2.0, foreach=True)
        optimiser.step()
        schedule.step()
        with torch.no_grad():
            current = parameters_to_vector(weights)
            average.lerp_(current, 1 / min(step, between))
            if step % between == 0:
                vector_to_parameters(average, weights)
                if (loss := held_out_loss().item()) < least:
                    least, best = loss, average.clone()
                vector_to_parameters(current, weights)
    if best is None:
        raise ConvergenceError("Training diverged. Look for a wild value in the data.")
    vector_to_parameters(best, weights)
    return {name: each.numpy(force=True) for name, each in network.state_dict().items()}


def train_in_batches(
    network: nn.Module,
    people: Histories,
    ask: Callable[[Histories, int, np.random.Generator], Questions],
    prepare: Callable[[Questions], Batch],
    loss: Callable[[Batch], Tensor],
    setup: Setup,
    plan: Plan,
) -> State:
    """`train` on what ``ask`` makes of seven people in eight. The others say when to stop."""
    rng = np.random.default_rng(setup.seed)
    order = rng.permutation(people.followed())
    held_out, others = map(people.take, np.split(order, [1 + len(order) // 8]))
    training = ask(others, min(20 * len(others.times), 500_000), rng).blocks(PAIRS_A_BATCH)
    checked = prepare(ask(held_out, 6000, rng))
    losses = map(loss, cycle(map(prepare, training)))
    return train(network, losses, lambda: loss(checked), setup, plan)


def restored(network: Network, state: State, setup: Setup) -> Network:
    network.load_state_dict({name: torch.tensor(state[name]) for name in network.state_dict()})
    return network.to(usable(setup.device))


def generators(setup: Setup, count: int = 1) -> list[torch.Generator]:
    seeds = np.random.SeedSequence(setup.seed).generate_state(count)
    return [torch.Generator().manual_seed(int(seed)) for seed in seeds]


def tensor(values: np.ndarray, setup: Setup) -> Tensor:
    return torch.as_tensor(values, dtype=torch.float32, device=usable(setup.device))
