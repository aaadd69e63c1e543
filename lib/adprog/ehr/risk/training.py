"""One trainer for every network: cross-entropy at each step before a person's index date."""

import logging
from copy import deepcopy

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from adprog.ehr.records import Batch, Records
from adprog.ehr.risk.networks import Network

log = logging.getLogger(__name__)

BATCH_SIZE = 32
PATIENCE = 2  # epochs without a better validation loss


def optimiser_for(network: Network) -> torch.optim.Adam:
    groups = []
    for name, layer in network.named_children():
        rate, penalty = network.rates_by_layer.get(name, network.rates)
        matrices = [each for each in layer.parameters() if each.ndim > 1]
        groups.append({"params": matrices, "lr": rate, "weight_decay": penalty})
    # Biases are not penalised, so that the share of cases can be learnt freely.
    groups.append({"params": [each for each in network.parameters() if each.ndim < 2]})
    return torch.optim.Adam(groups, network.rates[0], fused=True)


def loss(network: Network, records: Records, batch: Batch) -> torch.Tensor:
    logits = network(network.inputs(batch))
    labels = torch.from_numpy(records.is_case[batch.people][batch.place]).to(logits)
    return binary_cross_entropy_with_logits(logits, labels)


def train_epoch(
    network: Network, optimiser: torch.optim.Adam, records: Records, people: np.ndarray
) -> None:
    for batch in records.batches(people, BATCH_SIZE):
        optimiser.zero_grad()
        loss(network, records, batch).backward()
        optimiser.step()


def train(network: Network, records: Records, fold: int, epochs: int, seed: int) -> None:
    """Leaves ``network`` at its epoch of least validation loss."""
    training, validation = records.split(fold)
    rng, optimiser = np.random.default_rng([seed, fold]), optimiser_for(network)
    least, best_epoch, best = np.inf, 0, deepcopy(network.state_dict())
    for epoch in range(1, epochs + 1):
        train_epoch(network, optimiser, records, rng.permutation(training))
        with torch.no_grad():
            batches = records.batches(validation)
            total = sum(loss(network, records, b).item() * len(b.step) for b in batches)
        score = total / records.steps[validation].sum()
        log.info("Fold %d, epoch %d: validation loss %.4f", fold, epoch, score)
        if score < least:
            least, best_epoch, best = score, epoch, deepcopy(network.state_dict())
        if epoch - best_epoch >= PATIENCE:
            break
    network.load_state_dict(best)
