"""`make bench`: each benchmark beside its peers, on one thread, into the CSV named."""

import sys
from pathlib import Path

import pandas as pd
import torch

from benchmarks import gnova, grud_retain, mixed

torch.set_num_threads(1)
torch.set_flush_denormal(True)
torch.manual_seed(0)

rows = [*mixed.rows(), *gnova.rows(), *grud_retain.rows()]
table = pd.DataFrame(rows, columns=["name", "peer", "seconds", "peer_seconds"])
table["ratio"] = table["peer_seconds"] / table["seconds"]
out = Path(sys.argv[1])
out.parent.mkdir(parents=True, exist_ok=True)
table.to_csv(out, index=False, float_format="%.4g")
print(out.read_text())
