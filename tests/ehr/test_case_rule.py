"""The cohort rule at each of its boundaries."""

import pandas as pd
import pytest

from adprog.ehr.omop.codes import ccs_group
from adprog.errors import InputError
from tiny_omop import DONEPEZIL, INDEX, MCI, MEMANTINE, day


def index_days(people):
    return (people.query("is_case == 1")["index_date"] - INDEX).dt.days.to_dict()


def test_who_is_a_case_and_from_when(tiny):
    histories = {  # days of diagnoses, and of drugs
        1: ([0], [365]),
        2: ([0], [366]),
        3: ([0], [-365]),
        4: ([0], [-366]),
        5: ([0], [900, 2000]),
        6: ([0], [-2000, -900]),
        7: ([0], []),
        8: ([], [0, 30]),
        9: ([0, 500], [510]),  # Only the first diagnosis counts.
        10: ([0], [400, 400]),  # one record, twice
    }
    for person, (diagnoses, drugs) in histories.items():
        tiny.person(person)
        for days in diagnoses:
            tiny.diagnosis(person, days)
        for days in drugs:
            tiny.drug(person, days)
    people = tiny.cohort()
    assert index_days(people) == {1: 0, 3: -365, 5: 0, 6: -2000}
    assert people["is_case"].all()


def test_a_case_is_fifty_on_their_birthday(tiny):
    births = ["1970-06-15", "1970-06-16", "1970-06", "1970-07", "1970", "1969"]
    for person, born in enumerate(births):
        tiny.case(person, born=born)
    assert [*tiny.cohort().index] == [0, 2, 5]


def test_descendants_count_and_a_combination_counts_once(tiny):
    tiny.add("concept_ancestor", ancestor=4182210, concept=11)
    for ingredient in (DONEPEZIL, MEMANTINE):
        tiny.add("concept_ancestor", ancestor=ingredient, concept=22)
    for person, days in {1: 100, 2: 400, 3: 400}.items():
        tiny.person(person)
        tiny.diagnosis(person, concept=11)
        tiny.drug(person, days, concept=22)
    tiny.drug(3, 400, concept=DONEPEZIL)
    assert index_days(tiny.cohort()) == {1: 0, 3: 0}


def test_without_ancestors_a_drug_is_known_by_its_name(tiny):
    tiny.add("concept", concept=22, name="24 HR Donepezil hydrochloride 10 MG")
    tiny.add("concept", concept=33, name="Notdonepezil")
    for person, cells in enumerate(
        [{"concept": 22}, {"concept": 0, "source": "ARICEPT"}, {"concept": 33}]
    ):
        tiny.person(person)
        tiny.diagnosis(person)
        tiny.drug(person, **cells)
    assert [*index_days(tiny.cohort())] == [0, 1]


def test_source_codes_count_however_they_are_written(tiny):
    dementia = ["331.0", "3310  ", "33.10", "g30.9", "G309", "F03.911", "F03X", "ICD10CM:G30.1"]
    dementia += ["F00.1", "G30.9 - Alzheimer's disease"]
    others = ["331.83", "G31.84", "331.9", "290.8", "F05", "3310001"]
    for person, code in enumerate(dementia + others):
        tiny.person(person)
        tiny.diagnosis(person, concept=0, source=code)
        tiny.drug(person)
    assert [*index_days(tiny.cohort())] == [*range(len(dementia))]


def test_a_source_value_is_icd_unless_its_source_concept_explains_it(tiny):
    tiny.add("concept", concept=8, name="x", vocabulary="SNOMED", code="26929004")
    tiny.add("concept", concept=9, name="Heart attack", vocabulary="Read", code="G30..00")
    for person, source in {8: "G30.9", 9: "G30.."}.items():
        tiny.person(person)
        tiny.diagnosis(person, concept=0, source=source, source_concept=person)
        tiny.drug(person)
    assert [*index_days(tiny.cohort())] == [8]


def test_a_placeholder_date_sets_no_index_and_still_bars_a_control(tiny):
    for person, date in enumerate(["1900-01-01", "0", "1939-05-05", ""]):
        tiny.case(person)
        tiny.person(10 + person)
        for each in (person, 10 + person):
            tiny.add("condition_occurrence", each, day=date, concept=378419)
    people = tiny.cohort()
    assert index_days(people) == dict.fromkeys(range(4), 0)
    assert people["is_case"].all()


def test_periods_that_touch_are_one(tiny):
    periods = {0: [(-999, 9)], 1: [(-400, -91), (-90, 9), (-300, -200)], 2: [(-400, -92), (-90, 9)]}
    for person, spans in periods.items():
        (tiny.person if person else tiny.case)(person)
        for first, last in spans:
            tiny.add("observation_period", person, first, last_day=day(last))
    assert [*tiny.cohort(corrected=True).index] == [0, 1]


def test_a_sites_own_numbers_are_not_taken_for_icd(tiny):
    tiny.person(1)
    tiny.drug(1)
    for code in ("3310", "1000001", "1000002"):
        tiny.diagnosis(1, concept=5, source=code)
    assert tiny.cohort().empty


@pytest.mark.parametrize(
    ("code", "version", "group"),
    [
        ("4019", 9, 98), ("I10", 10, 98), ("G20", 10, 79), ("G3184", 10, 95), ("R413", 10, 259),
        ("F03A11", 10, 653), ("G20A1", 10, 79), ("401", 9, 98), ("U999", 10, None),
    ],
)  # fmt: skip
def test_ccs_groups(code, version, group):
    assert ccs_group(code, version) == group


@pytest.fixture
def candidates(tiny):
    tiny.case(0)
    people = {
        1: {"born": "1940-04-09"},
        2: {"born": "1940-04-10"},
        3: {"born": "1940-02-09"},
        4: {"born": "1940-02-08"},
        5: {"gender": 8507},
        6: {"race": 8516},
        7: {"ethnicity": 38003563},
        **{person: {} for person in range(8, 15)},
    }
    for person, cells in people.items():
        tiny.person(person, **cells)
    tiny.diagnosis(8, 2000)
    tiny.drug(9, 2000)
    tiny.diagnosis(10, 2000, concept=MCI)
    periods = {11: (-182, 9), 12: (-183, 0), 13: (-999, -1)}
    for person in [0, *people]:
        first, last = periods.get(person, (-999, 999))
        tiny.add("observation_period", person, first, last_day=day(last))
    tiny.add("death", 14, -1)
    return tiny


def test_who_is_a_control_as_published(candidates):
    people = candidates.cohort()
    assert [*people.index] == [0, 1, 3, 11, 12, 13, 14]
    assert (people["index_date"] == INDEX).all()


def test_who_is_a_control_when_corrected(candidates):
    assert [*candidates.cohort(corrected=True).index] == [0, 1, 3, 10, 12]


def test_the_window_and_ratio_are_settings(candidates):
    assert {2, 4} < {*candidates.cohort(birth_window=31).index}
    assert len(candidates.cohort(controls_per_case=2)) == 3


def test_scarce_controls_are_shared_out_and_never_reused(tiny):
    for person in range(3):
        tiny.case(person)
    tiny.case(3, born="1950-01-01")
    for person in range(4, 11):
        tiny.person(person)
    people = tiny.cohort()
    assert people.index.is_unique
    assert sorted(people.groupby("matched_set").size()) == [1, 3, 3, 4]


def test_ids_keep_all_64_bits_and_strangers_are_ignored(tiny):
    ids = [-(2**63) + 1, 2**62 + 1, 2**62 + 2]
    for person in ids:
        tiny.case(person)
    tiny.person(ids[0])
    tiny.diagnosis(7)
    tiny.drug(7)
    assert tiny.cohort().index.equals(pd.Index(ids))
    tiny.person(ids[0], born="1941")
    with pytest.raises(InputError, match="differing rows for one person_id"):
        tiny.cohort()
