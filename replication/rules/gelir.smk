"""From tidy visits to the stored fits of the mixed models."""

GELIR = f"{RUN}/data/gelir"
GELIR_FITS = f"{RUN}/fits/gelir"
FITTED = ["fits", "coefficients", "curves", "predictions"]
CONTROLS = ["profiles", "linear_cohorts", "peaks"]


checkpoint gelir_sample:
    input:
        code("gelir_sample.py"),
        **COHORT,
    output:
        sample=f"{GELIR}/sample.parquet",
        about=f"{GELIR}/about.json",
    priority: 3  # A cohort that cannot be used stops the build before any training.
    threads: 1
    resources:
        **needs(gigabytes=1, minutes=5),
    log:
        f"{RUN}/logs/gelir/sample.log",
    script:
        "../scripts/gelir_sample.py"


rule gelir_fit:
    input:
        code("gelir_fit.py"),
        sample=rules.gelir_sample.output.sample,
    output:
        **{name: f"{GELIR_FITS}/{{outcome}}/{{protocol}}.{name}.parquet" for name in FITTED},
    params:
        folds=SCALE["mixed_folds"],
        seed=config["seed"],
    threads: 1
    resources:
        **needs(gigabytes=2, minutes=10),
    log:
        f"{RUN}/logs/gelir/fit_{{outcome}}_{{protocol}}.log",
    script:
        "../scripts/gelir_fit.py"


rule gelir_controls:
    input:
        code("gelir_controls.py"),
        sample=rules.gelir_sample.output.sample,
    output:
        **{name: f"{GELIR_FITS}/{{outcome}}/{name}.parquet" for name in CONTROLS},
    params:
        controls=SCALE["controls"],
        seed=config["seed"],
    threads: 1
    resources:
        **needs(gigabytes=2, minutes=10),
    log:
        f"{RUN}/logs/gelir/controls_{{outcome}}.log",
    script:
        "../scripts/gelir_controls.py"


rule gelir_dropout:
    input:
        code("gelir_dropout.py"),
    output:
        dropout=f"{GELIR}/dropout.parquet",
    params:
        patients=SCALE["patients"],
        pairs=SCALE["controls"] // 2 + 1,
        seed=config["seed"],
    threads: 1
    resources:
        **needs(gigabytes=1, minutes=5),
    log:
        f"{RUN}/logs/gelir/dropout.log",
    script:
        "../scripts/gelir_dropout.py"


rule gelir_collect:
    input:
        code("concatenate.py"),
        **{
            name: for_each_outcome("gelir_sample", file, protocol=["published", "corrected"])
            for name, file in [*rules.gelir_fit.output.items(), *rules.gelir_controls.output.items()]
        },
    output:
        **{name: f"{GELIR}/{name}.parquet" for name in FITTED + CONTROLS},
    threads: 1
    resources:
        **needs(gigabytes=1, minutes=5),
    log:
        f"{RUN}/logs/gelir/collect.log",
    script:
        "../scripts/concatenate.py"


STORED["gelir"] = [
    *rules.gelir_sample.output,
    *rules.gelir_collect.output,
    *(rules.gelir_dropout.output if SYNTHETIC else []),
]
