"""Trains a stack of models at once, each exactly as it would be trained alone."""

import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Generator, Tensor
from torch.optim.adam import adam

from adprog.forecast.gnova import Gaussian, Gnova, loss, mean_over_targets
from adprog.forecast.grid import FORWARD
from adprog.report.scores import crps

log = logging.getLogger(__name__)

BATCH_SIZE = 16
SOLVER_TOLERANCE = 0.007  # points; leaves room under the 0.01 aimed at for people not yet seen
MOST_STEPS = 8
WEIGHTS_AT_ONCE = 3_200_000
PEOPLE_AT_ONCE = 4 * BATCH_SIZE  # keeps memory independent of the cohort's size


@dataclass(frozen=True)
class Schedule:
    epochs: int
    patience: int  # A model stops after this many epochs without a better validation error.


class Examples(NamedTuple):
    """Each is (models, people, ...). A missing target is NaN."""

    statics: Tensor
    sequence: Tensor
    targets: Tensor


@dataclass
class Trainer:
    """Adam on the paper's loss, keeping each model's epoch of least validation error.

    A model starts with one solver step a visit. Its dynamics stiffen as it learns, so whenever
    halving the step moves a validation prediction by more than the tolerance, the step is halved.
    Each epoch, the models that still learn and share a step are trained as one stack.
    """

    model: Gnova
    generators: Sequence[Generator]
    training: Examples
    validation: Examples
    learning_rate: float
    beta: Tensor
    lambda_: Tensor
    top_score: float

    def __post_init__(self) -> None:
        count = len(self.generators)
        self.best = self.model.select(range(count))
        self.steps, self.best_steps = np.ones(count, int), np.ones(count, int)
        self.visits = torch.arange(self.training.targets.shape[-1]).to(self.training.targets)
        self._moments = [[torch.zeros_like(p) for p in self.model.parameters()] for _ in range(2)]
        self._updates = np.zeros(count)

    def run(self, schedule: Schedule) -> Iterator[pd.DataFrame]:
        """Yields each epoch's scores, a row for each model that took part."""
        least_error, best_epoch = np.full(len(self.steps), np.inf), np.zeros_like(self.steps)
        for epoch in range(1, schedule.epochs + 1):
            learning = epoch - best_epoch <= schedule.patience
            if not learning.any():
                return
            log.info("Epoch %d: %d models", epoch, learning.sum())
            for members, steps in self.stacks(np.flatnonzero(learning)):
                training_loss = self.train_epoch(members.tolist(), steps)
                scores = self._validate(members.tolist(), steps)
                too_coarse = members[scores["solver_gap"] > SOLVER_TOLERANCE]
                self.steps[too_coarse] = min(2 * steps, MOST_STEPS)

                better = scores["mae"].to_numpy() <= least_error[members]
                improved = members[better]
                least_error[improved], best_epoch[improved] = scores["mae"][better], epoch
                self.best_steps[improved] = self.steps[improved]
                for kept, now in zip(self.best.parameters(), self.model.parameters(), strict=True):
                    kept.data[improved] = now.data[improved]
                yield scores.assign(
                    member=members,
                    epoch=epoch,
                    steps=steps,
                    training_loss=training_loss,
                    best=better,
                )

    def stacks(self, members: np.ndarray) -> list[tuple[np.ndarray, int]]:
        """``members`` grouped by solver steps, in stacks small enough to stay in cache."""
        weights = sum(each[0].numel() for each in self.model.parameters())
        stacks = []
        for steps in np.unique(self.steps[members]).tolist():
            alike = members[self.steps[members] == steps]
            pieces = math.ceil(len(alike) * weights / WEIGHTS_AT_ONCE)
            stacks += [(piece, steps) for piece in np.array_split(alike, pieces)]
        return stacks

    def train_epoch(self, members: list[int], steps: int) -> np.ndarray:
        """One pass of ``members`` over their training people. Returns their mean losses."""
        stack = self.model.select(members)
        weights = [*stack.parameters()]
        first, second = ([each[members] for each in moment] for moment in self._moments)
        done = float(self._updates[members[0]])
        counters = [torch.tensor(done, device=each.device) for each in weights]
        beta, lambda_ = self.beta[members], self.lambda_[members]

        losses = []
        for batch, noise in self.batches(members):
            posterior = stack.encode(batch.statics, batch.sequence)
            score = stack.decode(posterior.sample(noise), self.visits, steps)
            each_loss = loss(posterior, score, batch.targets, beta, lambda_)
            gradients = [g.contiguous() for g in torch.autograd.grad(each_loss.sum(), weights)]
            adam(
                [each.data for each in weights], gradients, first, second, [], counters,
                lr=self.learning_rate, beta1=0.9, beta2=0.999, eps=1e-8, weight_decay=0,
                fused=True, amsgrad=False, maximize=False,
            )  # fmt: skip
            losses.append(each_loss.detach())

        self._updates[members] += len(losses)
        whole = [*self.model.parameters(), *self._moments[0], *self._moments[1]]
        for everybody, part in zip(whole, [*weights, *first, *second], strict=True):
            everybody.data[members] = part.data
        return torch.stack(losses).mean(0).numpy(force=True)

    def batches(self, members: list[int]) -> Iterator[tuple[Examples, Tensor]]:
        """Shuffled batches with their latent noise, each model's from its own generator."""
        own = [self.generators[member] for member in members]
        people, latent = self.training.targets.shape[1], self.model.readout.inner.weight.shape[2]
        order = torch.stack([torch.randperm(people, generator=each) for each in own])
        for block in order.split(PEOPLE_AT_ONCE, 1):
            noise = [torch.randn(block.shape[1], latent, generator=each) for each in own]
            parts = [part[torch.tensor(members)[:, None], block] for part in self.training]
            parts.append(torch.stack(noise).to(self.visits))
            for *batch, draws in zip(*(part.split(BATCH_SIZE, 1) for part in parts), strict=True):
                yield Examples(*batch), draws

    @torch.no_grad()
    def _validate(self, members: list[int], steps: int) -> pd.DataFrame:
        """The loss; MAE and CRPS of later visits, in points; and the effect of a finer solver."""
        stack = self.model.select(members)
        statics, sequence, targets = (part[members] for part in self.validation)
        blocks = []
        for block in torch.arange(targets.shape[1]).split(PEOPLE_AT_ONCE):
            start = stack.encode(statics[:, block], sequence[:, block])
            coarse, fine = (stack.decode(start.mean, self.visits, n) for n in (steps, 2 * steps))
            blocks.append((*start, *fine, (fine.mean - coarse.mean).abs()))
        *moments, gap = (torch.cat(parts, 1) for parts in zip(*blocks, strict=True))
        posterior, score = Gaussian(*moments[:2]), Gaussian(*moments[2:])

        later = targets.where(self.visits > max(FORWARD), torch.nan)
        ranked = crps(*(part.numpy(force=True) for part in (later, score.mean, score.sd)))
        scores = {
            "loss": loss(posterior, score, targets, self.beta[members], self.lambda_[members]),
            "mae": self.top_score * mean_over_targets((score.mean - later).abs(), later),
            "crps": self.top_score * mean_over_targets(torch.from_numpy(ranked).to(later), later),
            "solver_gap": self.top_score * gap.amax((1, 2)),
        }
        return pd.DataFrame({name: values.numpy(force=True) for name, values in scores.items()})
