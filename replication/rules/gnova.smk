"""From tidy visits to GNOVA's stored predictions."""

from adprog.cohort.splits import FOLDS

GNOVA = f"{RUN}/data/gnova"
FITS = f"{RUN}/fits/gnova"
TABLE_3 = REPLICATION / "published/gnova_table3.csv"
STACKS = ["published", "last", "added", "packed", "mean", "attention"]  # see adprog.forecast.variants
EXPERIMENT = {"spacing": config["spacing"], "seed": config["seed"]}


def for_each_fold(*patterns):
    return for_each_outcome("gnova_grid", *patterns, fold=range(FOLDS))


def fits(suffix):
    stacks = [*STACKS, *(f"corrected_{fold}" for fold in range(FOLDS))]
    return [f"{FITS}/{{outcome}}/{stack}.{suffix}" for stack in stacks]


def training_factor(wildcards):
    """A tuned fit has no stack."""
    return SCALE["main_factor"] if wildcards.get("stack") in ("published", None) else 1


checkpoint gnova_grid:
    input:
        code("gnova_grid.py"),
        **COHORT,
    output:
        grid=f"{GNOVA}/grid.parquet",
        about=f"{GNOVA}/about.json",
    params:
        spacing=config["spacing"],
    priority: 3  # A cohort that cannot be used stops the build before any training.
    threads: 1
    resources:
        **needs(gigabytes=1, minutes=5),
    log:
        f"{RUN}/logs/gnova/grid.log",
    script:
        "../scripts/gnova_grid.py"


rule gnova_fit:
    input:
        code("gnova_fit.py"),
        grid=rules.gnova_grid.output.grid,
        table_3=TABLE_3,
    output:
        weights=f"{FITS}/{{outcome}}/{{stack}}.safetensors",
        history=f"{FITS}/{{outcome}}/{{stack}}.history.parquet",
    params:
        **EXPERIMENT,
        epochs=lambda wildcards: SCALE["epochs"] * training_factor(wildcards),
        patience=lambda wildcards: SCALE["patience"] * training_factor(wildcards),
        repeats=SCALE["repeats"],
        device=config["device"],
    priority: 2  # The longest jobs go first.
    threads: 1
    resources:
        **needs(gigabytes=2, minutes=30),
    log:
        f"{RUN}/logs/gnova/fit_{{outcome}}_{{stack}}.log",
    script:
        "../scripts/gnova_fit.py"


rule gnova_search:
    input:
        code("gnova_search.py"),
        grid=rules.gnova_grid.output.grid,
        table_3=TABLE_3,
    output:
        trials=f"{FITS}/{{outcome}}/{{protocol}}_{{fold}}.trials.parquet",
    params:
        **EXPERIMENT,
        epochs=SCALE["trial_epochs"],
        patience=SCALE["patience"],
        trials=SCALE["trials"],
        device=config["device"],
    priority: 1
    threads: 1
    resources:
        **needs(gigabytes=2, minutes=15),
    log:
        f"{RUN}/logs/gnova/search_{{outcome}}_{{protocol}}_{{fold}}.log",
    script:
        "../scripts/gnova_search.py"


use rule gnova_fit as gnova_fit_tuned with:
    input:
        code("gnova_fit.py"),
        grid=rules.gnova_grid.output.grid,
        trials=f"{FITS}/{{outcome}}/corrected_{{fold}}.trials.parquet",
    output:
        weights=f"{FITS}/{{outcome}}/corrected_{{fold}}.safetensors",
        history=f"{FITS}/{{outcome}}/corrected_{{fold}}.history.parquet",
    priority: 1
    log:
        f"{RUN}/logs/gnova/fit_{{outcome}}_corrected_{{fold}}.log",


rule gnova_predict:
    input:
        code("gnova_predict.py"),
        grid=rules.gnova_grid.output.grid,
        weights=fits("safetensors"),
    output:
        predictions=f"{FITS}/{{outcome}}/gnova.predictions.parquet",
        solver=f"{FITS}/{{outcome}}/solver.parquet",
    params:
        **EXPERIMENT,
        device=config["device"],
    priority: 1
    threads: 1
    resources:
        **needs(gigabytes=3, minutes=15),
    log:
        f"{RUN}/logs/gnova/predict_{{outcome}}.log",
    script:
        "../scripts/gnova_predict.py"


rule gnova_random_slopes:
    input:
        code("gnova_random_slopes.py"),
        grid=rules.gnova_grid.output.grid,
    output:
        predictions=f"{FITS}/{{outcome}}/random_slopes.predictions.parquet",
    params:
        **EXPERIMENT,
    threads: 1
    resources:
        **needs(gigabytes=1, minutes=5),
    log:
        f"{RUN}/logs/gnova/random_slopes_{{outcome}}.log",
    script:
        "../scripts/gnova_random_slopes.py"


rule gnova_collect:
    input:
        code("concatenate.py"),
        predictions=for_each_fold(
            f"{FITS}/{{outcome}}/gnova.predictions.parquet",
            rules.gnova_random_slopes.output.predictions,
        ),
        history=for_each_fold(*fits("history.parquet")),
        solver=for_each_fold(rules.gnova_predict.output.solver),
        trials=for_each_fold(
            f"{FITS}/{{outcome}}/published_0.trials.parquet",
            f"{FITS}/{{outcome}}/corrected_{{fold}}.trials.parquet",
        ),
    output:
        **{name: f"{GNOVA}/{name}.parquet" for name in ("predictions", "history", "solver", "trials")},
    threads: 1
    resources:
        **needs(gigabytes=1, minutes=5),
    log:
        f"{RUN}/logs/gnova/collect.log",
    script:
        "../scripts/concatenate.py"


STORED["gnova"] = [*rules.gnova_grid.output, *rules.gnova_collect.output]
