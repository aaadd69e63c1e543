"""Fitting variants of GNOVA on an experiment's folds, and keeping the result."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from adprog.forecast.experiment import Experiment
from adprog.forecast.gnova import Gnova
from adprog.forecast.trainer import Examples, Schedule, Trainer
from adprog.forecast.variants import Hyperparameters, Variant

Member = tuple[Variant, int]  # a variant and its fold


@dataclass
class Fit:
    """A trained stack, with each member's solver steps a visit."""

    model: Gnova
    size: Hyperparameters
    members: list[Member]
    steps: list[int]

    def save(self, path: Path) -> None:
        members = [(asdict(variant), fold) for variant, fold in self.members]
        about = {"size": asdict(self.size), "members": members, "steps": self.steps}
        save_file(self.model.state_dict(), path, {"about": json.dumps(about)})

    @classmethod
    def load(cls, path: Path, device: str = "cpu") -> Self:
        with safe_open(path, "pt") as file:
            about = json.loads(file.metadata()["about"])
        weights, size = load_file(path), Hyperparameters(**about["size"])
        members = [(Variant(**variant), fold) for variant, fold in about["members"]]
        static_inputs = weights["static_encoder.weight"].shape[2]
        model = Gnova(
            static_inputs, size, members[0][0].pooling, [torch.Generator()] * len(members)
        )
        model.load_state_dict(weights)
        return cls(model.to(device), size, members, about["steps"])


def prepare(
    experiment: Experiment, size: Hyperparameters, members: Sequence[Member], device: str = "cpu"
) -> Trainer:
    """A trainer for ``members``, which must share their pooling and number of static inputs."""

    def tensor(values: object) -> torch.Tensor:
        return torch.tensor(np.array(values), dtype=torch.float32, device=device)

    def examples(role: str) -> Examples:
        chosen = experiment.roles == role
        people = [np.flatnonzero(row)[: chosen.sum(1).min()] for row in chosen]
        each = [
            [part[people[fold]] for part in (*experiment.given(v, fold), experiment.targets(v))]
            for v, fold in members
        ]
        return Examples(*map(tensor, zip(*each, strict=True)))

    # Variants of one shape, repeat and fold start alike and see the same batches.
    seeds = [np.random.SeedSequence([experiment.seed, v.repeat, fold]) for v, fold in members]
    generators = [torch.Generator().manual_seed(int(s.generate_state(1)[0])) for s in seeds]
    training = examples("train")
    model = Gnova(training.statics.shape[-1], size, members[0][0].pooling, generators)
    return Trainer(
        model.to(device),
        generators,
        training,
        examples("validation"),
        size.learning_rate,
        beta=tensor([size.beta] * len(members)),
        lambda_=tensor([variant.lambda_ or size.lambda_ for variant, _ in members]),
        top_score=experiment.features.top,
    )


def fit(
    experiment: Experiment,
    size: Hyperparameters,
    members: Sequence[Member],
    schedule: Schedule,
    device: str = "cpu",
) -> tuple[Fit, pd.DataFrame]:
    """The trained stack, and its scores on validation people by member and epoch."""
    trainer = prepare(experiment, size, members, device)
    names = pd.DataFrame(
        [(experiment.outcome, v.name, v.repeat, fold) for v, fold in members],
        columns=["outcome", "variant", "repeat", "fold"],
    )
    history = pd.concat(trainer.run(schedule))
    untrained = names.drop(history.loc[history["best"], "member"])
    if len(untrained):
        raise FloatingPointError(f"These models diverged in their first epoch:\n{untrained}")
    history = names.join(history.set_index("member")).reset_index(drop=True)
    return Fit(trainer.best, size, list(members), trainer.best_steps.tolist()), history
