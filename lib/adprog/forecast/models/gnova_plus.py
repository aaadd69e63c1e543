"""The default model: networks that learn from many ways of hiding each person's visits.

Each member has a fifth of the people held out. They decide when training stops, and their
forecasts calibrate the ensemble's.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from adprog.device import usable
from adprog.forecast.distribution import Distribution
from adprog.forecast.histories import Histories, Questions, random_questions, with_gaps
from adprog.forecast.models import Setup, State
from adprog.forecast.models.calibration import stretched, stretches
from adprog.forecast.models.mixture import Ensemble, Mixture
from adprog.forecast.models.summaries import summarise
from adprog.forecast.models.training import Plan, generators, restored, tensor, train

MEMBERS, COMPONENTS = 5, 3
TYPICAL, WIDTH = 1500, 96  # With more people than this, the networks grow and are restrained less.
BATCH, CHECKED = 256, 4000  # questions for each member
COPIES, MOST_VISITS = 30, 1_000_000  # how often each person is used, and a bound on memory
OTHER_TARGETS, SPARSITY = 2.0, 0.03  # weights in the loss; the second is for 100 people or fewer


def fit(people: Histories, setup: Setup) -> State:
    rng, without = np.random.default_rng(setup.seed), setup.without
    gaps = np.diff(people.times)[np.diff(people.owner) == 0]
    state: State = {"gap": np.median(gaps[gaps > 0])}
    share, plenty = min(setup.effort, 1), max(len(people) / TYPICAL, 1)
    visits = min(math.ceil(COPIES * share) * len(people.times), MOST_VISITS)
    questions, whose = random_questions(people, visits, rng, only_forward=without == "subsets")
    if without != "gaps":
        questions = with_gaps(questions, setup.sources, rng)

    summaries = _summaries(state, questions, setup)
    scale = replace(setup.scale, low=-np.inf, high=np.inf) if without == "ordinal" else setup.scale
    ends = setup.columns[0].score(np.stack(scale.cell(questions.answers[:, 0])))
    cells = tensor(ends.clip(-60, 60), setup)
    answers = tensor(setup.scores(questions.answers), setup)
    network = _network(summaries.shape[1], 16 * round(WIDTH / 16 * plenty**0.2), setup)
    moves = (answers - network.anchors(summaries)).abs()
    network.usual_widths *= moves[:, 0].mean()
    worth = OTHER_TARGETS / plenty**0.4 * _worth(moves) * (without != "other_targets")
    answers = answers.nan_to_num()
    sparsity = SPARSITY * min(100 / len(people), 1) ** 2 * (without != "sparsity")

    asked, person = np.unique(whose, return_inverse=True)
    folds = rng.permutation(len(asked))[person] % MEMBERS
    own = [np.flatnonzero(folds != member) for member in range(MEMBERS)]
    checked = max(int(CHECKED * share), BATCH)
    held_out = np.stack([rng.choice(np.flatnonzero(folds == m), checked) for m in range(MEMBERS)])

    def losses() -> Iterator[Tensor]:
        while True:
            chosen = np.stack([each[rng.integers(len(each), size=BATCH)] for each in own])
            rows = torch.as_tensor(chosen, device=setup.device)
            outcome, guesses = network(summaries[rows])
            others = ((guesses - answers[rows]).abs() * worth[rows]).sum(2)
            misfit = others - outcome.log_chance(*cells[:, rows])
            yield misfit.mean() + sparsity * network.feature_sizes()

    def held_out_loss() -> Tensor:
        return -network(summaries[held_out])[0].log_chance(*cells[:, held_out]).mean()

    plan = Plan(steps=40 * len(people) ** 0.5, rate=0.005, decay=plenty**-0.6)
    state |= train(network, losses(), held_out_loss, setup, plan)
    order = held_out.ravel().argsort()
    with torch.no_grad():
        scores = _quantiles(network(summaries[held_out])[0]).reshape(len(order), -1)[order]
    forecast = Distribution(setup.columns[0].value(scores), setup.scale)
    table = stretches(forecast, questions.where(held_out.flat[order]), len(asked), rng)
    return state | {"stretches": table}


@torch.no_grad()
def quantiles(state: State, questions: Questions, setup: Setup) -> np.ndarray:
    summaries = _summaries(state, questions, setup)
    network = restored(
        _network(summaries.shape[1], state["first.bias"].shape[1], setup), state, setup
    )
    members = _quantiles(network(summaries.expand(MEMBERS, -1, -1))[0])
    values = setup.columns[0].value(members[0] if setup.without == "ensemble" else members.mean(0))
    if setup.without == "calibration":
        return values
    return stretched(values, questions.horizons(), state["stretches"])


def _worth(moves: Tensor) -> Tensor:
    """The weight of each other measure's error. Those that change share it, each in its own units.

    They show the same decline as the outcome through other noise, which steadies what is learnt.
    """
    changing = moves.nanmedian(0).values > 0.02
    changing[0] = False
    each = changing / moves.nanmean(0).clamp(min=0.1) / changing.sum().clamp(min=1)
    return each.where(~moves.isnan(), 0)


def _quantiles(outcome: Mixture) -> np.ndarray:
    return outcome.quantiles().numpy(force=True).astype(float)


def _summaries(state: State, questions: Questions, setup: Setup) -> Tensor:
    blocks = [summarise(block, setup, float(state["gap"])) for block in questions.blocks()]
    return tensor(np.vstack(blocks), setup)


def _network(features: int, width: int, setup: Setup) -> Ensemble:
    components = 1 if setup.without == "ordinal" else COMPONENTS
    sizes = features, len(setup.columns), width, components
    return Ensemble(*sizes, generators(setup, MEMBERS)).to(usable(setup.device))
