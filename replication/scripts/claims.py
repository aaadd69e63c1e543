import pandas as pd

from job import job, snakemake

with job():
    verdicts = pd.concat(map(pd.read_csv, snakemake.input.verdicts))
    listed = pd.read_csv(snakemake.input.listed)
    columns = ["paper", "id", "claim", "section", "notebook", "published_figure"]
    listed[columns].merge(verdicts, on="id").to_csv(snakemake.output[0], index=False)
