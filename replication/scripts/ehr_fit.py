from adprog.ehr.records import FOLDS
from adprog.ehr.risk import models
from device import ready_device
from ehr_job import CORRECTED, load_records
from job import job, snakemake

with job() as out:
    name, params = snakemake.wildcards.model, snakemake.params
    settings = models.Settings(
        CORRECTED, params.epochs, params.imputer_rounds, params.seed, ready_device()
    )
    records = models.visible_to(name, load_records())
    if "weights" in out:
        networks = [models.fit_network(name, records, fold, settings) for fold in range(FOLDS)]
        models.save_networks(networks, out["weights"])
        fitted: list[models.Model] = [network.logits for network in networks]
    else:
        fitted = [models.fit(name, records, fold, settings) for fold in range(FOLDS)]
    predictions = models.predict(fitted, records, records.held_out)
    predictions.assign(model=name).to_parquet(out["predictions"])
