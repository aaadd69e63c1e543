import pandas as pd
import pytest

from adprog.report.blocks import Block, count, counts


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
