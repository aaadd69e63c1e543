"""What a reader is shown. All text is escaped, since some of it can come from a user's file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from adprog.privacy import FEWEST

LONG_CELL = re.compile(
    r"(?<=<td>)[^<]{60,}"
)  # It may wrap, as a number with its interval must not.


@dataclass(repr=False)
class Block:
    """A paragraph with a bold lead, and perhaps a table under it."""

    lead: str
    text: str = ""
    table: pd.DataFrame | None = None
    style: str = "exhibit"
    decimals: int = 2
    anchor: str = ""
    csv: str = ""  # in the run's folder

    def __repr__(self) -> str:
        return f"{self.lead} {self.text}".strip()

    def _repr_html_(self) -> str:
        link = self.csv and f' <a href="../../{self.csv}">CSV</a>'
        html = f"<p><b>{escape(self.lead)}</b> {escape(self.text)}{link}</p>"
        if self.table is not None and len(self.table):
            cells = self.table.map(self._cell).to_html(border=0, justify="right")
            cells = LONG_CELL.sub(r'<span class="long">\g<0></span>', cells)
            html += f'<div class="scroll">{"".join(map(str.strip, cells.splitlines()))}</div>'
        place = self.anchor and f' id="{self.anchor}"'
        return f'<div class="{self.style}"{place}>{html}</div>'

    def _cell(self, value: object) -> str:
        if isinstance(value, float):
            return "–" if pd.isna(value) else f"{value:z.{self.decimals}f}"
        return str(value)


@dataclass(repr=False)
class Picture:
    run: Path
    file: str
    caption: str

    def __repr__(self) -> str:
        return self.caption

    def _repr_png_(self) -> tuple[bytes, dict[str, str]]:
        about = {"file": self.file, "anchor": Path(self.file).stem, "alt": self.caption}
        return (self.run / self.file).read_bytes(), about


def tabulate(rows: Mapping[Any, Mapping[str, object]], *levels: str) -> pd.DataFrame:
    """A table from rows by their keys, which are tuples where there are several ``levels``."""
    table = pd.DataFrame([*rows.values()], index=pd.Index([*rows]))
    return table.rename_axis([*levels]) if rows else table


def count(people: float) -> str:
    """A count of people as it may be shown: a few could be recognised."""
    if pd.isna(people):
        return ""
    return f"<{FEWEST}" if 0 < people < FEWEST else f"{people:.0f}"


def counts(parts: pd.Series) -> pd.Series:
    """Counts whose total is shown. One small count could be worked out, so the next is hidden."""
    shown, filled = parts.map(count), parts[parts > 0]
    if (filled < FEWEST).sum() == 1 and len(filled) > 1:
        shown[filled[filled >= FEWEST].idxmin()] = f"≥{FEWEST}"
    return shown


def steps(remaining: pd.Series) -> pd.Series:
    """Who is left after each step. A count within a few of a later one is not given exactly."""
    shown, later = remaining.map(count), None
    for step, people in remaining.iloc[::-1].items():
        if later and 0 < people - later < FEWEST:
            shown[step] = f"{count(later)} + <{FEWEST}"
        else:
            later = people
    return shown


def plus_minus(values: pd.Series, sds: pd.Series) -> pd.Series:
    texts = (f"{value:.2f} ± {sd:.2f}" for value, sd in zip(values, sds, strict=True))
    return pd.Series([text.removesuffix(" ± nan") for text in texts], values.index).replace(
        "nan", "–"
    )
