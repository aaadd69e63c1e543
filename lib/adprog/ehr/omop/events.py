"""Every modality's rows before index, as one table of half-year bins. Bin 0 is the latest."""

import pandas as pd

from adprog.ehr.omop.database import Database
from adprog.ehr.omop.definitions import CONDITIONS, DEFINITIONS, KIND, classify

HALF_YEAR = 365.25 / 2
YEARS = 12  # two beyond follow-up, to show how little is recorded earlier
LONG_EXPOSURE = 30  # days
LONGEST_EXPOSURE, LONGEST_SUPPLY = 3653, 366  # days; a longer one is a placeholder or a slip
LONGEST_PROCEDURE = 24  # hours
NO_CONCEPTS, NO_ANSWERS = [4188540, 45878245], ["no", "n", "false", "0", "none", "independent"]

FINDINGS = f"""(
    SELECT person_id, day, concept, source, answer,
        value = 0 OR answer_concept IN {NO_CONCEPTS} AS denied
    FROM observation
    UNION ALL SELECT person_id, day, concept, source, answer, false
    FROM note_nlp JOIN note USING (note_id))"""

# Each gives person_id, day, key and value, with no key for a row that makes no feature.
MODALITIES = {
    "Diagnoses": f"""
        SELECT person_id, day, 1 AS value,
            coalesce('CCS ' || ccs, 'concept ' || nullif(concept, 0)) AS key
        FROM {CONDITIONS} JOIN condition_kinds USING ({KIND})""",
    "Labs": """
        SELECT person_id, day, value,
            CASE WHEN isfinite(value) THEN 'concept ' || nullif(concept, 0) END AS key,
            coalesce(nullif(unit, 0)::VARCHAR, lower(unit_source)) AS unit
        FROM (SELECT DISTINCT m.* FROM measurement m JOIN members USING (person_id)
            WHERE day < cutoff)""",
    # An exposure counts from its thirtieth day, since its length is not known before.
    "Drugs": f"""
        SELECT person_id, 1 AS value, coalesce(
                CASE WHEN last_day - d.day BETWEEN 1 AND {LONGEST_EXPOSURE}
                    THEN last_day - d.day + 1 END,
                CASE WHEN days_supply BETWEEN 1 AND {LONGEST_SUPPLY} THEN days_supply::INT END
            ) AS days,
            CASE WHEN days >= {LONG_EXPOSURE} THEN label END AS key,
            d.day + CASE WHEN key IS NULL THEN 0 ELSE {LONG_EXPOSURE - 1} END AS day,
            CASE WHEN key IS NOT NULL THEN d.day + days::INT - 1 END AS last_day
        FROM drug_exposure d
        LEFT JOIN (FROM drug_kinds WHERE label != 'dementia') USING (concept, source)""",
    "Procedures": f"""
        SELECT person_id, day, label AS key, CASE WHEN ended > started
            THEN least(epoch(ended - started) / 3600, {LONGEST_PROCEDURE}) ELSE 1 END AS value
        FROM (SELECT DISTINCT * FROM procedure_occurrence)
        LEFT JOIN procedure_kinds USING (concept, source)""",
    "Function": f"""
        SELECT person_id, day, 1 AS value,
            CASE WHEN NOT (coalesce(denied, false) OR lower(answer) IN {NO_ANSWERS})
                THEN label END AS key
        FROM {FINDINGS} LEFT JOIN impairments USING (concept, source)""",
}


def create_events(db: Database) -> pd.DataFrame:
    """From ``members`` (person_id, person, cutoff) creates ``events``, and counts the rows used.

    Nothing on or after a person's cutoff enters. A lab's value is its mean in the bin, and a
    procedure's is its total hours.
    """
    listed = DEFINITIONS
    classify(
        db,
        "procedure_occurrence",
        listed["procedures"],
        "procedure_kinds",
        unless=listed["examinations"],
    )
    classify(
        db, FINDINGS, listed["function"], "impairments", listed["impairments"], listed["denials"]
    )
    db("""
        CREATE OR REPLACE TABLE events (modality VARCHAR, key VARCHAR, unit VARCHAR,
            person INT, bin TINYINT, value DOUBLE, n_rows INT)""")
    for modality, rows in MODALITIES.items():
        first = f"((cutoff - day - 1) / {HALF_YEAR}).floor()::INT"
        last = f"greatest(0, ((cutoff - coalesce(last_day, day) - 1) / {HALF_YEAR}).floor()::INT)"
        bins = f"unnest(range({last}, {first} + 1))" if modality == "Drugs" else first
        db(
            f"""
            INSERT INTO events
            SELECT '{modality}', key, unit, person, bin,
                {"sum" if modality == "Procedures" else "avg"}(value), count(*) FILTER (bin = began)
            FROM (
                SELECT key, {"unit" if modality == "Labs" else "''"} AS unit, person, value,
                    {bins} AS bin, {first} AS began
                FROM ({rows}) JOIN members USING (person_id) WHERE day < cutoff)
            WHERE bin < {2 * YEARS} GROUP BY ALL""",
        )
    counts = db("""
        SELECT modality, sum(n_rows) AS rows, sum(n_rows) FILTER (key IS NOT NULL) AS mapped,
            sum(n_rows) FILTER (key LIKE 'CCS %') AS to_ccs
        FROM events GROUP BY ALL""").df()
    db("DELETE FROM events WHERE key IS NULL")
    return counts.set_index("modality").reindex([*MODALITIES]).fillna(0).astype(int).reset_index()
