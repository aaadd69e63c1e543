"""ODE-RNN (Rubanova, Chen and Duvenaud 2019): a state drifts by an ODE, and a GRU reads each visit.

The same weights also read each history in reverse, so that a time is seen from both sides.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torchdiffeq import odeint

from adprog.device import usable
from adprog.forecast.distribution import Z
from adprog.forecast.histories import Histories, Questions, random_questions, with_gaps
from adprog.forecast.models import Setup, State
from adprog.forecast.models.training import Plan, restored, tensor, train_in_batches

WIDTH = 64


class Batch(NamedTuple):
    """Visits are packed as for ``nn.GRU``: every first visit, then every second, longest first."""

    visits: Tensor
    gaps: Tensor  # since the visit that was read before
    counts: list[int]
    neighbours: Tensor  # (2, questions) packed rows before and after; -1 for none
    distances: Tensor
    anchors: Tensor
    answers: Tensor


class OdeRnn(nn.Module):
    def __init__(self, setup: Setup) -> None:
        super().__init__()
        with torch.random.fork_rng([]):
            torch.manual_seed(setup.seed)
            self.cell = nn.GRUCell(2 * len(setup.columns) + 2, WIDTH)
            self.field = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.Tanh(), nn.Linear(WIDTH, WIDTH))
            self.readout = nn.Sequential(
                nn.Linear(2 * WIDTH, WIDTH), nn.SiLU(), nn.Linear(WIDTH, 2)
            )

    def drift(self, states: Tensor, gaps: Tensor) -> Tensor:
        """Each row's time is rescaled to run from 0 to 1, so that one solver step serves all."""
        ends = torch.tensor([0.0, 1.0], device=gaps.device)
        return odeint(lambda _, h: gaps * self.field(h), states, ends, method="midpoint")[1]

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The mean and sd of the outcome's score."""
        states: list[Tensor] = []
        for visits, gaps in zip(*(x.split(batch.counts) for x in batch[:2]), strict=True):
            drifted = self.drift(states[-1][: len(gaps)], gaps) if states else None
            states.append(self.cell(visits, drifted))
        sides = self.drift(torch.cat(states)[batch.neighbours], batch.distances[..., None])
        both = (sides * (batch.neighbours >= 0)[..., None]).transpose(0, 1).flatten(1)
        change, spread = self.readout(both).T
        return batch.anchors + change, 0.01 + (spread - 1).exp()

    def loss(self, batch: Batch) -> Tensor:
        mean, sd = self(batch)
        return nn.functional.gaussian_nll_loss(mean, batch.answers[:, 0], sd**2)


def fit(people: Histories, setup: Setup) -> State:
    def ask(some: Histories, visits: int, rng: np.random.Generator) -> Questions:
        return with_gaps(random_questions(some, visits, rng)[0], setup.sources, rng)

    network, prepare = OdeRnn(setup).to(usable(setup.device)), partial(_batch, setup=setup)
    plan = Plan(steps=25 * len(people) ** 0.5, rate=0.008, decay=0.1)
    return train_in_batches(network, people, ask, prepare, network.loss, setup, plan)


@torch.no_grad()
def quantiles(state: State, questions: Questions, setup: Setup) -> np.ndarray:
    network = restored(OdeRnn(setup), state, setup)
    mean, sd = torch.stack(network(_batch(questions, setup))).numpy(force=True)
    return setup.columns[0].value(mean[:, None] + sd[:, None] * Z)


def _batch(questions: Questions, setup: Setup) -> Batch:
    seen, mirror = questions.histories, questions.histories.mirrored()
    rows = len(seen.times)
    both = Histories(
        np.append(seen.owner, len(seen) + mirror.owner),
        np.append(seen.times, seen.times[::-1]),
        setup.scores(np.vstack([seen.values, mirror.values])),
    )
    position = np.arange(2 * rows) - both.starts[both.owner]
    packed = np.lexsort([both.owner, -both.lengths[both.owner], position])
    clock = both.times, np.arange(2 * rows) >= rows
    visits = np.column_stack([np.nan_to_num(both.values), np.isnan(both.values), *clock])

    near = np.stack(questions.neighbours())
    places = packed.argsort()[[near[0], 2 * rows - 1 - near[1].clip(0)]]
    anchors = np.append(both.values[:rows, 0], 0)[questions.carried()]
    return Batch(
        tensor(visits[packed], setup),
        tensor(np.diff(both.times, prepend=0)[packed, None], setup),
        np.bincount(position).tolist(),
        torch.as_tensor(np.where(near < 0, -1, places), device=setup.device),
        tensor(questions.times - seen.times[near], setup),
        tensor(anchors, setup),
        tensor(setup.columns[0].score(questions.answers[:, :1]).clip(-8, 8), setup),
    )
