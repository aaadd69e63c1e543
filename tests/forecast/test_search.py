import pandas as pd
import pytest

from adprog.forecast import search
from adprog.forecast.experiment import Experiment
from adprog.forecast.trainer import Schedule
from adprog.forecast.variants import Hyperparameters

START = Hyperparameters(20, 14, 18, learning_rate=0.005, beta=0.2, lambda_=0.3)


@pytest.fixture
def run(grid, tmp_path, monkeypatch):
    monkeypatch.setattr(search, "WIDEST", 24)

    def run(protocol="corrected", journal="journal"):
        searching = search.Search(Experiment(grid, "mmse", 1, 0), protocol, 0, Schedule(4, 4))
        return searching.run(START, 4, tmp_path / journal)

    return run


@pytest.mark.parametrize(("protocol", "first_lambda"), [("published", 0.3), ("corrected", 1)])
def test_a_search_starts_at_the_paper_and_chooses_its_best_trial(run, protocol, first_lambda):
    trials = run(protocol)
    assert Hyperparameters.of(trials.iloc[0]) == Hyperparameters(
        20, 16, 18, 0.005, 0.2, first_lambda
    )
    assert (trials["lambda_"] == 1).all() == (protocol == "corrected")
    assert "pruned" in trials["state"].tolist()
    assert trials.loc[trials["chosen"], "score"].item() == trials["score"].min()


@pytest.mark.parametrize("finished", [0, 2])
def test_an_interrupted_search_resumes_to_the_same_result(run, monkeypatch, finished):
    unbroken = run(journal="other")
    prepare, started = search.prepare, []

    def interrupted_once(*arguments):
        started.append(arguments)
        if len(started) == finished + 1:
            raise KeyboardInterrupt
        return prepare(*arguments)

    monkeypatch.setattr(search, "prepare", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        run()
    pd.testing.assert_frame_equal(run(), unbroken)
    assert len(started) == len(unbroken) + 1
