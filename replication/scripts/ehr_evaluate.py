import pandas as pd

from adprog.ehr.study import performance
from ehr_job import load_predictions, load_records, replicates_of, save
from job import job, snakemake


def prevalences() -> dict[str, float]:
    """Cases among the cases and all who could be controls, here and in the paper's source."""
    flow = pd.read_parquet(f"{snakemake.input.extract}/flow.parquet").groupby("arm")["people"]
    cases, pool = (flow.get_group(arm).iloc[-2] for arm in ("cases", "controls"))
    paper = pd.read_csv(snakemake.input.paper, index_col="id")["value"]
    its_cases, its_pool = paper[["grud_retain_cases", "grud_retain_control_pool"]]
    return {
        "this database": cases / (cases + pool),
        "the paper's source": its_cases / (its_cases + its_pool),
    }


with job() as out:
    records = load_records()
    rows, replicates = performance.labelled(load_predictions(), records), replicates_of(records)
    ours = rows[rows["model"] == "grud_retain"]
    tables = {
        "performance": performance.by_step(rows, replicates),
        "lead": performance.by_lead(ours, replicates),
        "availability": performance.by_availability(ours, replicates),
        "calibration": performance.calibration(ours, replicates, prevalences()),
        "followed": records.presence(),
    }
    save(tables, out)
