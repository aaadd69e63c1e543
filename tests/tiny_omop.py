"""A small OMOP database, written a person at a time."""

from collections import defaultdict

import pandas as pd

from adprog.ehr.omop.cohort import Design, select_cohort
from adprog.ehr.omop.database import VIEWS, open_omop

INDEX = pd.Timestamp("2020-06-15")
ALZHEIMERS, MCI, DONEPEZIL, MEMANTINE = 378419, 439795, 715997, 701322


def day(offset):
    return (INDEX + pd.Timedelta(days=offset)).date().isoformat()


class Tiny:
    """Columns go by the names of `views.yaml`, and days are counted from `INDEX`."""

    def __init__(self, folder):
        self.folder, self.tables = folder, defaultdict(list)

    def add(self, table, person=None, days=None, **cells):
        cells |= {} if person is None else {"person_id": person}
        cells |= {} if days is None else {"day": day(days)}
        self.tables[table].append(cells)

    def person(self, person, born="1940-03-10", **cells):
        parts = dict(zip(("birth_year", "birth_month", "birth_day"), born.split("-"), strict=False))
        self.add("person", person, **{"gender": 8532, "race": 8527, "ethnicity": 0} | parts | cells)

    def diagnosis(self, person, days=0, concept=ALZHEIMERS, **cells):
        self.add("condition_occurrence", person, days, concept=concept, **cells)

    def drug(self, person, days=0, concept=DONEPEZIL, **cells):
        self.add("drug_exposure", person, days, concept=concept, **cells)

    def case(self, person, **cells):
        self.person(person, **cells)
        self.diagnosis(person)
        self.drug(person)

    def write(self):
        for table in {"person", "condition_occurrence", "drug_exposure", *self.tables}:
            rows = pd.DataFrame(self.tables[table], columns=[*VIEWS[table]], dtype=object)
            names = {alias: name for alias, (name, _) in VIEWS[table].items()}
            rows.rename(columns=names).to_csv(self.folder / f"{table}.csv", index=False)
        return self.folder

    def cohort(self, **design):
        with open_omop(self.write(), threads=1) as db:
            return select_cohort(db, Design(**design)).people.set_index("person_id")
