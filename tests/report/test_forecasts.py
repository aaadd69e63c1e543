from pathlib import Path

import pandas as pd
import pytest

from adprog.forecast.store import write_rows
from adprog.report.forecasts import Predictions, paper_average

PUBLISHED = Path(__file__).parents[2] / "replication/published"


def published(name):
    return pd.read_csv(PUBLISHED / f"gnova_table{name}.csv")


@pytest.mark.parametrize(
    ("outcome", "ablations", "headline"), [("cdrsb", "D1", 1.35), ("mmse", "D2", 2.28)]
)
def test_the_papers_weighting_gives_its_24_averages(outcome, ablations, headline):
    people = pd.concat([published(1), published(2)]).query("variable == 'n_patients'")
    people = people.set_index("time_years")["value"]
    forward = pd.concat([published(4), published(5)])
    forward = forward.query("input_visits == '0;1' and metric == 'mae' and outcome == @outcome")
    errors = forward.set_index("time_years")["value"]
    assert paper_average(errors, people) == pytest.approx(headline, abs=0.005)

    variants = published(ablations).groupby("variant")
    assert len(variants) == 11
    for _, cells in variants:
        average = paper_average(cells.dropna().set_index("time_years")["value"], people)
        assert average == pytest.approx(cells["value"].iloc[-1], abs=1e-4)


@pytest.fixture
def stored(tmp_path):
    """Two folds of five people. Errors are 1 and 3 in those held out, and 0 in the others."""
    rows = pd.MultiIndex.from_product(
        [range(2), range(10), [0, 0.5, 1, 2, 2.5, 8]], names=["fold", "person", "visit"]
    ).to_frame(index=False)
    rows["held_out"] = rows["person"] // 5 == rows["fold"]
    rows = rows.assign(
        outcome="mmse", inputs="0;1", repeat=0, truth=20.0, sd=1.0, last_value=24.0,
        mean=20 + rows["held_out"] * (1.0 + 2 * rows["fold"]),
        inputs_attended=2 - (rows["person"] == 9),
    )  # fmt: skip
    models = [("published", "carried"), ("corrected", "attended")]
    write_rows(
        (rows.assign(variant=v, statics=s) for v, s in models), tmp_path / "predictions.parquet"
    )
    return Predictions(tmp_path, ["mmse"])


@pytest.mark.parametrize(
    ("protocol", "counts"),
    [("published", {2: 10, 2.5: 20, 8: 20}), ("corrected", {2: 9, 2.5: 9, 8: 9})],
)
def test_who_is_scored(stored, protocol, counts):
    assert stored.rows(protocol, "mmse").groupby("visit").size().to_dict() == counts


@pytest.mark.parametrize(
    ("metric", "visit", "expected"),
    [
        ("mae", 2, {"published": 2, "published_sd": 1, "corrected": 17 / 9, "corrected_n": "9"}),
        ("mae", 8, {"published": 1, "published_last_value": 4, "corrected_last_value": 4}),
        ("rmse", 2, {"published": 2, "corrected": (41 / 9) ** 0.5}),
        ("coverage_percent", 2, {"published": 50, "published_sd": 50, "corrected": 500 / 9}),
        ("mae", 3, {"published_n": "0", "corrected_n": "0"}),
    ],
)
def test_a_cell_under_each_protocol(stored, metric, visit, expected):
    cell = {
        "outcome": "mmse",
        "input_visits": "0;1",
        "time_years": visit,
        "metric": metric,
        "value": 7,
    }
    (ours,) = stored.beside(pd.DataFrame([cell, cell | {"outcome": "cdrsb"}])).to_dict("records")
    assert {name: ours[name] for name in expected} == pytest.approx(expected)
