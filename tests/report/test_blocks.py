import re

import pandas as pd
import pytest

from adprog.privacy import without_small_counts
from adprog.report.blocks import Block, count, counts, html_table, steps
from adprog.report.labels import plain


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


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("without_cdrsb", "without CDR-SB"),
        ("entry_ravlt_learning, age^2", "RAVLT learning at entry, age²"),
        ("years:baseline_diagnosis[T.CN]", "years × baseline diagnosis: CN"),
        ("0;1", "0, 1"),
        ("Headache; including migraine", "Headache; including migraine"),
    ],
)
def test_a_name_in_plain_words(name, words):
    assert plain(name) == words


def test_a_table_has_one_row_of_headings_in_plain_words():
    table = pd.DataFrame({"outcome": ["mmse"], "visit": 2.0, "is_met": True, "mae": 0.126})
    rows = html_table(table.set_index(["outcome", "visit"])).split("</tr>")[:-1]
    assert [re.findall(r">([^<]+)</t", row) for row in rows] == [
        ["outcome", "visit", "is met", "MAE"],
        ["MMSE", "2", "yes", "0.13"],
    ]
