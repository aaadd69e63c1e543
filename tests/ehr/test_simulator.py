import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.discrete.conditional_models import ConditionalLogit

from adprog.ehr.omop.cohort import Design
from adprog.ehr.omop.files import is_table
from adprog.ehr.omop.pipeline import prepare
from adprog.ehr.simulator import write_omop
from adprog.ehr.simulator.catalogue import Catalogue
from adprog.ehr.simulator.population import Population


def extracted(folder, signal, design):
    write_omop(folder, 6000, signal=signal)
    prepare(folder, design, folder / "out", threads=1)
    return {file.stem: pd.read_parquet(file) for file in (folder / "out").iterdir()}


def test_the_records_have_about_the_papers_shape(tmp_path):
    tables = extracted(tmp_path, True, Design())
    kept, people = tables["features"]["modality"].value_counts(), tables["people"]
    assert kept[["Labs", "Drugs", "Procedures", "Function"]].tolist() == [64, 12, 7, 15]
    assert kept["Diagnoses"] == pytest.approx(81, abs=12)
    assert (~people["is_case"]).sum() / people["is_case"].sum() == pytest.approx(9.74, abs=0.3)
    by_year = tables["presence"].query("is_case").groupby("year")["people"]
    assert by_year.sum()[:9].is_monotonic_decreasing
    assert by_year.max()[11] / people["is_case"].sum() < 0.02
    truth = pd.read_csv(tmp_path / "truth.csv").query("role != 'none'")
    assert len(truth.merge(tables["features"])) >= len(truth) - 2  # The rarest can miss the filter.


def test_without_signal_both_arms_are_recorded_alike(tmp_path):
    people = extracted(tmp_path, False, Design(corrected=True))["people"]
    arms = people.groupby(["matched_set", "is_case"])["availability"].mean().unstack()
    assert stats.ttest_rel(arms[True], arms[False]).pvalue > 0.05
    assert {*pd.read_csv(tmp_path / "truth.csv")["role"]} == {"none"}


def test_planted_odds_ratios_are_recovered():
    catalogue = Catalogue()
    population = Population(12_000, catalogue, 1, np.random.default_rng(0))
    traits = catalogue.traits.query("odds_ratio >= 2 or key == 'Opioids'")
    people, has = population.people, 1.0 * population._has[:, traits.index]
    fit = ConditionalLogit(1 * people["is_case"], has, groups=people["group"]).fit(disp=False)
    assert (np.abs(fit.params - np.log(traits["odds_ratio"].to_numpy())) < 3 * fit.bse).all()


def test_the_tables_follow_cdm_5_4(omop, outside):
    fields = pd.read_csv(outside / "omop/cdm_spec/OMOP_CDMv5.4_Field_Level.csv", encoding="latin-1")
    for file in filter(is_table, omop.iterdir()):
        rows, known = pd.read_csv(file), fields[fields["cdmTableName"].str.lower() == file.stem]
        assert {*rows} <= {*known["cdmFieldName"]}
        assert rows[known.query("isRequired == 'Yes'")["cdmFieldName"]].notna().all(axis=None)
        assert file.stem == "concept_ancestor" or rows[f"{file.stem}_id"].is_unique
