import io

import pandas as pd
import pytest
from matplotlib.image import imread
from pandas.testing import assert_frame_equal

from adprog import forecast
from adprog.cohort.generator import simulate
from test_cli import run


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A user's table, with a score and a covariate of their own, and a model fitted to it."""
    folder = tmp_path_factory.mktemp("my study")
    visits = simulate(60)
    own = {"patient_id": "0" + visits["patient_id"], "Memory Test": visits["ravlt_immediate"]}
    visits = visits[["years", "age"]].assign(**own, site=visits["sex"].str[0] + " clinic")
    visits.to_csv(folder / "visits.csv", index=False)
    options = ["--outcome", "memory test", "--range", "0,75", "--covariates", "Age,site"]
    result = run("fit", folder / "visits.csv", *options, "--effort", 0.1, "--out", folder / "model")
    assert "gnova_plus for memory test (0 to 75 in steps of 1)" in result.stderr
    assert "from memory test, age, site" in result.stderr
    assert "100%" in result.stderr
    return folder


def predict(folder, *options):
    return run("predict", folder / "model", folder / "visits.csv", *options)


def test_the_command_gives_what_python_gives_in_the_targets_order(folder):
    targets = pd.DataFrame({"patient_id": ["07", "02", "07"], "years": [2.5, 1.0, 2.5]})
    targets.to_csv(folder / "targets.csv", index=False, sep=";", decimal=",")
    result = predict(folder, "--targets", folder / "targets.csv", "--level", 0.8, "--at-least", 30)
    history = pd.read_csv(folder / "visits.csv", dtype={"patient_id": str}).rename(
        columns=str.lower
    )
    history["site"] = history["site"].str.lower()
    expected = forecast.load(folder / "model").predict(history, targets, 0.8, at_least=30)
    assert_frame_equal(pd.read_csv(io.StringIO(result.stdout), dtype={"patient_id": str}), expected)
    assert "Warning" not in result.stderr


def test_it_plots_and_says_what_is_outside_the_training_data(folder):
    result = predict(
        folder, "--at", "2,40", "--plot", folder / "fan.png", "--out", folder / "out.csv"
    )
    assert "In 60 of 120 forecasts, the time is outside" in result.stderr
    assert "Output rows: 3, 5, 7" in result.stderr
    assert len(pd.read_csv(folder / "out.csv")) == 120
    assert imread(folder / "fan.png").std() > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "either --at or --targets"),
        (["--at", "2;5"], "--at takes numbers"),
        (["--at", "nan"], "--at takes numbers"),
        (["--at", "2", "--level", "95"], "between 0 and 1"),
        (["--at", "2", "--out", "visits.csv"], "overwrite an input"),
        (["--at", "2", "--out", "model/model.json"], "overwrite an input"),
        (["--at", "2", "--plot", "fan.csv"], "must end in .png"),
        (["--at", "2", "--plot", "fan.png", "--patient", "7"], "leading zeros"),
    ],
)
def test_a_bad_prediction_gets_one_line(folder, monkeypatch, options, message):
    monkeypatch.chdir(folder)
    result = predict(folder, *options)
    assert result.exit_code == 1
    assert message in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--outcome", "moca", "--out", "new"], "no column named moca"),
        (["--outcome", "site", "--out", "new"], "column of numbers"),
        (["--outcome", "age", "--range", "30", "--out", "new"], "such as 0,30"),
        (["--outcome", "age", "--out", "."], "holds other files"),
    ],
)
def test_a_bad_fit_gets_one_line_and_writes_nothing(folder, monkeypatch, options, message):
    monkeypatch.chdir(folder)
    result = run("fit", "visits.csv", *options)
    assert result.exit_code == 1
    assert message in result.stderr.splitlines()[-1]
    assert not (folder / "new").exists()
