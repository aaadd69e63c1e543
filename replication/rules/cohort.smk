"""From files, the user's or simulated, to tidy visits."""


rule simulate_cohort:
    input:
        code("simulate_cohort.py"),
    output:
        folder=directory(f"{RUN}/data/adni"),
    params:
        patients=SCALE["patients"],
        seed=config["seed"],
    threads: 1
    resources:
        **needs(gigabytes=1, minutes=5),
    log:
        f"{RUN}/logs/simulate_cohort.log",
    script:
        "../scripts/simulate_cohort.py"


rule read_visits:
    input:
        rules.simulate_cohort.output if SYNTHETIC else [],
        code("read_visits.py"),
    output:
        visits=f"{RUN}/data/visits.parquet",
        notes=f"{RUN}/data/notes.txt",
    params:
        cohort=lambda _: f"{RUN}/data/adni" if SYNTHETIC else config.get("cohort"),
        columns=lambda _: COLUMNS,
        versions=versions(USER_FILES),
    threads: 1
    resources:
        **needs(gigabytes=2, minutes=5),
    log:
        f"{RUN}/logs/read_visits.log",
    script:
        "../scripts/read_visits.py"


COHORT = {
    "visits": rules.read_visits.output.visits,
    "notes": rules.read_visits.output.notes,
    "simulated": rules.simulate_cohort.output[0] if SYNTHETIC else [],
}
