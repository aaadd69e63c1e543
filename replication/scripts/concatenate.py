"""Joins the Parquet files of each named input into the output of that name."""

import pyarrow.dataset
import pyarrow.parquet

from job import job, snakemake

with job() as out:
    for name, files in snakemake.input.items():
        parts = pyarrow.dataset.dataset(list(dict.fromkeys(files)))
        with pyarrow.parquet.ParquetWriter(out[name], parts.schema) as writer:
            for batch in parts.to_batches(batch_readahead=0, fragment_readahead=0):
                writer.write_batch(batch)
