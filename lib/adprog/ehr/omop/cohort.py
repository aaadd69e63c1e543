"""The case rule, the index dates and the matched controls."""

from dataclasses import dataclass

import pandas as pd

from adprog.ehr.omop.database import Database
from adprog.ehr.omop.matching import STRATA, match
from adprog.ehr.omop.people import create_people, create_spans

YOUNGEST = 50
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
    create_people(db)
    create_spans(db, observed=design.corrected)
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
        ("all", "In the database", db.count("FROM people")),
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
    ordered = people.sort_values(
        ["matched_set", "is_case", "person_id"], ascending=[True, False, True]
    )
    return ordered[[*COLUMNS, *STRATA, "birth_date"]].reset_index(drop=True)


def _steps(db: Database, arm: str, conditions: dict[str, str]) -> list[tuple[str, str, int]]:
    tests = [*conditions.values()]
    counts = (
        db.count(f"FROM people WHERE {' AND '.join(tests[: i + 1])}") for i in range(len(tests))
    )
    return [(arm, *step) for step in zip(conditions, counts, strict=True)]
