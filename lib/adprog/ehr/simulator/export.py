"""Writes simulated people as OMOP 5.4 tables, a few thousand at a time."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow.csv import CSVWriter, WriteOptions

from adprog.ehr.simulator.catalogue import PARAMETERS, Catalogue
from adprog.ehr.simulator.population import GROUPS, Population

PEOPLE_AT_ONCE = 300 * GROUPS["size"]
EHR, OUTPATIENT = 32817, 9202  # concepts
ICD10_BEGINS = np.datetime64("2015-10-01")
POUNDS_A_KILOGRAM = 2.20462
Table = tuple[str, dict[str, Any]]


def write_omop(folder: Path, patients: int, seed: int = 0, signal: bool = True) -> None:
    """A CSV file for each table, and the planted effects in ``truth.csv``.

    Without ``signal`` there is no effect, no prodrome, and equal recording in both arms.
    """
    folder.mkdir(parents=True, exist_ok=True)
    catalogue, writers, written = Catalogue(), {}, pd.Series(dtype=int)
    with ExitStack() as open_files:
        for first in range(0, patients, PEOPLE_AT_ONCE):
            size, rng = min(PEOPLE_AT_ONCE, patients - first), np.random.default_rng([seed, first])
            for name, columns in _tables(Population(size, catalogue, signal, rng)):
                person = np.asarray(columns.pop("person")) + first + 1
                keys = {f"{name}_id": written.get(name, 0) + 1 + np.arange(len(person))}
                cells = keys | {"person_id": person} | columns
                table = pa.table({k: np.broadcast_to(v, len(person)) for k, v in cells.items()})
                if name not in writers:
                    options = WriteOptions(quoting_style="none")
                    writer = CSVWriter(folder / f"{name}.csv", table.schema, write_options=options)
                    writers[name] = open_files.enter_context(writer)
                writers[name].write_table(table)
                written[name] = written.get(name, 0) + len(person)
    _write_vocabulary(catalogue, folder)
    catalogue.truth(signal).to_csv(folder / "truth.csv", index=False)


def _date(years: pd.Series) -> np.ndarray:
    return np.floor((years.to_numpy() - 1970) * 365.25).astype("datetime64[D]")


def _tables(population: Population) -> Iterator[Table]:
    people, catalogue = population.people, population.catalogue
    born = pd.DatetimeIndex(_date(people["born"]))
    yield "person", {
        "person": people.index,
        "gender_concept_id": people["gender"],
        "year_of_birth": born.year,
        "month_of_birth": born.month,
        "day_of_birth": born.day,
        "race_concept_id": people["race"],
        "ethnicity_concept_id": people["ethnicity"],
    }  # fmt: skip
    first_seen = people[["entry", "onset"]].min(axis=1).where(people["is_case"], people["entry"])
    yield "observation_period", {
        "person": people.index,
        "observation_period_start_date": _date(first_seen),
        "observation_period_end_date": _date(people["exit"]),
        "period_type_concept_id": EHR,
    }  # fmt: skip
    visits = population.encounters.assign(concept=OUTPATIENT)
    days = _date(visits["time"])
    yield "visit_occurrence", _event("visit", visits, "start_") | {"visit_end_date": days}

    rows, (diagnosed, treated) = population.recorded_traits(), population.dementia()
    rows["concept"] = catalogue.traits["concept"].to_numpy(int)[rows["trait"]]
    modality = catalogue.traits["modality"].to_numpy()[rows["trait"]]
    yield _conditions(population, rows[modality == "Diagnoses"], diagnosed)
    yield _drugs(population, rows[modality == "Drugs"], treated)
    yield _procedures(population, rows[modality == "Procedures"])
    yield "observation", _event("observation", rows[modality == "Function"])
    yield _measurements(population)


def _event(prefix: str, rows: pd.DataFrame, start: str = "") -> dict[str, Any]:
    return {
        "person": rows["person"],
        f"{prefix}_concept_id": rows["concept"],
        f"{prefix}_{start}date": _date(rows["time"]),
        f"{prefix}_type_concept_id": EHR,
    }


def _conditions(population: Population, rows: pd.DataFrame, diagnosed: pd.DataFrame) -> Table:
    catalogue, rng = population.catalogue, population.rng
    first, last = (
        catalogue.codes["trait"].searchsorted(rows["trait"], s) for s in ("left", "right")
    )
    dementia = len(catalogue.codes) + rng.integers(
        len(catalogue.dementia_codes), size=len(diagnosed)
    )
    every_code = pd.concat([catalogue.codes, catalogue.dementia_codes])
    codes = every_code.iloc[np.r_[rng.integers(first, last), dementia]]
    rows = pd.concat([rows, diagnosed]).assign(concept=codes["concept"].to_numpy())
    early = _date(rows["time"]) < ICD10_BEGINS
    return "condition_occurrence", _event("condition", rows, "start_") | {
        "condition_source_value": np.where(early, codes["icd9"], codes["icd10"]).astype(str),
        "condition_source_concept_id": np.where(
            early, codes["icd9_concept"], codes["icd10_concept"]
        ),
    }


def _drugs(population: Population, rows: pd.DataFrame, treated: pd.DataFrame) -> Table:
    products = population.rng.choice(population.catalogue.dementia_drugs, len(treated))
    rows = pd.concat([rows, treated.assign(concept=products)])
    days = population.draw(PARAMETERS["drugs"]["days"], len(rows))
    return "drug_exposure", _event("drug", rows, "exposure_start_") | {
        "drug_exposure_end_date": _date(rows["time"]) + days - 1,
        "days_supply": days,
    }


def _procedures(population: Population, rows: pd.DataFrame) -> Table:
    usual = PARAMETERS["procedures"]["hours"]
    hours = population.rng.lognormal(np.log(usual["median"]), usual["log_sd"], len(rows))
    started = _date(rows["time"]) + np.timedelta64(8 * 3600, "s")
    return "procedure_occurrence", _event("procedure", rows) | {
        "procedure_datetime": started,
        "procedure_end_datetime": started + (3600 * hours).astype("timedelta64[s]"),
    }


def _measurements(population: Population) -> Table:
    rows, labs = population.measurements(), population.catalogue.labs
    lab = rows["lab"].to_numpy()
    in_pounds = population.rng.random(len(rows)) < PARAMETERS["labs"]["pounds_share"]
    in_pounds &= (labs["name"] == "Body weight").to_numpy()[lab]
    units = np.where(in_pounds, population.catalogue.pounds, labs["unit"].to_numpy()[lab])
    rows["concept"] = labs["concept"].to_numpy()[lab]
    return "measurement", _event("measurement", rows) | {
        "value_as_number": (rows["value"] * np.where(in_pounds, POUNDS_A_KILOGRAM, 1)).round(3),
        "unit_concept_id": units,
    }


def _write_vocabulary(catalogue: Catalogue, folder: Path) -> None:
    names = ["concept_name", "domain_id", "vocabulary_id", "concept_code"]
    concepts = pd.DataFrame.from_dict(catalogue.concepts, "index", columns=names).assign(
        concept_class_id="Simulated",
        standard_concept=lambda rows: np.where(rows["vocabulary_id"].str.match("ICD"), "", "S"),
        valid_start_date="1970-01-01",
        valid_end_date="2099-12-31",
    )
    concepts.to_csv(folder / "concept.csv", index_label="concept_id")
    pairs = pd.DataFrame(
        catalogue.ancestors, columns=["ancestor_concept_id", "descendant_concept_id"]
    )
    pairs = pairs.assign(min_levels_of_separation=1, max_levels_of_separation=1)
    pairs.to_csv(folder / "concept_ancestor.csv", index=False)
