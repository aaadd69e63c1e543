"""Every prediction that the exhibits need from a trained stack."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch

from adprog.forecast.experiment import Experiment
from adprog.forecast.features import StaticsFrom
from adprog.forecast.fits import Fit
from adprog.forecast.gnova import Gnova
from adprog.forecast.grid import BACKWARD, FORWARD, HALF_VISITS, INPUT_CHOICES, SLOTS
from adprog.forecast.variants import Variant

LATENT_DRAWS = 32
PEOPLE_AT_ONCE = 512
Plan = dict[StaticsFrom, Sequence[tuple[int, ...]]]  # input visits, by source of statics
AS_THE_PAPER: Plan = {"carried": INPUT_CHOICES, "attended": [FORWARD, BACKWARD]}
# The variants that are scored from more than the forward inputs.
IN_DEPTH: dict[str, Plan] = {
    "published": AS_THE_PAPER,
    "full": AS_THE_PAPER,
    "static_only": {"carried": [BACKWARD], "attended": [BACKWARD]},
    "later_targets": {"carried": [FORWARD, BACKWARD], "attended": [BACKWARD]},
    "packed": {"attended": INPUT_CHOICES},
    "lambda_one": {"attended": [FORWARD, BACKWARD]},
    "corrected": {"attended": INPUT_CHOICES},
}


@dataclass
class Predictor:
    """One trained model. It predicts with half the solver step that it was trained with."""

    experiment: Experiment
    model: Gnova
    variant: Variant
    fold: int
    steps: int

    @property
    def name(self) -> dict[str, object]:
        return {"variant": self.variant.name, "repeat": self.variant.repeat}

    def table(self) -> Iterator[pd.DataFrame]:
        """The stored rows. Forward, these include the people trained on, as the paper's set D2."""
        in_depth = self.variant.repeat == 0 and self.variant.name in IN_DEPTH
        plan: Plan = IN_DEPTH[self.variant.name] if in_depth else {"carried": [FORWARD]}
        for source, choices in plan.items():
            for inputs in choices:
                everybody = source == "carried" and inputs == FORWARD
                people = np.flatnonzero(everybody | (self.experiment.roles[self.fold] == "test"))
                visits = HALF_VISITS if inputs == FORWARD else HALF_VISITS[: 2 * SLOTS - 1]
                draws = LATENT_DRAWS if in_depth and inputs == FORWARD and not everybody else 0
                forecasts = self.forecast(inputs, people, visits, self.steps, source, draws)
                padding = ((0, 0), (0, len(HALF_VISITS) - len(visits)))
                padded = {
                    k: np.pad(v, padding, constant_values=np.nan) for k, v in forecasts.items()
                }
                rows = self.experiment.prediction_rows(self.fold, inputs, people, **padded)
                yield rows.assign(**self.name, statics=source)

    @torch.no_grad()
    def forecast(
        self,
        inputs: Sequence[int],
        people: np.ndarray,
        visits: np.ndarray,
        steps: int | None,
        source: StaticsFrom = "carried",
        draws: int = 0,
    ) -> dict[str, np.ndarray]:
        """(people, visits) arrays in points.

        ``mean`` and ``sd`` are the decoder's, from the centre of the posterior. ``latent_sd`` is
        the spread of the mean over ``draws`` from the posterior, and NaN without any.
        """
        like = self.model.posterior.bias
        given = self.experiment.given(self.variant, self.fold, inputs, source)
        times, generator = torch.tensor(visits).to(like), torch.Generator().manual_seed(self.fold)
        blocks = []
        for block in np.array_split(people, -(-len(people) // PEOPLE_AT_ONCE)):
            posterior = self.model.encode(*(torch.tensor(x[None, block]).to(like) for x in given))
            score = self.model.decode(posterior.mean, times, steps)
            spread = torch.full_like(score.mean, torch.nan)
            if draws:
                noise = torch.randn(draws, *posterior.mean.shape, generator=generator).to(like)
                paths = [self.model.decode(posterior.sample(each), times, steps) for each in noise]
                spread = torch.stack([path.mean for path in paths]).std(0)
            blocks.append(torch.cat([score.mean, score.sd, spread]))
        points = self.experiment.features.top * torch.cat(blocks, 1).numpy(force=True)
        return dict(zip(["mean", "sd", "latent_sd"], points, strict=True))

    def solver_error(self) -> dict[str, object]:
        """Largest distance in points from tight dopri5, over held-out people's forward paths."""
        people = np.flatnonzero(self.experiment.roles[self.fold] == "test")
        exact = self.forecast(FORWARD, people, HALF_VISITS, steps=None)["mean"]
        predicted = self.forecast(FORWARD, people, HALF_VISITS, self.steps)["mean"]
        trained = self.forecast(FORWARD, people, np.arange(SLOTS), self.steps)["mean"]
        return {
            "outcome": self.experiment.outcome,
            **self.name,
            "fold": self.fold,
            "steps": self.steps,
            "in_training": np.abs(trained - exact[:, : 2 * SLOTS : 2]).max(),
            "in_prediction": np.abs(predicted - exact).max(),
        }


def predictors(experiment: Experiment, fit: Fit) -> Iterator[Predictor]:
    for index, (variant, fold) in enumerate(fit.members):
        yield Predictor(experiment, fit.model.select([index]), variant, fold, fit.steps[index])
