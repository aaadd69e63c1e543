import hashlib
from pathlib import Path

import pandas as pd

from job import job, snakemake

with job() as out:
    simulated = [
        file for folder in snakemake.input.simulated for file in Path(folder).glob("*.csv")
    ]
    rows = []
    for file in [*(Path(name) for name, *_ in snakemake.params.versions), *sorted(simulated)]:
        with file.open("rb") as data:
            checksum = hashlib.file_digest(data, "sha256").hexdigest()
        rows.append([f"{file.parent.name}/{file.name}".lstrip("/"), file.stat().st_size, checksum])
    pd.DataFrame(rows, columns=["file", "bytes", "SHA-256"]).to_parquet(out["checksums"])
