"""What the cohort rule needs to know of everybody in the database."""

from adprog.ehr.omop.database import Database
from adprog.ehr.omop.definitions import (
    CONDITIONS,
    DEFINITIONS,
    KIND,
    classify,
    classify_conditions,
    descendants,
)
from adprog.ehr.omop.matching import STRATA
from adprog.errors import InputError

DRUG_WINDOW = 365  # days between the first diagnosis and a single drug record
PLACEHOLDERS = "('1900-01-01', '1970-01-01')"


def create_people(db: Database) -> None:
    """Creates ``people``, with their `STRATA`, their history of dementia and any index date."""
    _create_persons(db)
    _create_dementia_records(db)
    db(f"""
        CREATE OR REPLACE TABLE people AS
        WITH histories AS (
            SELECT person_id, list(DISTINCT kind) AS kinds,
                min(day) FILTER (kind = 'diagnosis') AS first_diagnosis,
                min(day) FILTER (kind = 'drug') AS first_drug,
                count(day) FILTER (kind = 'drug') AS drugs
            FROM dementia_records GROUP BY ALL)
        SELECT persons.*, first_diagnosis, least(first_diagnosis, first_drug) AS index_date,
            coalesce('diagnosis' IN kinds, false) AS diagnosed,
            coalesce('drug' IN kinds, false) AS medicated, coalesce('mci' IN kinds, false) AS mci,
            drugs >= 2 OR abs(first_drug - first_diagnosis) <= {DRUG_WINDOW} AS treated
        FROM persons LEFT JOIN histories USING (person_id)""")


def _create_persons(db: Database) -> None:
    """A missing day or month of birth is taken as the middle of what is known."""
    db(f"""
        CREATE OR REPLACE TABLE persons AS
        SELECT DISTINCT * EXCLUDE (born), CASE WHEN year(born) > 1800 THEN born END AS birth_date
        FROM (
            SELECT person_id, {", ".join(f"coalesce({s}, 0) AS {s}" for s in STRATA)},
                coalesce(
                    try(make_date(birth_year, birth_month, birth_day)), birth_date,
                    try(make_date(birth_year, birth_month, 15)), try(make_date(birth_year, 7, 1))
                ) AS born
            FROM person WHERE person_id IS NOT NULL)""")
    if twice := db.count("SELECT person_id FROM persons GROUP BY ALL HAVING count(*) > 1"):
        raise InputError(
            f"{db.source}: PERSON has differing rows for one person_id, {twice} times."
        )


def _create_dementia_records(db: Database) -> None:
    """One that has no credible date still bars a person from the controls."""
    classify_conditions(db)
    drugs = DEFINITIONS["dementia_drugs"]
    classify(
        db, "drug_exposure", {"dementia": drugs["terms"], **DEFINITIONS["drugs"]}, "drug_kinds"
    )
    db(
        f"""
        CREATE OR REPLACE TABLE dementia_records AS
        SELECT person_id, kind, CASE WHEN day NOT IN {PLACEHOLDERS}
            AND NOT coalesce(day < birth_date, false) THEN day END AS day
        FROM (
            SELECT person_id, day, if(dementia, 'diagnosis', 'mci') AS kind, '' AS product
            FROM {CONDITIONS} JOIN condition_kinds USING ({KIND}) WHERE dementia OR mci
            UNION SELECT person_id, day, 'drug', if(concept = 0, source, concept::VARCHAR)
            FROM drug_exposure
            WHERE concept IN (SELECT unnest($drugs)) OR (concept, source) IN (
                SELECT (concept, source) FROM drug_kinds WHERE label = 'dementia'))
        LEFT JOIN persons USING (person_id)""",
        drugs=descendants(db, drugs["concepts"]),
    )
    doubtful = {
        "have no credible date, and set no index date": "WHERE day IS NULL",
        "are of people absent from PERSON, and are ignored": "ANTI JOIN persons USING (person_id)",
    }
    for fault, which in doubtful.items():
        if rows := db.count(f"FROM dementia_records {which}"):
            db.notes.append(f"Records of dementia or its drugs that {fault}: {rows}.")


def create_spans(db: Database, observed: bool) -> None:
    """Creates ``spans``: when each person was ``observed``, or else all of time."""
    if not observed:
        always = "DATE '0001-01-01' AS day, DATE '9999-12-31' AS last_day"
        db(f"CREATE OR REPLACE TABLE spans AS SELECT person_id, {always} FROM persons")
        return
    periods = "FROM observation_period"
    if not db.has(periods):
        db.notes.append(
            "With no OBSERVATION_PERIOD, people are observed from first record to last."
        )
        tables = ("visit_occurrence", "condition_occurrence", "drug_exposure")
        days = " UNION ALL ".join(f"SELECT person_id, day FROM {table}" for table in tables)
        periods = f"""SELECT person_id, min(day) AS day, max(day) AS last_day FROM ({days})
            WHERE day NOT IN {PLACEHOLDERS} GROUP BY ALL"""
    # Periods that touch or overlap are joined.
    db(f"""
        CREATE OR REPLACE TABLE spans AS
        WITH periods AS (
            SELECT person_id, day, max(least(last_day, died, DATE '9999-12-31')) AS last_day
            FROM ({periods})
            LEFT JOIN (SELECT person_id, min(day) AS died FROM death GROUP BY ALL) USING (person_id)
            WHERE day IS NOT NULL GROUP BY ALL),
        breaks AS (
            SELECT *, coalesce(day - 1 > max(last_day) OVER (PARTITION BY person_id ORDER BY day
                ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), true) AS anew
            FROM periods)
        SELECT person_id, min(day) AS day, max(last_day) AS last_day
        FROM (
            SELECT *, sum(anew::INT) OVER (PARTITION BY person_id ORDER BY day) AS run FROM breaks)
        GROUP BY person_id, run""")
