"""The one table of predictions that every exhibit is computed from."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow.parquet import ParquetWriter

SCHEMA = pa.schema(
    {
        "outcome": pa.string(),
        "variant": pa.string(),
        "repeat": pa.int8(),
        "statics": pa.string(),  # where the static inputs came from: carried, attended or none
        "fold": pa.int8(),
        "inputs": pa.string(),  # the input visits, such as "0;1"
        "person": pa.int32(),
        "held_out": pa.bool_(),
        "inputs_attended": pa.int8(),
        "visit": pa.float32(),
        "truth": pa.float32(),
        "mean": pa.float32(),
        "sd": pa.float32(),
        "latent_sd": pa.float32(),
        "last_value": pa.float32(),
        "training_mean": pa.float32(),
    }
)


def write_rows(tables: Iterable[pd.DataFrame], path: Path) -> None:
    """Writes each table as it comes, so that memory does not grow with their number."""
    with ParquetWriter(path, SCHEMA) as writer:
        for table in tables:
            writer.write_table(pa.Table.from_pandas(table.reindex(columns=SCHEMA.names), SCHEMA))
