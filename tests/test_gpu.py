"""The setting device=cuda against the CPU. Skipped on a machine without a GPU."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from adprog import forecast
from adprog.cohort.generator import simulate
from adprog.ehr.omop.cohort import Design
from adprog.ehr.omop.pipeline import prepare
from adprog.ehr.records import Records
from adprog.ehr.risk import models
from adprog.ehr.simulator import write_omop
from adprog.forecast.experiment import Experiment
from adprog.forecast.fits import fit
from adprog.forecast.trainer import Schedule
from adprog.forecast.variants import PUBLISHED, Hyperparameters

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch finds no GPU")
DEVICES = "cpu", "cuda"


def test_gnova_trains_alike(grid):
    size = Hyperparameters(16, 16, 16, learning_rate=0.005, beta=0.5, lambda_=0.5)
    job = Experiment(grid, "mmse", 1, 0), size, [(PUBLISHED, 0), (PUBLISHED, 1)], Schedule(2, 2)
    assert_frame_equal(*(fit(*job, device)[1] for device in DEVICES), rtol=1e-3, atol=1e-4)


def test_risk_networks_train_alike(tmp_path):
    write_omop(tmp_path / "omop", 960)
    prepare(tmp_path / "omop", Design(), tmp_path, threads=1)
    records = Records.load(tmp_path)
    for name in models.NETWORKS:
        fits = (models.fit(name, records, 0, models.Settings(epochs=1, device=d)) for d in DEVICES)
        assert_allclose(*(each(records.batch(np.arange(50))) for each in fits), atol=0.02)


@pytest.mark.filterwarnings("ignore::adprog.errors.OutsideTraining")
@pytest.mark.parametrize("model", ["gnova_plus", "ode_rnn", "gnova", "gnova_subsets"])
def test_a_forecaster_from_a_gpu_opens_without_one(model, tmp_path):
    forecast.fit(simulate(80), model, "cdrsb", effort=0.1, device="cuda").save(tmp_path)
    new = simulate(12, seed=1)
    answers = (forecast.load(tmp_path, each).distribution(new, new).latent for each in DEVICES)
    assert_allclose(*answers, rtol=1e-3, atol=1e-3)
