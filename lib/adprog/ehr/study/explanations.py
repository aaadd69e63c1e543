"""GRU-D-RETAIN's own account of a risk, and whether that account is stable and true."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch

from adprog.ehr.records import STEP_YEARS, Batch, Records
from adprog.ehr.risk.networks import GruDRetain
from adprog.ehr.study.replicates import LOGITS

TOP = 20
PATIENTS = {"A": 7.5, "B": 9.5}  # the years at which the paper's were diagnosed


class Explanation(NamedTuple):
    alpha: np.ndarray  # (people, steps, 1), zero after the step explained
    beta: np.ndarray  # (people, steps, features)
    imputed: np.ndarray

    @property
    def contributions(self) -> np.ndarray:
        """They sum to the logit, less any bias."""
        return self.alpha * self.beta * self.imputed


@torch.no_grad()
def explain(network: GruDRetain, batch: Batch, steps: np.ndarray) -> Explanation:
    """Of each person's risk at their entry in ``steps``."""
    x = network.inputs(batch)
    alpha, beta, imputed = network.attend(x)
    parts = alpha[range(len(steps)), steps, :, None], x.padded(beta), x.padded(imputed)
    return Explanation(*(part.numpy(force=True) for part in parts))


def at_last_step(
    networks: Sequence[GruDRetain], records: Records, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each held-out case, and how much each feature's contribution varies by person."""
    rng, cases, totals = np.random.default_rng(seed), [], []
    for batch in records.batches(records.held_out):
        last = records.steps[batch.people] - 1
        by_feature = np.array([explain(n, batch, last).contributions.sum(1) for n in networks])
        totals.append(by_feature)
        logits = np.array([_last_logits(network, batch, last) for network in networks])
        bias = np.array([[network.bias.item()] for network in networks])
        rows = {
            "person": batch.people,
            **dict(zip(LOGITS, logits, strict=True)),
            "unexplained": np.abs(by_feature.sum(-1) + bias - logits).max(0),
            **_agreement(by_feature),
        }
        recorded = batch.by_person(batch.mask, False).any(1) & ~records.of("Demographics")
        for name, scores in {"top": by_feature, "random": rng.random(by_feature.shape)}.items():
            chosen = np.where(recorded, scores, -np.inf).argmax(-1)
            hidden = chosen[:, batch.place, None] == np.arange(len(records.features))
            after = [
                _last_logits(network, batch.without(each), last)
                for network, each in zip(networks, hidden, strict=True)
            ]
            rows[f"without_{name}"] = np.where(recorded.any(1), (logits - after).mean(0), np.nan)
        cases.append(pd.DataFrame(rows)[records.is_case[batch.people]])
    spread = np.concatenate(totals, 1).std(1).mean(0)
    return pd.concat(cases), pd.DataFrame({"spread": spread}).reset_index(names="feature")


def _last_logits(network: GruDRetain, batch: Batch, last: np.ndarray) -> np.ndarray:
    return batch.by_person(network.logits(batch))[range(len(last)), last]


def _agreement(by_feature: np.ndarray) -> dict[str, np.ndarray]:
    """Each person's mean over pairs of folds. ``by_feature`` is (folds, people, features)."""
    centred = by_feature - by_feature.mean(-1, keepdims=True)
    units = centred / np.linalg.norm(centred, axis=-1, keepdims=True)
    top = (-np.abs(by_feature)).argsort(-1).argsort(-1) < TOP
    return {
        "correlation": np.mean([(a * b).sum(-1) for a, b in combinations(units, 2)], 0),
        "overlap": np.mean([(a & b).sum(-1) / a.sum(-1) for a, b in combinations(top, 2)], 0),
    }


def two_patients(
    networks: Sequence[GruDRetain], records: Records, predictions: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The risks of patients A and B, and every fold's explanation at their rise and at index.

    Of the ten held-out cases diagnosed nearest to the paper's time, each is the one whose risk
    rose most in a step before the last.
    """
    logit = predictions.query("model == 'grud_retain'").set_index(["person", "step"])[LOGITS]
    rises = logit.mean(axis=1).unstack().diff(axis=1)
    rises = rises.where(rises.shift(-1, axis=1).notna(), -np.inf).fillna(-np.inf)
    cases = records.people.iloc[records.held_out].query("is_case")
    paths, cells = [], {}
    for patient, years in PATIENTS.items():
        near = (STEP_YEARS * (cases["steps"] - 1) - years).abs().nsmallest(10).index
        person = rises.loc[near].max(axis=1).idxmax()
        cases, batch = cases.drop(person), records.batch(np.array([person]))
        paths.append(predictions[predictions["person"] == person].assign(patient=patient))
        steps = {"rise": rises.loc[person].idxmax(), "index": records.steps[person] - 1}
        for moment, step in steps.items():
            cells[patient, moment] = _cells(
                [explain(n, batch, np.array([step])) for n in networks], batch, step
            )
    explained = pd.concat(cells, names=["patient", "moment", None]).reset_index(
        ["patient", "moment"]
    )
    return pd.concat(paths).drop(columns="person"), explained


def _cells(folds: list[Explanation], batch: Batch, step: int) -> pd.DataFrame:
    """Up to ``step``, for the features that contribute most over all folds."""
    size = np.abs([each.contributions[0].sum(0) for each in folds]).mean(0)
    top = np.argsort(-size, kind="stable")[:TOP]
    index = pd.MultiIndex.from_product(
        [range(len(folds)), range(step + 1), top], names=["fold", "step", "feature"]
    )
    parts = {name: [getattr(each, name)[0] for each in folds] for name in Explanation._fields}
    shape = len(folds), *batch.mask.shape
    columns = {
        name: np.broadcast_to(part, shape)[:, : step + 1, top].ravel()
        for name, part in (parts | {"recorded": [batch.mask]}).items()
    }
    return pd.DataFrame(columns, index).reset_index()
