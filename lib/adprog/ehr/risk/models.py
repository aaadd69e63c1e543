"""Every risk model by name, behind one way to fit and one way to predict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from safetensors.torch import load_file, save_file

from adprog.ehr.records import FOLDS, Records
from adprog.ehr.risk import tabular
from adprog.ehr.risk.networks import GruD, GruDRetain, Lstm, Network
from adprog.ehr.risk.tabular import Model
from adprog.ehr.risk.training import train

COGNITIVE = "CCS 653"
NETWORKS: dict[str, Callable[[int, bool], Network]] = {
    "grud_retain": GruDRetain,
    "grud_retain_blind": GruDRetain,  # never sees `COGNITIVE`
    "grud": GruD,
    "lstm": lambda features, _: Lstm(features, masks=False),
    "lstm_masks": lambda features, _: Lstm(features, masks=True),
}


@dataclass(frozen=True)
class Settings:
    corrected: bool = False
    epochs: int = 20
    imputer_rounds: int = 0
    seed: int = 0
    device: str = "cpu"


def visible_to(name: str, records: Records) -> Records:
    if name != "grud_retain_blind":
        return records
    hidden = records.features.index[records.features["key"] == COGNITIVE]
    entries = records.entries[~records.entries["feature"].isin(hidden)]
    return Records(records.people, records.features, entries)


def fit_network(name: str, records: Records, fold: int, settings: Settings) -> Network:
    torch.manual_seed(settings.seed * FOLDS + fold)
    network = NETWORKS[name](len(records.features), settings.corrected).to(settings.device)
    train(network, records, fold, settings.epochs, settings.seed)
    return network


def fit(name: str, records: Records, fold: int, settings: Settings) -> Model:
    if name in NETWORKS:
        return fit_network(name, records, fold, settings).logits
    if name == "counts":
        return tabular.record_counts(records, fold)
    if name == "trees":
        return tabular.boosted_trees(records, fold, settings.seed)
    dynamic = {"logit_static": False, "logit_dynamic": True}[name]
    return tabular.logistic(records, fold, dynamic, settings.imputer_rounds)


def predict(models: Sequence[Model], records: Records, people: np.ndarray) -> pd.DataFrame:
    """A row for each step of each person, with the logit of each fold's model."""
    parts = [
        {"person": batch.people[batch.place], "step": batch.step}
        | {f"fold_{fold}": np.float32(model(batch)) for fold, model in enumerate(models)}
        for batch in records.batches(people)
    ]
    return pd.concat(map(pd.DataFrame, parts)).sort_values(["person", "step"], ignore_index=True)


def save_networks(networks: Sequence[Network], path: Path) -> None:
    save_file(torch.nn.ModuleList(networks).state_dict(), path)


def load_networks(path: Path, records: Records, settings: Settings) -> list[GruDRetain]:
    networks = [GruDRetain(len(records.features), settings.corrected) for _ in range(FOLDS)]
    torch.nn.ModuleList(networks).to(settings.device).load_state_dict(load_file(path))
    return networks
