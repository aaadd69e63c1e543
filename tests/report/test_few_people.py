"""Each guard hides a figure of four people, and shows one of five."""

import numpy as np
import pandas as pd
import pytest

from adprog.forecast.store import write_rows
from adprog.report import metrics
from adprog.report.blocks import mean_and_sd, shares
from adprog.report.forecasts import Predictions

four_and_five = pytest.mark.parametrize(("people", "is_shown"), [(4, False), (5, True)])


@four_and_five
def test_a_mean_counts_only_people_with_a_value(people, is_shown):
    values = pd.Series([70.0] * people + [np.nan] * 20)
    assert mean_and_sd(values) == "70.0 ± 0.0" * is_shown


def test_a_hidden_count_has_no_percentage():
    assert shares(pd.Series([80, 16, 4])).tolist() == ["80 (80%)", "≥5", "<5"]
    assert shares(pd.Series([80, 15, 5])).tolist() == ["80 (80%)", "15 (15%)", "5 (5%)"]


def test_many_visits_of_a_few_people_are_hidden():
    visits = pd.Series([50, 30, 20])
    assert shares(visits, pd.Series([9, 9, 4])).tolist() == ["50 (50%)", "≥5", "<5"]
    assert shares(visits, pd.Series([9, 9, 5])).tolist() == ["50 (50%)", "30 (30%)", "20 (20%)"]


@four_and_five
@pytest.mark.parametrize("estimator", [metrics.bootstrap, metrics.coverage, metrics.over_folds])
def test_an_estimate_counts_people_and_not_visits(estimator, people, is_shown):
    visits = pd.MultiIndex.from_product([range(3), range(people)], names=["fold", "person"])
    assert np.isfinite(estimator(pd.Series(100.0, visits)).value) == is_shown


@four_and_five
def test_a_difference_needs_enough_people_on_each_side(people, is_shown):
    many = pd.Series(1.0, pd.RangeIndex(30, name="person"))
    assert np.isfinite(metrics.difference(many, many[:people]).value) == is_shown


@four_and_five
def test_a_cell_of_a_papers_table(tmp_path, people, is_shown):
    rows = pd.DataFrame({"person": range(people)}).assign(
        fold=0, visit=2.0, held_out=True, outcome="mmse", inputs="0;1", inputs_attended=2,
        repeat=0, truth=20.0, mean=21.0, sd=1.0, last_value=24.0,
    )  # fmt: skip
    models = [("published", "carried"), ("corrected", "attended")]
    write_rows(
        (rows.assign(variant=v, statics=s) for v, s in models), tmp_path / "predictions.parquet"
    )
    paper = pd.DataFrame(
        [{"outcome": "mmse", "input_visits": "0;1", "time_years": 2, "metric": "mae", "value": 7}]
    )
    cell = Predictions(tmp_path, ["mmse"]).beside(paper).iloc[0].filter(regex="published|corrected")
    counts = cell.filter(regex="_n$")
    assert {*counts} == {"5" if is_shown else "<5"}
    assert {*cell.drop(counts.index).notna()} == {is_shown}
