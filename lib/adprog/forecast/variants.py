"""The versions of GNOVA that the workbook trains, and which of them can share a stack."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import pandas as pd

from adprog.forecast.features import covariates

Pooling = Literal["last", "mean", "attention"]


@dataclass(frozen=True)
class Hyperparameters:
    """Table 3."""

    encoder_hidden_dim: int
    latent_dim: int
    decoder_hidden_dim: int
    learning_rate: float
    beta: float
    lambda_: float

    @classmethod
    def published(cls, table_3: Path, outcome: str) -> Self:
        rows = pd.read_csv(table_3).query("outcome == @outcome")
        return cls.of(rows.set_index("parameter")["value"].rename({"lambda": "lambda_"}))

    @classmethod
    def chosen(cls, trials: pd.DataFrame) -> Self:
        """The winner of one search."""
        return cls.of(trials[trials["chosen"]].squeeze(axis="index"))

    @classmethod
    def of(cls, values: pd.Series) -> Self:
        return cls(**{name: kind(values[name]) for name, kind in cls.__annotations__.items()})


@dataclass(frozen=True)
class Variant:
    """A change to the published model. Each variant is trained from the start."""

    name: str
    repeat: int = 0  # Another repeat has other starting weights, batches and noise.
    pooling: Pooling = "last"
    without: str | None = None  # A covariate, or "scores" for the whole sequence.
    extra: str | None = None  # A fifteenth static input.
    inputs_in_loss: bool = True
    packed: bool = False  # The GRU reads the input scores alone, with no empty slots.
    lambda_: float | None = None
    attended_only: bool = False  # Learns from nobody whose input score is a filled-in zero.


PUBLISHED = Variant("published")
CORRECTED = Variant("corrected", lambda_=1.0, attended_only=True)


def stacks(outcome: str, columns: Collection[str], repeats: int) -> dict[str, list[Variant]]:
    """Every variant with Table 3's sizes that a cohort's ``columns`` allow, by shape of weights."""
    each_repeat = range(repeats)
    dropped = [name for name in covariates(outcome) if name in columns]
    extras = ["noise", *(["ventricles"] if "ventricles" in columns else [])]
    return {
        "published": [PUBLISHED],
        "last": [
            # The published model again, to be trained for as long as the variants that it meets.
            *(Variant("full", repeat) for repeat in each_repeat),
            Variant("lambda_one", lambda_=1.0),
            Variant("static_only", without="scores"),
            Variant("later_targets", inputs_in_loss=False),
            *(Variant(f"without_{name}", without=name) for name in dropped),
        ],
        "added": [Variant(f"with_{name}", extra=name) for name in extras],
        "packed": [Variant("packed", packed=True)],
        "mean": [Variant("mean_pooling", repeat, "mean") for repeat in each_repeat],
        "attention": [Variant("attention_pooling", repeat, "attention") for repeat in each_repeat],
    }
