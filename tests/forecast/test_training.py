from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from torch.testing import assert_close

from adprog.forecast.experiment import Experiment
from adprog.forecast.fits import Fit, fit, prepare
from adprog.forecast.trainer import Schedule
from adprog.forecast.variants import CORRECTED, PUBLISHED, Hyperparameters, Variant
from plain_gnova import plain_copy, plain_layout

SIZE = Hyperparameters(16, 16, 16, learning_rate=0.005, beta=0.5, lambda_=0.5)
BRIEFLY = Schedule(epochs=3, patience=3)


@pytest.fixture
def experiment(grid):
    return Experiment(grid, "mmse", spacing=1, seed=0)


def weights(stack, member=0):
    return stack.select([member]).state_dict()


def test_an_epoch_is_the_plain_models_epoch(experiment):
    members = [(PUBLISHED, 0), (PUBLISHED, 1)]
    trainer, twin = (prepare(experiment, SIZE, members) for _ in range(2))
    plain = plain_copy(twin.model, 1, SIZE, "rk4")
    optimiser = torch.optim.Adam(plain.parameters(), SIZE.learning_rate)
    for _ in range(2):
        trainer.train_epoch([0, 1], steps=1)
        for batch, noise in twin.batches([1]):
            optimiser.zero_grad()
            plain.loss(*(part[0] for part in (*batch, noise)), SIZE.beta, SIZE.lambda_).backward()
            optimiser.step()
    ours = plain_layout(trainer.model, 1)
    assert_close(ours, {name: plain.state_dict()[name] for name in ours}, atol=2e-4, rtol=0)


def test_an_epoch_visits_each_training_person_once(experiment):
    trainer = prepare(experiment, SIZE, [(PUBLISHED, 2)])
    batches = [batch.statics[0] for batch, _ in trainer.batches([0])]
    assert [len(batch) for batch in batches] == [16] * 8 + [12]
    statics, _ = experiment.given(PUBLISHED, 2)
    expected = statics[experiment.roles[2] == "train"].astype(np.float32)
    assert sorted(torch.cat(batches).tolist()) == sorted(expected.tolist())


def test_a_model_does_not_depend_on_its_neighbours(experiment):
    """One neighbour diverges at once, one needs a finer solver, and both leave the stack."""
    schedule = Schedule(epochs=4, patience=2)
    alone = prepare(experiment, SIZE, [(PUBLISHED, 0)])
    crowded = prepare(experiment, SIZE, [(PUBLISHED, fold) for fold in (3, 0, 4, 1)])
    crowded.training.statics[0] *= 1e30
    crowded.model.dynamics.inner.weight.data[2] *= 30
    crowded.model.dynamics.outer.weight.data[2] *= 30
    list(alone.run(schedule))
    history = pd.concat(crowded.run(schedule)).set_index("member")

    assert history.loc[[0], "mae"].isna().tolist() == [True, True]
    assert crowded.steps[2] > crowded.steps[1] == 1
    assert_close(weights(crowded.model, 1), weights(alone.model), atol=1e-5, rtol=0)
    assert_close(weights(crowded.best, 1), weights(alone.best), atol=1e-5, rtol=0)


def test_training_stops_early_and_keeps_the_best_epoch(experiment):
    noisy = replace(SIZE, learning_rate=0.03)
    fitted, history = fit(experiment, noisy, [(PUBLISHED, 0)], Schedule(epochs=50, patience=2))
    best_epoch = history.loc[history["mae"].idxmin(), "epoch"]
    assert history["epoch"].max() == best_epoch + 2

    until_then = prepare(experiment, noisy, [(PUBLISHED, 0)])
    list(until_then.run(Schedule(epochs=best_epoch, patience=50)))
    assert_close(weights(fitted.model), weights(until_then.model), atol=0, rtol=0)


def test_a_model_that_never_learns_is_an_error(experiment):
    with pytest.raises(FloatingPointError, match="diverged"):
        fit(experiment, replace(SIZE, learning_rate=1e6), [(PUBLISHED, 0)], BRIEFLY)


def trained_on(grid, variant=PUBLISHED):
    experiment = Experiment(grid, "mmse", spacing=1, seed=0)
    return weights(fit(experiment, SIZE, [(variant, 0)], BRIEFLY)[0].model)


def same(first, second):
    return all(torch.equal(first[name], second[name]) for name in first)


@pytest.mark.parametrize(("role", "matters"), [("test", False), ("train", True)])
def test_held_out_people_do_not_reach_the_model(grid, experiment, role, matters):
    changed = grid.copy()
    theirs = (experiment.roles[0] == role)[grid["person"]]
    changed.loc[theirs, ["mmse", "age", "bmi", "education"]] = 3, 120, 99, 39
    assert same(trained_on(grid), trained_on(changed)) != matters


@pytest.mark.parametrize(("variant", "matters"), [(CORRECTED, False), (PUBLISHED, True)])
def test_the_corrected_model_learns_from_nobody_without_an_input(grid, variant, matters):
    theirs = grid["person"] < 40
    lacking = grid.assign(mmse=grid["mmse"].mask(theirs & (grid["visit"] == 1)))
    changed = lacking.assign(mmse=lacking["mmse"].mask(theirs & (grid["visit"] > 1), 3))
    assert same(trained_on(lacking, variant), trained_on(changed, variant)) != matters


def test_half_visits_and_late_years_are_never_trained_on(grid):
    unseen = (grid["visit"] % 1 > 0) | (grid["visit"] > 7)
    assert same(trained_on(grid), trained_on(grid.assign(mmse=grid["mmse"].mask(unseen, 0))))


@pytest.mark.parametrize(("without", "matters"), [("apoe4", False), ("age", True)])
def test_an_ablation_is_trained_without_its_covariate(grid, without, matters):
    variant, changed = Variant("ablation", without=without), grid.assign(apoe4=2 - grid["apoe4"])
    assert same(trained_on(grid, variant), trained_on(changed, variant)) != matters


def test_a_saved_fit_loads_whole(experiment, tmp_path):
    members = [(Variant("a", 1, "attention", extra="noise"), fold) for fold in (2, 4)]
    fitted, _ = fit(experiment, SIZE, members, Schedule(1, 1))
    fitted.save(tmp_path / "fit")
    loaded = Fit.load(tmp_path / "fit")
    assert (loaded.size, loaded.members, loaded.steps) == (SIZE, members, fitted.steps)
    assert same(loaded.model.state_dict(), fitted.model.state_dict())
