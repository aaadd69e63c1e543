import pandas as pd

from adprog.forecast.comparison import Comparison, unknown_score
from device import ready_device
from job import job, snakemake

with job() as out:
    grid, params, where = (
        pd.read_parquet(snakemake.input.grid),
        snakemake.params,
        snakemake.wildcards,
    )
    options = {name: params[name] for name in ("seed", "effort", "spacing")}
    tables: list[pd.DataFrame] = []
    if outcome := unknown_score(grid) if where.outcome == "unknown" else where.outcome:
        options["device"] = ready_device()
        comparison = Comparison(grid, outcome, where.setting, params.folds, options)
        for model in where.models.split("+"):
            if model == "limit":
                tables += comparison.limit(params.limit_patients)
            else:
                tables += (
                    comparison.ablations() if model == "ablations" else comparison.rival(model)
                )
    pd.concat(tables or [pd.DataFrame()]).to_parquet(out["forecasts"], index=False)
