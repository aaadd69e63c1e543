"""The columns of tidy visits and the values that each may hold."""

from math import inf

COLUMNS = (
    "patient_id", "years", "age", "sex", "education", "bmi", "hypertension", "diagnosis", "apoe4",
    "cdrsb", "mmse", "adas13", "ventricles", "faq", "ravlt_immediate", "ravlt_learning", "icv",
    "baseline_diagnosis", "nominal_years",
)  # fmt: skip

SCORE_RANGES: dict[str, tuple[float, float]] = {
    "cdrsb": (0, 18),
    "mmse": (0, 30),
    "adas13": (0, 85),
    "faq": (0, 30),
    "ravlt_immediate": (0, 75),
    "ravlt_learning": (-15, 15),
}

RANGES: dict[str, tuple[float, float]] = SCORE_RANGES | {
    "age": (0, 125),
    "education": (0, 40),
    "bmi": (10, 100),
    "ventricles": (0, inf),
    "icv": (0, inf),
}

# Each level and its other spellings. Numeric codes for sex and diagnosis differ between
# studies, so they are never guessed.
LEVELS: dict[str, dict[str | float, tuple[str, ...]]] = {
    "sex": {"Female": ("f", "woman"), "Male": ("m", "man")},
    "hypertension": {0.0: ("no", "n", "false", "absent"), 1.0: ("yes", "y", "true", "present")},
    "diagnosis": {
        "CN": ("nl", "normal", "mci to nl", "dementia to nl"),
        "MCI": ("nl to mci", "dementia to mci"),
        "Dementia": ("ad", "nl to dementia", "mci to dementia"),
    },
    "apoe4": {0.0: (), 1.0: (), 2.0: ()},
    "baseline_diagnosis": {"CN": ("nl",), "SMC": (), "EMCI": (), "LMCI": (), "AD": ("dementia",)},
}
