"""GNOVA as a forecaster of any cohort, with Table 3's widths and the corrected loss.

As published it learns from two visits: the first, and the one a spacing later.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from adprog.device import usable
from adprog.forecast.distribution import Z
from adprog.forecast.gnova import Gaussian, Gnova, loss
from adprog.forecast.grid import LAST_VISIT, SLOTS
from adprog.forecast.histories import Histories, Questions, random_questions, split, with_gaps
from adprog.forecast.models import Setup, State
from adprog.forecast.models.training import Plan, generators, restored, tensor, train_in_batches
from adprog.forecast.variants import Hyperparameters

# The rate and beta are tuned: with Table 3's, the same training leaves a larger error.
SIZES = {
    "cdrsb": Hyperparameters(32, 57, 67, learning_rate=0.01, beta=0.02, lambda_=1.0),
    "mmse": Hyperparameters(154, 14, 60, learning_rate=0.01, beta=0.02, lambda_=1.0),
}


class Batch(NamedTuple):
    statics: Tensor
    sequence: Tensor
    owner: Tensor
    visits: Tensor
    answers: Tensor


def fit(people: Histories, setup: Setup, subsets: bool = False) -> State:
    scores = people.values[:, 0]
    spacing = (setup.spacing or (setup.end - setup.start) / LAST_VISIT) / setup.unit
    span = np.array([np.nanmin(scores), np.nanmax(scores)])
    state: State = {"spacing": spacing, "span": span, "subsets": float(subsets)}
    model, size, (noise,) = _model(setup), _size(setup), generators(setup)
    weights = tensor(np.array([[size.beta], [size.lambda_]]), setup)

    def ask(some: Histories, visits: int, rng: np.random.Generator) -> Questions:
        if subsets:
            return with_gaps(random_questions(some, visits, rng)[0], setup.sources, rng)
        copies = some.repeated(visits, rng)[0]
        since = (copies.times - copies.times[copies.starts][copies.owner]) / spacing
        off = np.where(since > 0, np.abs(since - 1), np.inf)
        shown = (since == 0) | (off == np.minimum.reduceat(off, copies.starts)[copies.owner])
        return split(copies, shown, shown | (since.round() < SLOTS))[0]

    def batch_loss(batch: Batch) -> Tensor:
        start = model.encode(batch.statics, batch.sequence)
        draws = torch.randn(start.mean.shape, generator=noise).to(start.mean)
        score = _decode(
            model, start.sample(draws) if torch.is_grad_enabled() else start.mean, batch
        )
        return loss(start, score, batch.answers.T[None], *weights)[0]

    steps, prepare = 50 * len(people) ** 0.5, partial(_batch, state, setup)
    plan = Plan(steps, size.learning_rate, decay=0)
    return state | train_in_batches(model, people, ask, prepare, batch_loss, setup, plan)


@torch.no_grad()
def quantiles(state: State, questions: Questions, setup: Setup) -> np.ndarray:
    model, batch = restored(_model(setup), state, setup), _batch(state, setup, questions)
    score = _decode(model, model.encode(batch.statics, batch.sequence).mean, batch)
    mean, sd = (each.numpy(force=True).reshape(-1, 1) for each in (score.mean, score.sd))
    return state["span"][0] + np.ptp(state["span"]) * (mean + sd * Z)


def _size(setup: Setup) -> Hyperparameters:
    return SIZES.get(setup.measures[0], SIZES["cdrsb"])


def _model(setup: Setup) -> Gnova:
    model = Gnova(len(setup.columns) + 1, _size(setup), "last", generators(setup))
    return model.to(usable(setup.device))


def _decode(model: Gnova, latent: Tensor, batch: Batch) -> Gaussian:
    """Solved at whole visits, with straight lines in between."""
    left = batch.visits.long().clamp(max=LAST_VISIT - 1)
    path = model.decode(latent, torch.arange(int(left.max()) + 2).to(latent), steps=1)
    share = batch.visits - left
    ends = ((each[:, batch.owner, left], each[:, batch.owner, left + 1]) for each in path)
    return Gaussian(*(start.lerp(end, share)[:, None] for start, end in ends))


def _batch(state: State, setup: Setup, questions: Questions) -> Batch:
    """Each score goes to its nearest slot. The static inputs are the first visit's."""

    def scaled(scores: np.ndarray) -> np.ndarray:
        return (scores - state["span"][0]) / np.ptp(state["span"])

    seen = questions.histories
    slots = np.round(seen.times / state["spacing"]).clip(0, SLOTS - 1).astype(int)
    known = ~np.isnan(seen.values[:, 0])
    sequence = np.zeros((len(seen), SLOTS))
    sequence[seen.owner[known], slots[known]] = scaled(seen.values[known, 0])
    statics = np.nan_to_num(setup.scores(seen.values[seen.starts]))
    # An empty slot looks like a score of zero, so from any visits it needs the first one's score
    # and time among its static inputs.
    statics[:, 0] *= state["subsets"]
    when = state["subsets"] * seen.times[seen.starts]
    return Batch(
        tensor(np.column_stack([statics, when])[None], setup),
        tensor(sequence[None], setup),
        torch.as_tensor(questions.owner, device=setup.device),
        tensor((questions.times / state["spacing"]).clip(0, LAST_VISIT), setup),
        tensor(scaled(questions.answers[:, :1]), setup),
    )
