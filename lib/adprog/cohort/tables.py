"""From a table's cells to ids, numbers, dates and levels."""

from collections.abc import Collection, Mapping
from math import inf

import pandas as pd

from adprog.cohort.sheets import Sheet, Spreadsheet
from adprog.errors import InputError
from adprog.headers import fold_name
from adprog.spreadsheet_text import unescaped

MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "-", ".", "?")
DATE_FORMATS = (
    "%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y",
    "%d %b %Y", "%d-%b-%Y", "%d%b%Y",
)  # fmt: skip


def fold_cells(cells: pd.Series) -> pd.Series:
    """One spelling for `F` and `f.`, and for `1` and `1.0`."""
    return cells.str.lower().str.replace(r"(\w)[.,]0*$", r"\1", regex=True)


class Table:
    """The wanted columns of a file as text, indexed by the row numbers that a spreadsheet shows.

    Messages never quote a cell, since any cell could hold an id or a date.
    """

    def __init__(
        self,
        sheet: Sheet,
        required: Collection[str],
        optional: Collection[str] = (),
        hint: str = "",
    ) -> None:
        self.path = path = sheet.path
        header = sheet.header([*required, *optional] if len(required) < 2 else required)
        self.is_spreadsheet = isinstance(sheet, Spreadsheet)
        self.delimiter, places = header.delimiter, {}
        for name in (*required, *optional):
            if (found := header.names.count(fold_name(name))) > 1:
                raise InputError(f"{path}: more than one column is named {name}.")
            if found:
                places[name] = header.names.index(fold_name(name))
            elif name in required:
                raise InputError(f"{path}: no column named {name}. {hint}".strip())
        rows = sheet.rows(header, {*places.values()})
        cells = pd.DataFrame({name: rows[place].str.strip() for name, place in places.items()})
        self.cells = cells[cells.ne("").any(axis=1)]
        if self.cells.empty:
            raise InputError(f"{path}: no rows below the header.")

    def __contains__(self, column: object) -> bool:
        return column in self.cells

    def refuse(self, column: str, bad: pd.Series, problem: str) -> None:
        """Stop at the first row where `bad` is true."""
        if count := bad.sum():
            more = f" (and {count - 1:,} more)" if count > 1 else ""
            raise InputError(f"{self.path}, column {column}, row {bad.idxmax()}{more}: {problem}.")

    def text(self, column: str, missing: Collection[str] = ()) -> pd.Series:
        """A column's cells, with NaN for the usual spellings of missing and the codes `missing`."""
        cells = self.cells[column].str.replace("\N{MINUS SIGN}", "-")
        codes = [*MISSING, *missing, *(code.replace(".", ",") for code in missing)]
        return cells.mask(fold_cells(cells).isin(fold_cells(pd.Series(codes))))

    def ids(self, column: str) -> pd.Series:
        ids = self.text(column)
        self.refuse(column, ids.isna(), "the id is missing")
        summary = ids.str.fullmatch(r"(grand )?total|sum|mean|average", case=False)
        self.refuse(column, summary, "this is a summary, not a visit; remove the row")
        rounded = ids.str.fullmatch(r"\d([.,]\d+)?[eE]\+\d+")
        self.refuse(column, rounded, "a spreadsheet has rounded this id; save ids as text")
        return unescaped(ids.str.replace(r"^(\d+)\.0$", r"\1", regex=True))

    def recode(self, column: str, cells: pd.Series, codes: Mapping, problem: str) -> pd.Series:
        spellings = fold_cells(pd.Series([str(code) for code in codes])).str.replace(",", ".")
        values = (
            fold_cells(cells)
            .str.replace(",", ".")
            .map(dict(zip(spellings, codes.values(), strict=True)))
        )
        self.refuse(column, cells.notna() & values.isna(), problem)
        return values

    def is_text(self, cells: pd.Series) -> bool:
        """Whether a column is words. A few among numbers are a mistake, and not levels."""
        return max(_parse_numbers(cells, mark).count() for mark in ".,") < cells.count() / 2

    def numbers(
        self,
        column: str,
        cells: pd.Series,
        low: float = -inf,
        high: float = inf,
        plain: bool = False,
    ) -> pd.Series:
        """A point is a decimal point if the cells are ``plain``, or the file allows no other."""
        plain |= self.delimiter == "," and not cells.str.contains(",").any()
        parsed = (_parse_numbers(cells, mark) for mark in ("." if plain else ".,"))
        readings = [each.where(each.between(low, high) & (each.abs() < inf)) for each in parsed]
        span = "" if low == -inf else f" from {low:g} " + ("up" if high == inf else f"to {high:g}")
        doubt = "the mark could set off decimals or thousands; save without thousands separators"
        return self._only_reading(column, cells, readings, f"expected a number{span}", doubt)

    def dates(
        self, column: str, cells: pd.Series, pattern: str | None, also: Collection[str] = ()
    ) -> pd.Series:
        """In the one ``pattern``, or else in any of the usual ones and ``also``."""
        days = cells if pattern else cells.str.replace(r"[ T]\d\d?:\d\d.*", "", regex=True)
        codes, distinct = days.factorize(use_na_sentinel=False)
        # A spreadsheet's own dates come in ISO form, whatever it shows.
        patterns = (
            [pattern, *DATE_FORMATS[: self.is_spreadsheet]] if pattern else [*DATE_FORMATS, *also]
        )
        parsed = (pd.to_datetime(distinct, format=f, errors="coerce", utc=True) for f in patterns)
        readings = [pd.Series(each[codes], cells.index) for each in parsed]
        fix = "use YYYY-MM-DD, or in a mapping give a format such as `format: '%d/%m/%Y'`"
        problem = f"expected a date like {pattern or f'the others; {fix}'}"
        doubt = f"day and month could be in either order; {fix}"
        return self._only_reading(column, cells, readings, problem, doubt)

    def _only_reading(
        self, column: str, cells: pd.Series, readings: list[pd.Series], problem: str, doubt: str
    ) -> pd.Series:
        """The reading that fits every cell, provided that no other fits and disagrees."""
        best = max(readings, key=lambda reading: reading.count())
        self.refuse(column, cells.notna() & best.isna(), problem)
        for other in readings:
            if other.count() == best.count():
                self.refuse(column, cells.notna() & (other != best), doubt)
        return best


def _parse_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """NaN where a cell is no number. Unlike `pd.to_numeric`, this keeps the last digit exact."""
    group = "[, \xa0\u202f]" if decimal == "." else "[. \xa0\u202f]"
    whole = f"[0-9]+|[1-9][0-9]?[0-9]?({group}[0-9]{{3}})+"
    number = f"[+-]?(({whole})([{decimal}][0-9]*)?|[{decimal}][0-9]+)([eE][+-]?[0-9]+)?"
    valid = cells.where(cells.str.fullmatch(number))
    digits = valid.str.replace(group, "", regex=True).str.replace(",", ".")
    return digits.astype("float64[pyarrow]").astype("float64")
