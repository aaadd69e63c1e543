"""The versions of GNOVA that the workbook trains, and which of them can share a stack."""

from collections.abc import Collection
from dataclasses import dataclass, fields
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
        rows = pd.read_csv(table_3, dtype=str).query("outcome == @outcome")
        values = dict(zip(rows["parameter"], rows["value"], strict=True))
        return cls(**{f.name: f.type(values[f.name.rstrip("_")]) for f in fields(cls)})  # type: ignore[operator]


@dataclass(frozen=True)
class Variant:
    """A change to the published model. Each variant is trained from the start."""

    name: str
    repeat: int = 0  # Another repeat has other starting weights, batches and noise.
    pooling: Pooling = "last"
    without: str | None = None  # A covariate, or "scores" for the whole sequence.
    extra: str | None = None  # A fifteenth static input.
    inputs_in_loss: bool = True
    lambda_: float | None = None


PUBLISHED = Variant("published")
CORRECTED = Variant("corrected", lambda_=1.0)


def stacks(outcome: str, columns: Collection[str], repeats: int) -> dict[str, list[Variant]]:
    """Every variant with Table 3's sizes that a cohort's ``columns`` allow, by shape of weights."""
    each_repeat = range(repeats)
    dropped = [name for name in covariates(outcome) if name in columns]
    extras = ["noise", *(["ventricles"] if "ventricles" in columns else [])]
    return {
        "last": [
            *(Variant("published", repeat) for repeat in each_repeat),
            Variant("lambda_one", lambda_=1.0),
            Variant("static_only", without="scores"),
            Variant("later_targets", inputs_in_loss=False),
            *(Variant(f"without_{name}", without=name) for name in dropped),
        ],
        "added": [Variant(f"with_{name}", extra=name) for name in extras],
        "mean": [Variant("mean_pooling", repeat, "mean") for repeat in each_repeat],
        "attention": [Variant("attention_pooling", repeat, "attention") for repeat in each_repeat],
    }
