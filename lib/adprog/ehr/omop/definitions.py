"""Sorts an export's concepts and source codes into the groups of `definitions.yaml`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files

import pandas as pd
import yaml

from adprog.ehr.omop.codes import ccs_group
from adprog.ehr.omop.database import Database

DEFINITIONS = yaml.safe_load((files(__package__) / "definitions.yaml").read_text(encoding="utf-8"))
ICD_SHAPES = {9: r"\d{3,5}|V\d{2,4}|E\d{3,4}", 10: r"[A-Z]\d[0-9A-Z]{1,5}"}
# The kinds of condition row. Only `early`, before the US took up ICD-10, tells apart the few
# strings that are valid in both versions.
CONDITIONS = "(SELECT *, coalesce(day < '2015-10-01', false) AS early FROM condition_occurrence)"
KIND = "concept, source, source_concept, early"


def any_word(terms: Iterable[str]) -> str:
    """A pattern for lower-case text. Unlike with \\b, an underscore ends a word."""
    words = "|".join("[ _]".join(map(re.escape, term.lower().split())) for term in terms)
    return f"(^|[^a-z0-9])({words})([^a-z0-9]|$)"


def descendants(db: Database, concepts: Iterable[int]) -> list[int]:
    """With the concepts themselves, which an empty CONCEPT_ANCESTOR would not give."""
    query = "SELECT DISTINCT concept FROM concept_ancestor WHERE ancestor IN (SELECT unnest($ids))"
    return [*concepts, *db(query, ids=[*concepts]).df()["concept"].tolist()]


def classify(
    db: Database,
    rows: str,
    groups: Mapping[str, list[str]],
    name: str,
    only_with: Sequence[str] = (),
    unless: Sequence[str] = (),
) -> None:
    """Creates ``name``: the ``label`` of each group that a ``concept`` and ``source`` fall in.

    The source value or the concept's own name must have a word of ``only_with``, if there are
    any, and neither may have one of ``unless``.
    """
    db(
        f"""
        CREATE OR REPLACE TABLE used AS SELECT DISTINCT concept, source FROM (
            SELECT concept, source, lower(concat(source, ' ', name)) AS text
            FROM (SELECT DISTINCT concept, source FROM {rows})
            LEFT JOIN (FROM concept WHERE concept != 0) USING (concept))
        WHERE regexp_matches(text, $wanted) AND NOT regexp_matches(text, $unwanted)""",
        wanted=any_word(only_with) if only_with else "",
        unwanted=any_word(unless) if unless else "$.^",  # which matches nothing
    )
    # Classifications are left out: a class of combinations names drugs that a member may lack.
    db("""
        CREATE OR REPLACE TABLE names AS
        WITH ids AS (SELECT DISTINCT concept FROM used WHERE concept != 0),
        lineage AS (
            SELECT concept, concept AS ancestor FROM ids
            UNION SELECT concept, ancestor FROM ids JOIN concept_ancestor USING (concept))
        SELECT l.concept, lower(name) AS name FROM lineage l JOIN concept c ON ancestor = c.concept
        WHERE standard != 'C' OR ancestor = l.concept""")
    db(f"CREATE OR REPLACE TABLE {name} (concept BIGINT, source VARCHAR, label VARCHAR)")
    for label, terms in groups.items():
        db(
            f"""
            INSERT INTO {name} SELECT concept, source, $label FROM used
            WHERE regexp_matches(lower(source), $words)
                OR concept IN (SELECT concept FROM names WHERE regexp_matches(name, $words))""",
            label=label,
            words=any_word(terms),
        )


def classify_conditions(db: Database) -> None:
    """Creates ``condition_kinds``: each `KIND` with its ``ccs``, ``dementia`` and ``mci``."""
    kinds = db(f"""
        SELECT k.*, coalesce(vocabulary, '') AS vocabulary, coalesce(code, '') AS code
        FROM (SELECT {KIND}, count(*) AS n FROM {CONDITIONS} GROUP BY ALL) k
        LEFT JOIN (SELECT DISTINCT ON (concept) * FROM concept WHERE concept != 0) c
            ON c.concept = source_concept""").df()
    icd = _icd_codes(kinds.astype({"source": str, "vocabulary": str, "code": str}))
    kinds["ccs"] = icd["ccs"]
    for name, listed in DEFINITIONS["diagnoses"].items():
        kinds[name] = kinds["concept"].isin(descendants(db, listed["concepts"]))
        for version in ICD_SHAPES:
            starts = tuple(code.replace(".", "") for code in listed[f"icd{version}"])
            kinds[name] |= (icd["version"] == version) & icd["code"].str.startswith(starts)
    db.connection.register("classified", kinds)
    db("""
        CREATE OR REPLACE TABLE condition_kinds AS
        SELECT concept, source::VARCHAR AS source, source_concept, early, ccs, dementia, mci
        FROM classified""")


def _icd_codes(kinds: pd.DataFrame) -> pd.DataFrame:
    """Each row's undotted ``code``, and its ICD ``version`` and ``ccs`` group if it is ICD."""
    stated = kinds["vocabulary"].str.extract(r"^ICD(9|10)(?!P)", expand=False).astype(float)
    text = kinds["code"].where(stated.notna(), kinds["source"]).str.upper()
    codes = text.str.replace(r"^ICD[^ ]*:|\s\W*[A-Z]{2}.*|[^A-Z0-9]", "", regex=True)
    # Another vocabulary's code, such as Read's G30.. for a heart attack, is not open to a guess.
    explained = (kinds["code"].str.upper() == text) | kinds["vocabulary"].str.match("Read|ICD")
    unexplained = ~explained & (codes != "")
    groups = {}
    for version, shape in ICD_SHAPES.items():
        possible = (stated == version) | (unexplained & codes.str.fullmatch(shape))
        found = {code: ccs_group(code, version) for code in codes[possible].unique()}
        groups[version] = codes.map(found).where(possible).astype(float)
    is_nine = groups[9].notna() & (groups[10].isna() | kinds["early"])
    ccs = groups[9].where(is_nine, groups[10])
    # A site's own numbers can look like ICD-9, so a guess stands only if most rows bear it out.
    guessed = kinds["n"] * unexplained
    if 2 * guessed[ccs.notna()].sum() < guessed.sum():
        ccs = ccs.where(stated.notna())
    versions = (10 - is_nine).where(ccs.notna())
    return pd.DataFrame({"code": codes, "version": versions, "ccs": ccs.astype("Int64")})
