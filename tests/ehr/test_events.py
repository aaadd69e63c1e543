"""What each kind of row becomes."""

import shutil

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from adprog.ehr.omop.cohort import Design, select_cohort
from adprog.ehr.omop.database import open_omop
from adprog.ehr.omop.events import create_events
from adprog.ehr.omop.pipeline import prepare
from adprog.ehr.records import FOLDS, Records
from tiny_omop import day


def events(tiny):
    """Person 1's values by key and bin, with their index date as the cutoff."""
    tiny.person(1)
    with open_omop(tiny.write(), threads=1) as db:
        select_cohort(db, Design())
        db(f"CREATE TABLE members AS SELECT 1 AS person_id, 0 AS person, DATE '{day(0)}' AS cutoff")
        create_events(db)
        return {
            (key, bin): value
            for key, bin, value in db("SELECT key, bin, value FROM events").fetchall()
        }


def test_bins_end_on_the_day_before_index_and_a_repeated_row_counts_once(tiny):
    for days in (1, 0, -1, -1, -183, -184, -4383, -4384):
        tiny.add("measurement", 1, days, concept=7, value=days)
    tiny.add("measurement", 1, -5, concept=0, value=9)
    for value in ("NA", "<5"):
        tiny.add("measurement", 1, -5, concept=7, value=value)
    assert events(tiny) == {("concept 7", 0): -92, ("concept 7", 1): -184, ("concept 7", 23): -4383}


def test_a_code_valid_in_both_versions_follows_its_source_concept_or_else_its_date(tiny):
    tiny.add("concept", concept=9, vocabulary="ICD9CM", code="E880.9", name="NA")
    tiny.add("concept", concept=10, vocabulary="ICD10CM", code="E88.09", name="x")
    for days, source_concept in {-1: 9, -200: 0, -2000: 10, -2200: 0}.items():
        tiny.diagnosis(1, days, concept=5, source="E8809", source_concept=source_concept)
    tiny.diagnosis(1, -1, concept=6)
    fall, metabolic = "CCS 2603", "CCS 58"
    assert {*events(tiny)} == {
        (fall, 0),
        (metabolic, 1),
        (metabolic, 10),
        (fall, 12),
        ("concept 6", 0),
    }


@pytest.mark.parametrize(
    ("start", "cells", "bins"),
    [
        (-100, {"last_day": day(-71)}, [0]),
        (-100, {"last_day": day(-72), "days_supply": 90}, []),
        (-400, {"days_supply": 300}, [0, 1, 2]),
        (-400, {"last_day": day(-400), "days_supply": 30}, [2]),
        (-400, {"last_day": "2099-12-31", "days_supply": 30}, [2]),
        (-400, {"days_supply": 99999}, []),
        (-400, {}, []),
        (-30, {"days_supply": 90}, [0]),
        (-29, {"days_supply": 90}, []),  # Its thirtieth day is the index date.
    ],
)
def test_a_drug_counts_from_its_thirtieth_day(tiny, start, cells, bins):
    tiny.drug(1, start, concept=0, source="Quetiapine 25mg", **cells)
    assert {*events(tiny)} == {("Antipsychotics", each) for each in bins}


def test_procedures_add_their_hours_and_one_with_no_end_is_an_hour(tiny):
    tiny.add("concept", concept=3, name="Procedure on joint")
    tiny.add("concept_ancestor", ancestor=3, concept=4)
    times = {"started": f"{day(-9)} 08:00:00", "ended": f"{day(-9)}T10:30:00+00:00"}
    tiny.add("procedure_occurrence", 1, -9, concept=4, **times)
    tiny.add("procedure_occurrence", 1, -5, concept=4)
    tiny.add("procedure_occurrence", 1, -5, concept=0, source="Auscultation of the fetal heart")
    assert events(tiny) == {("Joint", 0): 3.5}


def test_function_is_an_impairment_that_is_not_denied(tiny):
    observed = {
        "FSA:bathing": {},
        "Difficulty walking": {"answer": "No"},
        "Difficulty dressing": {"value": 0},
        "Shopping": {},
        "No difficulty with laundry": {},
    }
    for source, cells in observed.items():
        tiny.add("observation", 1, -1, concept=0, source=source, **cells)
    tiny.add("note", 1, -200, note_id=8)
    tiny.add("note_nlp", note_id=8, source="needs help with finances", answer="Y")
    tiny.add("note_nlp", note_id=8, source="needs help eating", answer="N")
    assert {*events(tiny)} == {("Bathing", 0), ("Managing money", 1)}


def with_measurements(omop, folder, change, design):
    """The records after ``change`` to MEASUREMENT, whose rows come with the cohort's columns."""
    folder = shutil.copytree(omop, folder)
    with open_omop(omop, threads=1) as db:
        people = select_cohort(db, design).people
    rows = pd.read_csv(folder / "measurement.csv", parse_dates=["measurement_date"]).merge(people)
    change(rows).to_csv(folder / "measurement.csv", index=False)
    prepare(folder, design, folder / "out", threads=1)
    return Records.load(folder / "out")


@pytest.mark.parametrize("design", [Design(), Design(corrected=True, birth_window=999)])
def test_nothing_on_or_after_the_cutoff_enters(omop, tmp_path, design, monkeypatch):
    monkeypatch.setattr("adprog.ehr.omop.features.FEWEST_CASES", 10)

    def on_day(days):
        def change(rows):
            cutoff = rows["index_date"] - pd.Timedelta(days=design.gap - days)
            return pd.concat([rows, rows.assign(measurement_date=cutoff, value_as_number=1)])

        return with_measurements(omop, tmp_path / str(days), change, design).entries

    assert_frame_equal(on_day(0), on_day(9999))
    assert len(on_day(-1)) > len(on_day(1))


def test_held_out_people_set_no_scale(omop, records, tmp_path):
    held_out = records.people.query(f"fold == {FOLDS}")["matched_set"] + 1

    def change(rows):
        return rows.assign(
            value_as_number=rows["value_as_number"].mask(rows["matched_set"].isin(held_out), 1e6)
        )

    changed = with_measurements(omop, tmp_path / "omop", change, Design()).entries
    theirs = changed["person"].isin(records.held_out)
    assert_frame_equal(changed[~theirs], records.entries[~theirs], atol=1e-5)
    assert (changed.loc[theirs & records.of("Labs")[changed["feature"]], "value"] == 5).all()


def test_two_units_and_a_wild_value_leave_a_lab_on_its_scale(omop, records, tmp_path):
    def change(rows):
        other = rows["person_id"] % 2 == 0
        rows.loc[other, ["value_as_number", "unit_concept_id"]] *= [18, -1]
        rows.loc[::500, "value_as_number"] = 9999999
        return rows

    changed = with_measurements(omop, tmp_path / "omop", change, Design()).entries
    both = changed.merge(records.entries, on=["person", "step", "feature"])
    labs = both[records.of("Labs")[both["feature"]]]
    assert np.corrcoef(labs["value_x"], labs["value_y"])[0, 1] > 0.95


def test_sets_stay_in_one_fold_and_age_ends_at_index(records):
    people = records.people
    assert (people.groupby("matched_set")["fold"].nunique() == 1).all()
    assert {*people["steps"]} == {*range(1, 22)}
    ages = records.entries.query("feature == 0").groupby("person")["value"]
    np.testing.assert_allclose(100 * ages.last(), people["age"], rtol=1e-6)
    np.testing.assert_allclose(
        100 * (ages.last() - ages.first()), (people["steps"] - 1) / 2, atol=1e-4
    )
