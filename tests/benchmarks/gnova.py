"""Seconds for one training step of one GNOVA at batch 16, beside the plain implementation."""

from pathlib import Path

import numpy as np
import torch

from adprog.cohort.generator import simulate
from adprog.cohort.splits import FOLDS
from adprog.forecast.experiment import Experiment
from adprog.forecast.fits import prepare
from adprog.forecast.grid import OUTCOMES, on_grid
from adprog.forecast.trainer import BATCH_SIZE, Schedule
from adprog.forecast.variants import PUBLISHED, Hyperparameters, stacks
from benchmarks.timing import side_by_side
from plain_gnova import plain_copy

TABLE_3 = Path(__file__).parents[2] / "replication/published/gnova_table3.csv"
# An adaptive solver's work grows as the model learns, so all start from half-trained weights.
WARM_UP = Schedule(epochs=20, patience=20)
PEER_BATCHES = {"dopri5": 8, "rk4": 40}


def rows():
    grid, _ = on_grid(simulate(), spacing=1)
    for outcome in OUTCOMES:
        size = Hyperparameters.published(TABLE_3, outcome)
        members = [(PUBLISHED, fold) for fold in range(FOLDS)]
        trainer = prepare(Experiment(grid, outcome, spacing=1, seed=0), size, members)
        list(trainer.run(WARM_UP))
        variants = len(stacks(outcome, grid.columns, repeats=3)["last"])
        seconds = side_by_side(
            plain=one_at_a_time(trainer, size, "dopri5"),
            rk4=one_at_a_time(trainer, size, "rk4"),
            ours=stacked(trainer, variants),
        )
        for peer in ("plain", "rk4"):
            yield f"gnova_{outcome}", peer, seconds["ours"], seconds[peer]


def stacked(trainer, variants):
    """An epoch of as many models as the workflow's main job trains, on the rk4 peer's steps."""
    members = np.tile(range(FOLDS), variants)
    trainer.steps[:] = 1

    def run():
        for stack, steps in trainer.stacks(members):
            trainer.train_epoch(stack.tolist(), steps)
        return len(members) * len(trainer.training.targets[0].split(BATCH_SIZE))

    return run


def one_at_a_time(trainer, size, method):
    models = [plain_copy(trainer.model, fold, size, method) for fold in range(FOLDS)]
    optimisers = [torch.optim.Adam(model.parameters(), size.learning_rate) for model in models]

    def run():
        for fold, (model, optimiser) in enumerate(zip(models, optimisers, strict=True)):
            for _ in range(PEER_BATCHES[method]):
                batch = torch.randint(trainer.training.targets.shape[1], (BATCH_SIZE,))
                noise = torch.randn(BATCH_SIZE, size.latent_dim)
                optimiser.zero_grad()
                examples = (part[fold, batch] for part in trainer.training)
                model.loss(*examples, noise, size.beta, size.lambda_).backward()
                optimiser.step()
        return FOLDS * PEER_BATCHES[method]

    return run
