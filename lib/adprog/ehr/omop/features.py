"""From a matched cohort to folds, follow-up, the kept features and their sparse records.

Selection and scaling see only the six development folds.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from adprog.ehr.omop.codes import ccs_of_icd9
from adprog.ehr.omop.cohort import Cohort, Design
from adprog.ehr.omop.database import Database
from adprog.ehr.omop.events import HALF_YEAR, MODALITIES, create_events
from adprog.ehr.omop.matching import STRATA
from adprog.ehr.records import FOLDS, STEPS
from adprog.errors import InputError
from adprog.privacy import FEWEST

FEWEST_CASES = 10 * (FOLDS + 1)
LEAST_PRESENCE = 0.05  # of cases, in any one year
LARGEST_Z = 5
LEVELS = {
    8507: "male", 8532: "female", 8527: "White", 8516: "Black", 8515: "Asian",
    8657: "American Indian", 8557: "Pacific Islander", 38003563: "Hispanic",
    38003564: "not Hispanic",
}  # fmt: skip


@dataclass
class Extract:
    """People are numbered by their row in ``people``, which holds no id or date."""

    people: pd.DataFrame
    features: pd.DataFrame  # modality, key and label, in the order of the models' inputs
    presence: pd.DataFrame  # people with each feature, by arm and year before the cutoff
    mapping: pd.DataFrame  # rows and kinds of feature, by modality


def extract(db: Database, cohort: Cohort, design: Design, records: Path) -> Extract:
    """Also writes ``records``: person, step of follow-up, feature and value, in that order."""
    people = _follow_up(cohort.people, design, db.notes)
    db.connection.register("matched", people)
    db("CREATE OR REPLACE VIEW members AS SELECT * REPLACE (cutoff::DATE AS cutoff) FROM matched")
    mapping = create_events(db)
    for modality in mapping.query("mapped == 0")["modality"]:
        db.notes.append(f"{modality}: no usable row before index, so this modality is left out.")
    if not mapping["mapped"].any():
        raise InputError(f"{db.source}: nobody in the cohort has a usable record before index.")
    features = _select_features(db, people)
    _create_records(db)
    db("COPY (FROM records ORDER BY ALL) TO $path (FORMAT parquet)", path=str(records))

    kinds = db("SELECT modality, count(DISTINCT key) AS kinds FROM events GROUP BY ALL").df()
    kept = features["modality"].value_counts().rename("kept").reset_index()
    mapping = mapping.merge(kinds, how="left").merge(kept, how="left").fillna(0).convert_dtypes()
    yearly = """(
        SELECT DISTINCT person, is_case, feature, 1 + bin // 2 AS year
        FROM events JOIN features USING (modality, key) JOIN members USING (person))"""
    presence = db(f"""
        SELECT feature, is_case, year, count(*) AS people FROM {yearly} GROUP BY ALL ORDER BY ALL
        """).df()
    seen = db(f"SELECT person, count(*) AS n FROM {yearly} WHERE year <= 10 GROUP BY ALL").df()
    recordable = 10 * (features["modality"] != "Demographics").sum()
    people["availability"] = seen.set_index("person")["n"] / recordable
    people = people.drop(columns=["person_id", "cutoff", "person"]).fillna({"availability": 0})
    return Extract(people, features, presence, mapping)


def _follow_up(cohort: pd.DataFrame, design: Design, notes: list[str]) -> pd.DataFrame:
    """Matched sets go whole into seven folds. Each person is followed for 1 to 21 steps."""
    matched = cohort[cohort.groupby("matched_set")["is_case"].transform("size") > 1]
    sets, names = pd.factorize(matched["matched_set"])
    if len(names) < FEWEST_CASES:
        cases = cohort["is_case"].sum()
        hints = ["A wider birth_window finds more controls."] if cases >= FEWEST_CASES else notes
        raise InputError(
            f"Too few cases: {cases} meet the rule and {len(names)} of them have a control, but "
            f"the models need {FEWEST_CASES}. {' '.join(hints)}"
        )
    rng = np.random.default_rng([design.seed, 1])
    people = pd.DataFrame(
        {
            "person": range(len(matched)),
            "person_id": matched["person_id"].to_numpy(),
            "cutoff": (matched["index_date"] - pd.Timedelta(days=design.gap)).to_numpy(),
            "matched_set": sets,
            "is_case": matched["is_case"].to_numpy(bool),
            "fold": (rng.permutation(len(names)) % (FOLDS + 1))[sets],
            "steps": rng.integers(1, STEPS + 1, len(matched)),
            "age": ((matched["index_date"] - matched["birth_date"]).dt.days / 365.25).to_numpy(),
        }
    )
    for name in STRATA:
        levels = pd.Series(matched[name].map(LEVELS).to_numpy(object))
        cases = (people["is_case"] & (people["fold"] < FOLDS)).groupby(levels).transform("sum")
        people[name] = levels.where(cases >= FEWEST, "other or unknown").astype(str)
    return people


def _select_features(db: Database, people: pd.DataFrame) -> pd.DataFrame:
    """Creates ``features``. Labs and diagnoses must pass the paper's presence filter."""
    cases = (people["is_case"] & (people["fold"] < FOLDS)).sum()
    found = db(f"""
        WITH yearly AS (
            SELECT modality, key, bin // 2 AS year, count(DISTINCT person) AS people
            FROM events JOIN members USING (person)
            WHERE is_case AND fold < {FOLDS} AND bin < 20 GROUP BY ALL)
        SELECT modality, key, min(name) AS name
        FROM yearly LEFT JOIN concept ON concept = try_cast(key[9:] AS BIGINT)
        WHERE modality NOT IN ('Diagnoses', 'Labs')
            OR (people > {LEAST_PRESENCE * cases} AND people >= {FEWEST})
        GROUP BY modality, key
        ORDER BY list_position({[*MODALITIES]}, modality), length(key), key""").df()
    if found.empty:
        raise InputError(f"{db.source}: no feature is recorded for enough cases before index.")
    groups = ccs_of_icd9().drop_duplicates("ccs")
    ccs_names = dict(zip("CCS " + groups["ccs"].astype(str), groups["name"], strict=True))
    found["label"] = found.pop("name").fillna(found["key"].map(ccs_names)).fillna(found["key"])

    keys = ["age", *(f"{name} {level}" for name in STRATA for level in sorted({*people[name]}))]
    demographics = pd.DataFrame({"modality": "Demographics", "key": keys})
    demographics["label"] = [key[0].upper() + key[1:] for key in keys]
    features = pd.concat([demographics, found], ignore_index=True).astype(str)
    db.connection.register("features", features.reset_index(names="feature"))
    return features


def _create_records(db: Database) -> None:
    """Labs are standardised within each unit, which puts kilograms and pounds on one scale."""
    levels = " ".join(f"UNION ALL SELECT person, bin, '{s} ' || {s}, 1 FROM steps" for s in STRATA)
    db(f"""
        CREATE OR REPLACE VIEW records AS
        WITH kept AS (FROM events JOIN features USING (modality, key) WHERE bin < {STEPS}),
        scales AS (
            SELECT feature, unit, median(value) AS middle,
                -- Far outliers, such as a code for "not done", must not set the scale.
                10 * (quantile_cont(value, 0.95) - quantile_cont(value, 0.05)) AS reach
            FROM kept JOIN members USING (person) WHERE modality = 'Labs' AND fold < {FOLDS}
            GROUP BY ALL HAVING count(*) >= {FEWEST}),
        moments AS (
            SELECT feature, unit, avg(value) AS mean, stddev(value) AS sd
            FROM kept JOIN members USING (person) JOIN scales USING (feature, unit)
            WHERE fold < {FOLDS} AND (abs(value - middle) <= reach OR reach = 0) GROUP BY ALL),
        steps AS (FROM members, range({STEPS}) bins(bin) WHERE bin < steps),
        demographics AS (
            SELECT person, bin, 'age' AS key, (age - bin * {HALF_YEAR / 365.25}) / 100 AS value
            FROM steps {levels}),
        everything AS (
            SELECT person, bin, feature, value FROM kept WHERE modality != 'Labs'
            UNION ALL SELECT person, bin, feature, avg(
                coalesce((value - mean) / nullif(sd, 0), 0)
                    .least({LARGEST_Z}).greatest(-{LARGEST_Z}))
            FROM kept JOIN moments USING (feature, unit) GROUP BY ALL
            UNION ALL SELECT person, bin, feature, value
            FROM demographics JOIN features USING (key) WHERE modality = 'Demographics')
        SELECT person::INT AS person, (steps - 1 - bin)::TINYINT AS step, feature::INT AS feature,
            value::FLOAT AS value
        FROM everything JOIN members USING (person) WHERE bin < steps""")
