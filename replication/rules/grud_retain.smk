"""From an OMOP database, the user's or simulated, to the stored results of the risk models."""

EHR = f"{RUN}/data/grud_retain"
RISK_FITS = f"{RUN}/fits/grud_retain/{{cohort}}"
COMPARED = "grud_retain grud lstm logit_static logit_dynamic counts trees".split()
# The cohort "null" has the corrected design, in simulated records with no signal.
RISK_MODELS = {
    "published": [*COMPARED, "grud_retain_blind"],
    "corrected": [*COMPARED, "lstm_masks"],
    **({"null": ["grud_retain", "counts"]} if SYNTHETIC else {}),
}
RISK = {"seed": config["seed"], "device": config["device"]}
SCORING = {**RISK, "draws": SCALE["draws"], "fewest_cases": SCALE["fewest_cases"]}


rule simulate_ehr:
    input:
        code("simulate_ehr.py"),
    output:
        folder=directory(f"{RUN}/data/{{database,omop|omop_null}}"),
    params:
        patients=SCALE["ehr_patients"],
        seed=config["seed"],
    threads: 1
    resources:
        **needs(gigabytes=2, minutes=5),
    log:
        f"{RUN}/logs/simulate_{{database}}.log",
    script:
        "../scripts/simulate_ehr.py"


def database(wildcards):
    simulated = f"{RUN}/data/omop{'_null' * (wildcards.cohort == 'null')}"
    return simulated if SYNTHETIC else config.get("omop")


rule grud_retain_extract:
    input:
        code("ehr_extract.py"),
        database if SYNTHETIC else [],
    output:
        folder=directory(f"{EHR}/{{cohort}}/extract"),
    params:
        omop=database,
        versions=versions(OMOP_FILES),
        design={key: config[key] for key in ("controls_per_case", "birth_window", "seed")},
    priority: 3  # A database that cannot be used stops the build before any training.
    threads: 1
    resources:
        **needs(gigabytes=4, minutes=10),
    log:
        f"{RUN}/logs/grud_retain/extract_{{cohort}}.log",
    script:
        "../scripts/ehr_extract.py"


rule grud_retain_about:
    input:
        code("ehr_about.py"),
        extracts=expand(rules.grud_retain_extract.output, cohort=["published", "corrected"]),
        simulated=f"{RUN}/data/omop" if SYNTHETIC else [],
    output:
        about=f"{EHR}/about.json",
        **({"truth": f"{EHR}/truth.parquet"} if SYNTHETIC else {}),
    threads: 1
    resources:
        **needs(gigabytes=1, minutes=5),
    log:
        f"{RUN}/logs/grud_retain/about.log",
    script:
        "../scripts/ehr_about.py"


rule grud_retain_fit_rival:
    input:
        code("ehr_fit.py"),
        extract=rules.grud_retain_extract.output.folder,
    output:
        predictions=f"{RISK_FITS}/{{model}}.parquet",
    params:
        **RISK,
        epochs=SCALE["ehr_epochs"],
        imputer_rounds=SCALE["imputer_rounds"],
    wildcard_constraints:
        model="(?!grud_retain[.])[a-z_]+",
    threads: 1
    resources:
        **needs(gigabytes=2, minutes=20),
    log:
        f"{RUN}/logs/grud_retain/fit_{{cohort}}_{{model}}.log",
    script:
        "../scripts/ehr_fit.py"


use rule grud_retain_fit_rival as grud_retain_fit with:
    output:
        predictions=f"{RISK_FITS}/{{model}}.parquet",
        weights=f"{RISK_FITS}/{{model}}.safetensors",
    wildcard_constraints:
        model="grud_retain",
    priority: 1


rule grud_retain_evaluate:
    input:
        code("ehr_evaluate.py"),
        extract=rules.grud_retain_extract.output.folder,
        paper=REPLICATION / "published/grud_retain_values.csv",
        predictions=lambda w: expand(f"{RISK_FITS}/{{model}}.parquet", **w, model=RISK_MODELS[w.cohort]),
    output:
        **{
            name: f"{EHR}/{{cohort}}/{name}.parquet"
            for name in ("performance", "lead", "availability", "calibration", "followed")
        },
    params:
        **SCORING,
    threads: 1
    resources:
        **needs(gigabytes=2, minutes=15),
    log:
        f"{RUN}/logs/grud_retain/evaluate_{{cohort}}.log",
    script:
        "../scripts/ehr_evaluate.py"


rule grud_retain_explain:
    input:
        code("ehr_explain.py"),
        extract=rules.grud_retain_extract.output.folder,
        weights=f"{RISK_FITS}/grud_retain.safetensors",
        predictions=[f"{RISK_FITS}/{model}.parquet" for model in COMPARED[:2]],
    output:
        **{
            name: f"{EHR}/{{cohort}}/{name}.parquet"
            for name in ("importance", "dependence", "cases", "attention", "paths", "patients")
        },
    params:
        **SCORING,
    priority: 1
    threads: 1
    resources:
        **needs(gigabytes=2, minutes=20),
    log:
        f"{RUN}/logs/grud_retain/explain_{{cohort}}.log",
    script:
        "../scripts/ehr_explain.py"


STORED["grud_retain"] = [
    *rules.grud_retain_about.output,
    *expand(rules.grud_retain_evaluate.output, cohort=RISK_MODELS),
    *expand(rules.grud_retain_explain.output, cohort=["published", "corrected"]),
]
