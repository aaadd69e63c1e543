from adprog.cohort import read_visits
from adprog.cohort.notes import Advice, Total
from adprog.errors import InputError
from adprog.privacy import without_small_counts
from job import job, snakemake

with job() as out:
    if snakemake.params.cohort is None:
        raise InputError("This paper needs the setting cohort: real and synthetic data never mix.")
    cohort = read_visits(str(snakemake.params.cohort), snakemake.params.columns)
    cohort.visits.to_parquet(out["visits"])
    # The report leaves totals to its flow, which hides what a subtraction would give away.
    shown = (note for note in cohort.notes if not isinstance(note, Advice | Total))
    out["notes"].write_text("\n".join(map(without_small_counts, shown)), encoding="utf-8")
