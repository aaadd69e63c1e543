"""From GNOVA's people and folds to the stored forecasts of `gnova_plus` and its rivals."""

BEYOND = f"{RUN}/data/beyond"
BEYOND_FITS = f"{RUN}/fits/beyond"
QUICK_RIVALS = "last_value+mixed+trees+ode_rnn"
# A job is a setting and what is fitted in it. See adprog.forecast.comparison.
COMPARISONS = [
    "full.ablations",
    f"full.{QUICK_RIVALS}",
    "full.gnova+gnova_subsets",
    "small.ablations",
    f"small.{QUICK_RIVALS}+gnova+gnova_subsets",
    f"short.{QUICK_RIVALS}+gnova_plus",
    *(["full.limit"] if SYNTHETIC else []),
]


rule beyond_fit:
    input:
        code("beyond_fit.py"),
        grid=rules.gnova_grid.output.grid,
    output:
        forecasts=f"{BEYOND_FITS}/{{outcome}}/{{setting,[a-z]+}}.{{models}}.parquet",
    params:
        **EXPERIMENT,
        effort=SCALE["effort"],
        folds=SCALE["beyond_folds"],
        limit_patients=SCALE["limit_patients"],
        device=config["device"],
    priority: 1
    threads: 1
    resources:
        **needs(gigabytes=4, minutes=30),
    log:
        f"{RUN}/logs/beyond/{{outcome}}_{{setting}}_{{models}}.log",
    script:
        "../scripts/beyond_fit.py"


rule beyond_collect:
    input:
        code("concatenate.py"),
        forecasts=lambda _: [
            *for_each_outcome("gnova_grid", f"{BEYOND_FITS}/{{outcome}}/{{job}}.parquet", job=COMPARISONS)(_),
            f"{BEYOND_FITS}/unknown/full.{QUICK_RIVALS}+gnova_plus.parquet",
        ],
    output:
        forecasts=f"{BEYOND}/forecasts.parquet",
    threads: 1
    resources:
        **needs(gigabytes=1, minutes=5),
    log:
        f"{RUN}/logs/beyond/collect.log",
    script:
        "../scripts/concatenate.py"


rule beyond_people:
    input:
        code("beyond_people.py"),
        **rules.gnova_grid.output,
    output:
        people=f"{BEYOND}/people.parquet",
        about=f"{BEYOND}/about.json",
    params:
        folds=SCALE["beyond_folds"],
        limit_patients=SCALE["limit_patients"],
    threads: 1
    resources:
        **needs(gigabytes=1, minutes=5),
    log:
        f"{RUN}/logs/beyond/people.log",
    script:
        "../scripts/beyond_people.py"


STORED["beyond"] = [*rules.beyond_collect.output, *rules.beyond_people.output]
