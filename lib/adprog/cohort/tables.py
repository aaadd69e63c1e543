"""From a delimited text file to cells, and from cells to numbers, dates and levels."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Mapping
from math import inf
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from adprog.cohort.schema import COLUMNS
from adprog.errors import InputError

MAX_BYTES = 500_000_000
MAX_TITLE_ROWS = 50
MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "-", ".", "?")
DATE_FORMATS = (
    "%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y",
    "%d %b %Y", "%d-%b-%Y", "%d%b%Y",
)  # fmt: skip


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: over the limit of {MAX_BYTES / 1e6:.0f} MB a file.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text. Save it as UTF-8 (CSV UTF-8).") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def fold_name(name: str) -> str:
    """One spelling for `DX_bl`, `DX.bl` and ` dx bl`."""
    return re.sub(r"[\s._-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


def tidy_name(name: str) -> str:
    """The tidy column that a user means by `MMSE`, or else their own name for a column."""
    return fold_name(name) if fold_name(name) in COLUMNS else name.strip()


def fold_cells(cells: pd.Series) -> pd.Series:
    """One spelling for `F` and `f.`, and for `1` and `1.0`."""
    return cells.str.lower().str.replace(r"(\w)[.,]0*$", r"\1", regex=True)


class Table:
    """The wanted columns of a file as text, indexed by the row numbers that a spreadsheet shows.

    Messages never quote a cell, since any cell could hold an id or a date.
    """

    def __init__(
        self, path: Path, required: Collection[str], optional: Collection[str] = (), hint: str = ""
    ) -> None:
        self.path = path
        text = re.sub(r"\n[ \t]+(?=\n|\Z)", "\n", read_text(path)).replace("\N{MINUS SIGN}", "-")
        if not text.strip():
            raise InputError(f"{path}: the file is empty.")
        lines = text.split("\n", MAX_TITLE_ROWS)
        start, self.delimiter, header = _find_header(lines[:MAX_TITLE_ROWS], required)
        for name in (*required, *optional):
            if header.count(fold_name(name)) > 1:
                raise InputError(f"{path}: more than one column is named {name}.")
            if name in required and fold_name(name) not in header:
                raise InputError(f"{path}: no column named {name}. {hint}".strip())
        wanted = [name for name in (*required, *optional) if fold_name(name) in header]
        places = {name: str(header.index(fold_name(name))) for name in wanted}
        rows = self._split("\n".join(lines[start:]), start, len(header), set(places.values()))
        cells = pd.DataFrame({name: rows[place].str.strip() for name, place in places.items()})
        self.cells = cells[cells.ne("").any(axis=1)]
        if self.cells.empty:
            raise InputError(f"{path}: no rows below the header.")

    def _split(self, text: str, start: int, width: int, keep: set[str]) -> pd.DataFrame:
        ragged = []
        # A quote left open silently swallows every later row, and so this one.
        last_row = self.delimiter.join(["end"] * width)

        def stop(row: pyarrow.csv.InvalidRow) -> str:
            ragged.append(f", row {start + row.number}")
            return "error"

        try:
            rows = pyarrow.csv.read_csv(
                io.BytesIO(f"{text}\n{last_row}".encode()),
                pyarrow.csv.ReadOptions(
                    column_names=[str(place) for place in range(width)], use_threads=False
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.delimiter,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=stop,
                ),
                pyarrow.csv.ConvertOptions(
                    include_columns=list(keep), column_types=dict.fromkeys(keep, pa.string())
                ),
            ).to_pandas()
        except pa.ArrowInvalid:
            raise InputError(
                f"{self.path}{''.join(ragged)}: expected {width} cells, as in the header. "
                "Look for a stray separator or quote."
            ) from None
        rows.index += start + 1
        if rows.iloc[-1].ne("end").any():
            raise InputError(f"{self.path}, row {rows.index[-1]}: a quote is never closed.")
        return rows.iloc[1:-1]

    def __contains__(self, column: str) -> bool:
        return column in self.cells

    def refuse(self, column: str, bad: pd.Series, problem: str) -> None:
        """Stop at the first row where `bad` is true."""
        if count := bad.sum():
            more = f" (and {count - 1:,} more)" if count > 1 else ""
            raise InputError(f"{self.path}, column {column}, row {bad.idxmax()}{more}: {problem}.")

    def text(self, column: str, missing: Collection[str] = ()) -> pd.Series:
        """A column's cells, with NaN for the usual spellings of missing and the codes `missing`."""
        cells = self.cells[column]
        return cells.mask(fold_cells(cells).isin(fold_cells(pd.Series([*MISSING, *missing]))))

    def ids(self, column: str) -> pd.Series:
        ids = self.text(column)
        self.refuse(column, ids.isna(), "the id is missing")
        summary = ids.str.fullmatch(r"(grand )?total|sum|mean|average", case=False)
        self.refuse(column, summary, "this is a summary, not a visit; remove the row")
        return ids.str.replace(r"^(\d+)\.0$", r"\1", regex=True)

    def recode(self, column: str, cells: pd.Series, codes: Mapping, problem: str) -> pd.Series:
        spellings = fold_cells(pd.Series([str(code) for code in codes]))
        values = fold_cells(cells).map(dict(zip(spellings, codes.values(), strict=True)))
        self.refuse(column, cells.notna() & values.isna(), problem)
        return values

    def is_text(self, cells: pd.Series) -> bool:
        """Whether a column is words. A few among numbers are a mistake, and not levels."""
        return max(_parse_numbers(cells, mark).count() for mark in ".,") < cells.count() / 2

    def numbers(
        self, column: str, cells: pd.Series, low: float = -inf, high: float = inf
    ) -> pd.Series:
        plain = self.delimiter == "," and not cells.str.contains(",").any()
        parsed = (_parse_numbers(cells, mark) for mark in ("." if plain else ".,"))
        readings = [each.where(each.between(low, high) & (each.abs() < inf)) for each in parsed]
        span = "" if low == -inf else f" from {low:g} " + ("up" if high == inf else f"to {high:g}")
        doubt = "the mark could set off decimals or thousands; save without thousands separators"
        return self._only_reading(column, cells, readings, f"expected a number{span}", doubt)

    def dates(self, column: str, cells: pd.Series, pattern: str | None) -> pd.Series:
        days = cells if pattern else cells.str.replace(r"[ T]\d\d?:\d\d.*", "", regex=True)
        codes, distinct = days.factorize(use_na_sentinel=False)
        patterns = [pattern] if pattern else DATE_FORMATS
        parsed = (pd.to_datetime(distinct, format=f, errors="coerce", utc=True) for f in patterns)
        readings = [pd.Series(each[codes], cells.index) for each in parsed]
        fix = "give the mapping a format, such as `format: '%d/%m/%Y'`"
        problem = f"expected a date like {pattern or f'the others; use YYYY-MM-DD or {fix}'}"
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


def _find_header(lines: list[str], required: Collection[str]) -> tuple[int, str, list[str]]:
    """The first line, and its delimiter, to name the most required columns."""
    names = {fold_name(name) for name in required}
    longest = csv.field_size_limit()
    candidates = (
        (number, delimiter, [fold_name(cell) for cell in row])
        for number, line in enumerate(lines)
        for delimiter in ",;\t|"
        for row in csv.reader([line[:longest]], delimiter=delimiter)
    )
    return max(candidates, key=lambda candidate: len(names.intersection(candidate[2])))


def _parse_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """NaN where a cell is no number. Unlike `pd.to_numeric`, this keeps the last digit exact."""
    group = "[, \xa0\u202f]" if decimal == "." else "[. \xa0\u202f]"
    whole = f"[0-9]+|[1-9][0-9]?[0-9]?({group}[0-9]{{3}})+"
    number = f"[+-]?(({whole})([{decimal}][0-9]*)?|[{decimal}][0-9]+)([eE][+-]?[0-9]+)?"
    valid = cells.where(cells.str.fullmatch(number))
    digits = valid.str.replace(group, "", regex=True).str.replace(",", ".")
    return digits.astype("float64[pyarrow]").astype("float64")
