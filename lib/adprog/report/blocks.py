"""What a reader is shown. All text is escaped, since some of it can come from a user's file."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from adprog.privacy import FEWEST
from adprog.report.labels import plain

# What the site's style sheet must tell apart in a table.
LIMITS = re.compile(r"(?<=\d )(\[[^<\]]+\]|± [\d.]+)(?=</td>)")
LONG_TEXT = re.compile(r"(?<=<td>)[^<]{60,}|(?<=<th>)[^<]{24,}")
TESTS = re.compile(r"(?<=<td>)(holds|fails|inconclusive)(?=</td>)")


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
        text = escape(self.text).replace("\n", "<br>")
        html = f"<p><b>{escape(self.lead)}</b> {text}{link}</p>"
        if self.table is not None and len(self.table):
            html += html_table(self.table, self.decimals)
        place = self.anchor and f' id="{self.anchor}"'
        return f'<div class="{self.style}"{place}>{html}</div>'


def html_table(table: pd.DataFrame, decimals: int = 2, words: Callable[[str], str] = plain) -> str:
    """With labels put into ``words``, and the names of the index in the last row of headings."""

    def cell(value: object) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, float):
            return "–" if pd.isna(value) else f"{value:z.{decimals}f}"
        return str(value)

    def label(value: object) -> str:
        return f"{value:g}" if isinstance(value, float) else words(str(value))

    table = table.map(cell)
    if table.columns.name:
        table = pd.concat({table.columns.name: table}, axis=1)
    html = table.rename(index=label, columns=label).to_html(border=0, index_names=False)
    head, body = "".join(map(str.strip, html.splitlines())).split("<tbody>")
    above, row, last = head.rpartition("<tr")
    names = "".join(f"<th>{escape(label(name or ''))}</th>" for name in table.index.names)
    head = above + row + last.replace("<th></th>" * table.index.nlevels, names, 1)

    # Too wide for a page, unless each interval goes under its value.
    crowded = bool((table.map(len).max() + 3).sum() > 105)
    body = LONG_TEXT.sub(r'<span class="long">\g<0></span>', body)
    body = LIMITS.sub(r'<span class="limits">\1</span>', body)
    body = TESTS.sub(r'<span class="mark \1">\1</span>', body)
    return f'<div class="scroll{" crowded" * crowded}">{head}<tbody>{body}</div>'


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


def shares(totals: pd.Series, people: pd.Series | None = None) -> pd.Series:
    """`counts` with their percentages. Where ``totals`` count visits, give the ``people`` too."""
    shown = counts(totals if people is None else totals.where(people >= FEWEST, people))
    percent = (totals / totals.sum()).map(" ({:.0%})".format)
    return shown + percent.where(shown.map(str.isdigit), "")


def mean_and_sd(values: pd.Series) -> str:
    """Of one value a person."""
    return f"{values.mean():.1f} ± {values.std():.1f}" if values.count() >= FEWEST else ""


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
