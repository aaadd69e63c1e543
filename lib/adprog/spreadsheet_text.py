"""Keeps a user's text from being run as a formula when a CSV of ours is opened."""

import pandas as pd

FORMULA = r"('*[-+=@\t\r])"


def escaped(cells: pd.Series) -> pd.Series:
    """With an apostrophe before what a spreadsheet would run. A negative id needs none."""
    is_risky = cells.str.match(FORMULA) & ~cells.str.fullmatch(r"-\d+")
    return cells.mask(is_risky, "'" + cells)


def unescaped(cells: pd.Series) -> pd.Series:
    return cells.str.replace(f"^'{FORMULA}", r"\1", regex=True)
