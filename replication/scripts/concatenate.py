"""Joins the Parquet files of each named input into the output of that name."""

import pyarrow as pa
from pyarrow.dataset import dataset
from pyarrow.parquet import ParquetWriter, read_schema

from job import job, snakemake

with job() as out:
    for name, files in snakemake.input.items():
        schema = pa.unify_schemas([*map(read_schema, files)], promote_options="permissive")
        parts = dataset([*files], schema.remove_metadata())
        with ParquetWriter(out[name], parts.schema) as writer:
            for batch in parts.to_batches(batch_readahead=0, fragment_readahead=0):
                writer.write_batch(batch)
