"""From files, the user's or simulated, to tidy visits."""

GENERATOR_CODE = library("cohort/generator.*", "cohort/follow_up.py")


rule simulate_cohort:
    input:
        GENERATOR_CODE + library("cohort/adni_export.py"),
    output:
        folder=directory(f"{RUN}/data/adni"),
    params:
        patients=SCALE["patients"],
        seed=config["seed"],
    log:
        f"{RUN}/logs/simulate_cohort.log",
    script:
        "../scripts/simulate_cohort.py"


rule read_visits:
    input:
        rules.simulate_cohort.output if SYNTHETIC else USER_FILES,
        library(*(f"cohort/{m}.py" for m in "adni files mapping read schema tables tidy".split())),
    output:
        visits=f"{RUN}/data/visits.parquet",
        notes=f"{RUN}/data/notes.txt",
    params:
        cohort=rules.simulate_cohort.output[0] if SYNTHETIC else config.get("cohort"),
        columns=COLUMNS,
        versions=versions(USER_FILES),
    log:
        f"{RUN}/logs/read_visits.log",
    script:
        "../scripts/read_visits.py"


COHORT = {
    "script": REPLICATION / "scripts/cohort_job.py",
    "visits": rules.read_visits.output.visits,
    "notes": rules.read_visits.output.notes,
    "simulated": rules.simulate_cohort.output[0] if SYNTHETIC else [],
}
