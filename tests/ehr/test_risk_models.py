from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score

from adprog.ehr.records import Records
from adprog.ehr.risk import models
from adprog.ehr.risk.networks import GruDRetain
from adprog.ehr.study.explanations import explain
from plain_grud_retain import padded, plain_copy, plain_weights

NAMES = [
    "grud_retain",
    "grud",
    "lstm",
    "lstm_masks",
    "logit_static",
    "logit_dynamic",
    "counts",
    "trees",
]


def lively(records, corrected):
    torch.manual_seed(0)
    network = GruDRetain(len(records.features), corrected)
    network.feature_attention.reset_parameters()
    for weight in network.parameters():
        weight.data *= 3
    return network


@pytest.mark.parametrize("corrected", [False, True])
def test_outputs_and_gradients_are_the_plain_models(records, corrected):
    network, batch = lively(records, corrected), records.batch(np.arange(40))
    plain = plain_copy(network)
    ours = network(network.inputs(batch)) - network.bias
    theirs = plain(*padded(batch))[batch.place, batch.step]
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-4)
    weights = torch.randn(len(ours))
    for logits in (ours, theirs):
        (logits @ weights).backward()
    for name, gradient in plain_weights(network, lambda weight: weight.grad).items():
        expected = plain.get_parameter(name).grad
        if corrected and name == "input_decay.weight":
            expected = expected.diag().diag()
        assert expected.abs().max() > 0
        assert (gradient - expected).abs().max() < 1e-4 * expected.abs().max(), name


@pytest.mark.parametrize("corrected", [False, True])
def test_contributions_sum_to_the_logit(records, corrected):
    network, batch = lively(records, corrected), records.batch(np.arange(40))
    steps = records.steps[batch.people] // 2
    totals = explain(network, batch, steps).contributions.sum((1, 2)) + network.bias.item()
    assert_allclose(totals, batch.by_person(network.logits(batch))[range(40), steps], atol=1e-4)
    assert (network.bias != 0) == network.bias.requires_grad == corrected


@pytest.fixture(scope="module")
def planted(records):
    """Every case has three labs raised at every step."""
    ages = records.entries[
        (records.entries["feature"] == 0) & records.is_case[records.entries["person"]]
    ]
    labs = np.flatnonzero(records.of("Labs"))[:3]
    others = records.entries[~records.entries["feature"].isin(labs)]
    entries = pd.concat([others, *(ages.assign(feature=lab, value=np.float32(3)) for lab in labs)])
    return Records(records.people, records.features, entries.sort_values("person", kind="stable"))


@pytest.fixture(scope="module", params=NAMES)
def model(request, planted):
    return models.fit(request.param, planted, 0, models.Settings(epochs=6))


def test_a_planted_signal_is_learnt(model, planted):
    rows = models.predict([model], planted, planted.held_out).query("step > 3")
    assert roc_auc_score(planted.is_case[rows["person"]], rows["fold_0"]) > 0.75


def test_later_data_never_changes_an_earlier_risk(model, planted):
    batch = planted.batch(np.arange(60))
    later = (batch.step > 4)[:, None] & ~planted.of("Demographics")
    changed = replace(batch, values=batch.values + later, mask=batch.mask | later)
    before, after = model(batch), model(changed)
    assert_allclose(after[batch.step <= 4], before[batch.step <= 4], atol=1e-5)
    assert not np.allclose(after[batch.step > 4], before[batch.step > 4])


def test_neither_batch_mates_nor_the_length_of_follow_up_matter(model, planted):
    person = np.flatnonzero(planted.steps == 9)[0]
    together = models.predict([model], planted, np.arange(person + 50)).query("person == @person")
    shorter = Records(
        planted.people.assign(steps=planted.steps.clip(max=4)),
        planted.features,
        planted.entries.query("step < 4"),
    )
    shorter.usual = planted.usual
    alone = models.predict([model], shorter, np.array([person]))
    assert_allclose(alone["fold_0"], together["fold_0"][:4], atol=1e-5)


def test_saved_networks_predict_alike(records, tmp_path):
    networks, batch = [lively(records, True) for _ in range(6)], records.batch(np.arange(9))
    models.save_networks(networks, tmp_path / "weights")
    loaded = models.load_networks(tmp_path / "weights", records, models.Settings(corrected=True))
    assert_allclose(loaded[5].logits(batch), networks[5].logits(batch))


@pytest.mark.filterwarnings("ignore:.*Early stopping criterion")
def test_the_tree_imputer_changes_the_logistic_model_and_leaves_no_gap(planted):
    batch = planted.batch(np.arange(30))
    mean, trees = (
        models.fit("logit_static", planted, 0, models.Settings(imputer_rounds=rounds))(batch)
        for rounds in (0, 1)
    )
    assert np.isfinite(trees).all()
    assert not np.allclose(mean, trees)


def test_the_blind_model_never_sees_the_cognitive_code(records):
    blind = models.visible_to("grud_retain_blind", records)
    lost = {*records.entries["feature"]} - {*blind.entries["feature"]}
    assert records.features.loc[[*lost], "key"].tolist() == ["CCS 653"]
