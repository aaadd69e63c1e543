"""What GRU-D-RETAIN does when one of its inputs is changed: importance and partial dependence."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from adprog.ehr.records import PEOPLE_AT_ONCE, STEP_YEARS, Batch, Records
from adprog.ehr.risk.networks import Inputs, Network
from adprog.ehr.study.replicates import Replicates, stacked
from adprog.report.ranking import Ranking

# How each change moves the value, and whether it also marks the feature as recorded at every step.
CHANGES = {
    "published": {"up": (1, True), "down": (-1, True), "mask alone": (0, True)},
    "corrected": {"up": (1, False), "down": (-1, False), "mask alone": (0, True)},
}
SHUFFLES = 10  # of a modality. The luck of one moves its loss by points, and verdicts with it.


@contextmanager
def _restored(x: Inputs, columns: Tensor | int) -> Iterator[list[Tensor]]:
    """Yields the columns' values, masks and gaps, and afterwards puts them back."""
    saved = [table[:, columns].clone() for table in x[:3]]
    yield saved
    for table, before in zip(x[:3], saved, strict=True):
        table[:, columns] = before


@torch.no_grad()
def importance(
    networks: Sequence[Network], records: Records, replicates: Replicates, seed: int
) -> pd.DataFrame:
    """The percentage of AUROC lost by shuffling each feature and modality, averaged over steps.

    A feature moves with its mask and gaps, between people who are followed equally long.
    """
    people, features = records.held_out, records.features
    # Those who can swap share a batch. So do several small groups, since each batch costs time.
    steps = records.steps[people]
    together = (np.bincount(steps).cumsum() // PEOPLE_AT_ONCE)[steps]
    batches = [
        batch
        for each in np.unique(together)
        for batch in records.batches(people[together == each], 2 * PEOPLE_AT_ONCE)
    ]
    inputs = [networks[0].inputs(batch) for batch in batches]
    person = np.concatenate([batch.people[batch.place] for batch in batches])
    step, is_case = np.concatenate([batch.step for batch in batches]), records.is_case[person]
    at_steps = [np.flatnonzero(step == each) for each in np.unique(step)]
    scored = [
        (rows, replicates.weights(person[rows], is_case[rows]))
        for rows in at_steps
        if replicates.enough(person[rows], is_case[rows])
    ]
    rng = np.random.default_rng(seed)

    def aurocs(network: Network, columns: Sequence[int]) -> np.ndarray:
        """(steps, weightings)"""
        shuffled = [_shuffled(network, x, torch.tensor(columns).long(), rng) for x in inputs]
        risks = torch.cat(shuffled).numpy(force=True)
        with np.errstate(invalid="ignore"):  # A bootstrap sample can lack cases at a late step.
            return np.array([Ranking(risks[r], is_case[r], w).auroc() for r, w in scored])

    before = np.array([aurocs(network, []) for network in networks])
    before[before < 1e-4] = np.nan  # A sample with one case can have no AUROC to lose.
    groups = {(name, -1): [[*rows.index]] * SHUFFLES for name, rows in features.groupby("modality")}
    groups |= {(name, number): [[number]] for number, name in features["modality"].items()}
    cells = {}
    for key, shuffles in groups.items():
        after = np.array([[aurocs(each, columns) for each in networks] for columns in shuffles])
        cells[key] = {"loss": replicates.over_folds(100 * np.nanmean(1 - after / before, (0, 2)))}
    return stacked(cells, "modality", "feature")


def _shuffled(network: Network, x: Inputs, columns: Tensor, rng: np.random.Generator) -> Tensor:
    followed = x.place.bincount().numpy(force=True)
    shift = np.lexsort([rng.random(len(followed)), -followed]) - np.arange(len(followed))
    donors = torch.arange(len(x.place)).to(x.place) + torch.from_numpy(shift).to(x.place)[x.place]
    with _restored(x, columns) as saved:
        for table, before in zip(x[:3], saved, strict=True):
            table[:, columns] = before[donors]
        return network(x)


@torch.no_grad()
def partial_dependence(
    networks: Sequence[Network], records: Records, replicates: Replicates
) -> pd.DataFrame:
    """The mean change of risk, in percentage points, from each of `CHANGES` to each feature.

    A lab moves by one sd, and a code or drug is switched on or off. As published only cases are
    changed. Corrected, so is one control of each.
    """
    held_out = records.people.iloc[records.held_out]
    arms = held_out.drop_duplicates(["matched_set", "is_case"])
    people = arms.index[arms["is_case"] | replicates.corrected].to_numpy()
    batches = [(batch, networks[0].inputs(batch)) for batch in records.batches(people)]
    weights = replicates.weights(np.concatenate([batch.people for batch, _ in batches]))

    def mean_risk(network: Network, feature: int, direction: int, recorded: bool) -> np.ndarray:
        is_lab = records.features.at[feature, "modality"] == "Labs"
        risks = [_changed(network, *each, feature, is_lab, direction, recorded) for each in batches]
        return 100 * np.concatenate(risks) @ weights / weights.sum(0)

    before = [mean_risk(network, 0, 0, False) for network in networks]
    cells = {}
    for feature in np.flatnonzero(records.of("Labs", "Diagnoses", "Drugs")).tolist():
        for name, change in CHANGES["corrected" if replicates.corrected else "published"].items():
            after = np.array([mean_risk(network, feature, *change) for network in networks])
            cells[feature, name] = {"points": replicates.over_folds(after - before)}
    return stacked(cells, "feature", "change")


def _changed(
    network: Network,
    batch: Batch,
    x: Inputs,
    feature: int,
    is_lab: bool,
    direction: int,
    recorded: bool,
) -> np.ndarray:
    """Each person's mean risk over their steps."""
    with _restored(x, feature) as (value, _, _):
        if direction:
            x.carried[:, feature] = value + direction if is_lab else float(direction > 0)
        if recorded:
            x.mask[:, feature], x.gaps[:, feature] = 1, STEP_YEARS * (x.step > 0)
        risks = network(x).sigmoid().numpy(force=True)
    return np.bincount(batch.place, risks) / np.bincount(batch.place)
