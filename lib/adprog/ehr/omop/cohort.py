"""The case rule, the index dates and the matched controls."""

from dataclasses import dataclass

import pandas as pd

from adprog.ehr.omop.database import Database
from adprog.ehr.omop.definitions import (
    CONDITIONS,
    DEFINITIONS,
    KIND,
    classify,
    classify_conditions,
    descendants,
)
from adprog.ehr.omop.matching import STRATA, match
from adprog.errors import InputError

YOUNGEST = 50
DRUG_WINDOW = 365  # days between the first diagnosis and a single drug record
GAP = 183  # days before index that the corrected design hides
COLUMNS = ["person_id", "matched_set", "is_case", "index_date"]


@dataclass(frozen=True)
class Design:
    """Corrected, controls may have MCI, and everybody is under observation across the gap."""

    corrected: bool = False
    controls_per_case: int = 10
    birth_window: int = 30
    seed: int = 0

    @property
    def gap(self) -> int:
        return GAP * self.corrected


@dataclass
class Cohort:
    people: pd.DataFrame  # `COLUMNS`, `STRATA` and birth_date, by set and with each case first
    flow: pd.DataFrame  # people at each step of each arm


def select_cohort(db: Database, design: Design) -> Cohort:
    """Every case, even one without a match, and their controls."""
    _create_people(db)
    _create_spans(db, design)
    cases = {
        "With a dementia diagnosis": "diagnosed",
        "With dementia drugs as the rule asks": "treated AND first_diagnosis IS NOT NULL",
        f"Aged {YOUNGEST} or more at index": f"birth_date + INTERVAL {YOUNGEST} YEAR <= index_date",
    }
    controls = {"With no dementia diagnosis or drug": "NOT (diagnosed OR medicated)"}
    if design.corrected:
        cases["Under observation six months before"] = f"""EXISTS (FROM spans s
            WHERE s.person_id = people.person_id AND index_date - {GAP} BETWEEN day AND last_day)"""
    else:
        controls["With no MCI"] = "NOT mci"
    controls["With a year of birth"] = "birth_date IS NOT NULL"

    born = f"person_id, {', '.join(STRATA)}, birth_date - DATE '1970-01-01' AS born"
    chosen = db(f"""
        SELECT {born}, index_date, index_date - DATE '1970-01-01' AS last,
            last - {design.gap} AS first
        FROM people WHERE {" AND ".join(cases.values())} ORDER BY person_id""").df()
    pool = db(f"""
        SELECT {born}, day - DATE '1970-01-01' AS first, last_day - DATE '1970-01-01' AS last
        FROM people JOIN spans USING (person_id) WHERE {" AND ".join(controls.values())}""").df()
    drawn = match(chosen, pool, design.controls_per_case, design.birth_window, design.seed)

    flow = [
        ("all", "In the database", _count(db, ["true"])),
        *_steps(db, "cases", cases),
        ("cases", "With a control", drawn["case"].nunique()),
        *_steps(db, "controls", controls),
        ("controls", "Matched to a case", len(drawn)),
    ]
    return Cohort(
        _members(chosen, pool, drawn), pd.DataFrame(flow, columns=["arm", "criterion", "people"])
    )


def _members(cases: pd.DataFrame, pool: pd.DataFrame, drawn: pd.DataFrame) -> pd.DataFrame:
    controls = drawn.merge(pool.drop_duplicates("person_id"), on="person_id")
    people = pd.concat([cases.assign(case=cases.index, is_case=1), controls.assign(is_case=0)])
    people = people.assign(
        matched_set=people["case"] + 1,
        index_date=cases["index_date"].to_numpy()[people["case"]],
        birth_date=pd.to_datetime(people["born"], unit="D"),
    )
    ordered = people.sort_values(COLUMNS[1:3] + COLUMNS[:1], ascending=[True, False, True])
    return ordered[[*COLUMNS, *STRATA, "birth_date"]].reset_index(drop=True)


def _count(db: Database, conditions: list[str]) -> int:
    return db(f"SELECT count(*) FROM people WHERE {' AND '.join(conditions)}").fetchall()[0][0]


def _steps(db: Database, arm: str, conditions: dict[str, str]) -> list[tuple[str, str, int]]:
    tests = [*conditions.values()]
    return [(arm, step, _count(db, tests[: i + 1])) for i, step in enumerate(conditions)]


def _create_people(db: Database) -> None:
    classify_conditions(db)
    drugs = DEFINITIONS["dementia_drugs"]
    classify(
        db, "drug_exposure", {"dementia": drugs["terms"], **DEFINITIONS["drugs"]}, "drug_kinds"
    )
    # A missing day or month of birth is taken as the middle of what is known.
    db(
        f"""
        CREATE OR REPLACE TABLE people AS
        WITH persons AS (
            SELECT DISTINCT person_id, {", ".join(f"coalesce({s}, 0) AS {s}" for s in STRATA)},
                coalesce(
                    try(make_date(birth_year, birth_month, birth_day)), birth_date,
                    try(make_date(birth_year, birth_month, 15)), try(make_date(birth_year, 7, 1))
                ) AS born
            FROM person WHERE person_id IS NOT NULL),
        diagnoses AS (
            SELECT person_id, bool_or(dementia) AS diagnosed, bool_or(mci) AS mci,
                min(day) FILTER (dementia) AS first_diagnosis
            FROM {CONDITIONS} JOIN condition_kinds USING ({KIND})
            WHERE dementia OR mci GROUP BY ALL),
        records AS (
            SELECT DISTINCT person_id, day, concept, CASE concept WHEN 0 THEN source END
            FROM drug_exposure
            WHERE concept IN (SELECT unnest($drugs))
                OR (concept, source) IN (
                    SELECT (concept, source) FROM drug_kinds WHERE label = 'dementia')),
        drugs AS (
            SELECT person_id, count(day) AS n, min(day) AS first_drug FROM records GROUP BY ALL)
        SELECT persons.* EXCLUDE (born), CASE WHEN year(born) > 1800 THEN born END AS birth_date,
            first_diagnosis, coalesce(diagnosed, false) AS diagnosed, coalesce(mci, false) AS mci,
            n IS NOT NULL AS medicated,
            (n >= 2 OR abs(first_drug - first_diagnosis) <= {DRUG_WINDOW}) AS treated,
            least(first_diagnosis, first_drug) AS index_date
        FROM persons LEFT JOIN diagnoses USING (person_id) LEFT JOIN drugs USING (person_id)""",
        drugs=descendants(db, drugs["concepts"]),
    )
    if db.has("SELECT person_id FROM people GROUP BY ALL HAVING count(*) > 1"):
        raise InputError(f"{db.source}: PERSON has differing rows for one person_id.")


def _create_spans(db: Database, design: Design) -> None:
    """When each person could serve as a control. As published, that is always."""
    if not design.corrected:
        spans = (
            "SELECT person_id, DATE '0001-01-01' AS day, DATE '9999-12-31' AS last_day FROM people"
        )
        db(f"CREATE OR REPLACE TABLE spans AS {spans}")
        return
    spans = "FROM observation_period"
    if not db.has(spans):
        db.notes.append(
            "With no OBSERVATION_PERIOD, people are observed from first record to last."
        )
        tables = ("visit_occurrence", "condition_occurrence", "drug_exposure")
        days = " UNION ALL ".join(f"SELECT person_id, day FROM {table}" for table in tables)
        spans = (
            f"SELECT person_id, min(day) AS day, max(day) AS last_day FROM ({days}) GROUP BY ALL"
        )
    db(f"""
        CREATE OR REPLACE TABLE spans AS
        SELECT DISTINCT person_id, day, least(last_day, died, DATE '9999-12-31') AS last_day
        FROM ({spans})
        LEFT JOIN (SELECT person_id, min(day) AS died FROM death GROUP BY ALL) USING (person_id)
        WHERE day IS NOT NULL""")
