import pandas as pd
import pytest

from adprog.privacy import without_small_counts
from adprog.report.blocks import Block, count, counts, steps


def test_a_users_text_stays_text():
    attack = "<script>x</script>"
    table = pd.DataFrame({attack: [attack]}, index=pd.Index([attack], name=attack))
    html = Block(attack, attack, table)._repr_html_()
    assert "<script>" not in html
    assert html.count("&lt;script&gt;") == 6


def test_small_counts_are_hidden():
    assert [count(n) for n in (0, 1, 4, 5, 1727.0)] == ["0", "<5", "<5", "5", "1727"]


@pytest.mark.parametrize(
    ("parts", "shown"),
    [([90, 2, 0, 8], "90 <5 0 ≥5"), ([90, 2, 3], "90 <5 <5"), ([90, 8], "90 8"), ([3, 0], "<5 0")],
)
def test_a_small_count_cannot_be_found_by_subtraction(parts, shown):
    assert counts(pd.Series(parts)).tolist() == shown.split()


def test_a_step_that_loses_a_few_people_does_not_say_how_many():
    shown = steps(pd.Series([900, 503, 501, 500, 500, 3]))
    assert shown.tolist() == ["900", "500 + <5", "500 + <5", "500", "500", "<5"]


def test_a_note_keeps_only_large_counts():
    notes = ["People dropped: 4.", "People dropped: 14.", "Rows of a_1.csv dropped: 1,200."]
    assert [*map(without_small_counts, notes)] == ["People dropped: <5.", *notes[1:]]
