"""Seconds to train GRU-D-RETAIN on one person, at batch 32, beside the step-by-step model.

Our time includes making each batch from the sparse records. The plain model's are made beforehand.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from adprog.ehr.omop.cohort import Design
from adprog.ehr.omop.pipeline import prepare
from adprog.ehr.records import Records
from adprog.ehr.risk.networks import GruDRetain
from adprog.ehr.risk.training import BATCH_SIZE, optimiser_for, train_epoch
from adprog.ehr.simulator import write_omop
from benchmarks.timing import side_by_side
from plain_grud_retain import padded, plain_copy

PATIENTS, TIMED = 11_000, 3200


def rows():
    with TemporaryDirectory() as name:
        write_omop(folder := Path(name), PATIENTS)
        prepare(folder, Design(), folder / "out")
        records = Records.load(folder / "out")
    people = np.random.default_rng(0).permutation(records.split(0)[0])[:TIMED]
    network = GruDRetain(len(records.features), corrected=False)
    optimiser = optimiser_for(network)
    seconds = side_by_side(
        plain=step_by_step(plain_copy(network), records, people),
        ours=lambda: train_epoch(network, optimiser, records, people) or len(people),
    )
    yield "grud_retain", "plain", seconds["ours"], seconds["plain"]


def step_by_step(model, records, people):
    optimiser = torch.optim.Adam(model.parameters(), GruDRetain.rates[0])
    batches = [(batch, padded(batch)) for batch in records.batches(people, BATCH_SIZE)]

    def run():
        for batch, arguments in batches:
            labels = torch.from_numpy(records.is_case[batch.people][batch.place]).float()
            optimiser.zero_grad()
            logits = model(*arguments)[batch.place, batch.step]
            binary_cross_entropy_with_logits(logits, labels).backward()
            optimiser.step()
        return len(people)

    return run
