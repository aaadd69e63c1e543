"""The analyses, on models whose answers are known."""

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.special import expit

from adprog.ehr.records import FOLDS, Records
from adprog.ehr.risk.models import predict
from adprog.ehr.risk.networks import Network
from adprog.ehr.study import performance, perturbations
from adprog.ehr.study.replicates import LOGITS, Replicates
from adprog.report.ranking import Ranking
from adprog.report.risk import estimate


class Known(Network):
    """The logit is one feature's value plus another's mask."""

    def __init__(self, valued, masked):
        super().__init__()
        self.valued, self.masked, self.anchor = valued, masked, torch.nn.Parameter(torch.zeros(1))

    def forward(self, x):
        return x.carried[:, self.valued] + x.mask[:, self.masked]


@pytest.fixture(scope="module")
def everybody(records):
    """All held out, with one lab that marks the cases."""
    lab = np.flatnonzero(records.of("Labs"))[0]
    ages = records.entries.query("feature == 0")
    marks = ages.assign(feature=lab, value=np.float32(5 * records.is_case[ages["person"]]))
    entries = pd.concat([records.entries.query("feature != @lab"), marks])
    people = records.people.assign(fold=np.where(records.people["matched_set"] > 0, FOLDS, 0))
    return Records(people, records.features, entries.sort_values("person", kind="stable")), lab


@pytest.mark.parametrize("corrected", [False, True])
def test_shuffling_costs_only_what_the_model_uses(everybody, corrected):
    records, lab = everybody
    replicates = Replicates(records.people, corrected, draws=20, fewest=5)
    rows = perturbations.importance([Known(lab, lab + 1)] * 2, records, replicates, seed=0)
    losses = rows.query("replicate == 0").set_index(["modality", "feature"])["loss"]
    assert losses[[("Labs", -1), ("Labs", lab)]].tolist() == pytest.approx([50, 50], abs=6)
    assert (losses.drop([("Labs", -1), ("Labs", lab)]) == 0).all()
    assert rows["replicate"].max() == (20 if corrected else 2)


def test_only_people_who_are_followed_equally_long_swap_features(everybody):
    records, lab = everybody
    entries = records.entries
    by_time = np.float32(np.sin(records.steps[entries["person"]] * (1 + entries["step"])))
    entries = entries.assign(value=entries["value"].where(entries["feature"] != lab, by_time))
    records = Records(records.people, records.features, entries)
    replicates = Replicates(records.people, False, draws=0, fewest=5)
    rows = perturbations.importance([Known(lab, lab)], records, replicates, seed=0)
    assert (rows["loss"] == 0).all()


@pytest.mark.parametrize("corrected", [False, True])
def test_a_mask_effect_goes_both_ways_only_as_published(everybody, corrected):
    records, lab = everybody
    replicates = Replicates(records.people, corrected, draws=5, fewest=5)
    rows = perturbations.partial_dependence([Known(lab, lab + 1)], records, replicates)
    signs = np.sign(rows.query("replicate == 0").pivot(index="feature", columns="change")["points"])
    order = ["up", "down", "mask alone"]
    assert signs.loc[lab, order].tolist() == [1, -1, 0]
    assert signs.loc[lab + 1, order].tolist() == ([0, 0, 1] if corrected else [1, 1, 1])
    assert not signs.drop([lab, lab + 1]).any(axis=None)


def test_filtering_cases_alone_rewards_a_count_of_records(everybody):
    records, _ = everybody
    count = predict([lambda batch: batch.counts.sum(1)] * FOLDS, records, records.held_out)
    replicates = Replicates(records.people, True, draws=5, fewest=5)
    rows = performance.by_availability(performance.labelled(count, records), replicates)
    sham = rows.query("score == 'model' and labels == 'sham' and replicate == 0 and step >= 4")
    auroc = sham.groupby(["filter", "threshold"])["auroc"].mean()
    assert auroc["cases only", performance.RICHEST] > auroc["cases only", "none"] + 0.1
    assert auroc["both arms", performance.RICHEST] == pytest.approx(0.5, abs=0.12)


def case_control(seed, sets):
    """Ten controls to a case, with the true logit of being one."""
    rng, is_case = np.random.default_rng(seed), np.arange(11 * sets) % 11 == 0
    logit = rng.normal(is_case) - 0.5 - np.log(10)
    people = pd.DataFrame(
        {"is_case": is_case, "matched_set": np.arange(11 * sets) // 11, "fold": FOLDS}
    )
    return people, people.assign(
        person=people.index, step=0, left=0, **dict.fromkeys(LOGITS, logit)
    )


def test_intervals_from_matched_sets_cover():
    covered = []
    for seed in range(100):
        people, rows = case_control(seed, 100)
        table = performance.by_step(rows.assign(model=""), Replicates(people, True, 200, 5))
        interval = estimate("corrected", table["auroc"])
        covered.append(interval.low < 0.76025 < interval.high)  # Φ(1 / √2)
    assert 89 <= sum(covered) <= 99


def test_scarce_controls_are_no_signal_when_corrected():
    people, rows = case_control(0, 200)
    scarce = people["matched_set"] < 100
    kept = ~scarce | (people.index % 11 < 2)
    people = people[kept].reset_index(drop=True)
    rows = people.assign(
        person=people.index, **dict.fromkeys(LOGITS, 1.0 * scarce[kept].to_numpy())
    )
    published, corrected = (
        Replicates(people, each, 0, 5).rank(rows, Ranking.auroc)["auroc"][0]
        for each in (False, True)
    )
    assert (published, corrected) == pytest.approx((0.5 + (0.5 - 1 / 11) / 2, 0.5), abs=1e-5)


def test_a_true_risk_stays_calibrated_at_another_prevalence():
    people, rows = case_control(0, 20_000)
    table = performance.calibration(rows, Replicates(people, True, 0, 5), {"rare": 0.003})
    np.testing.assert_allclose(table["predicted"], table["observed"], rtol=0.1)
    means = table.groupby("population")["predicted"].mean()
    assert means["as sampled"] == pytest.approx(expit(rows["fold_0"]).mean())
    assert means["rare"] == pytest.approx(0.003, rel=0.15)
