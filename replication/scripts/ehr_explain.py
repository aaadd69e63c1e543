from adprog.ehr.risk.models import Settings, load_networks
from adprog.ehr.study import explanations, perturbations
from device import ready_device
from ehr_job import CORRECTED, load_predictions, load_records, replicates_of, save
from job import job, snakemake

with job() as out:
    records, seed = load_records(), snakemake.params.seed
    settings, replicates = Settings(CORRECTED, device=ready_device()), replicates_of(records)
    networks = load_networks(snakemake.input.weights, records, settings)
    cases, attention = explanations.at_last_step(networks, records, seed)
    paths, patients = explanations.two_patients(networks, records, load_predictions())
    save({"cases": cases, "attention": attention, "paths": paths, "patients": patients}, out)
    save({"importance": perturbations.importance(networks, records, replicates, seed)}, out)
    save({"dependence": perturbations.partial_dependence(networks, records, replicates)}, out)
