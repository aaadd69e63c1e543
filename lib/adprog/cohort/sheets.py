"""From a delimited text file or a spreadsheet to cells of text."""

from collections.abc import Collection
from datetime import date
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from python_calamine import CalamineError, CalamineWorkbook, CellError

from adprog.errors import InputError
from adprog.headers import MAX_TITLE_ROWS, Header, fold_name, possible_headers

MAX_TEXT_BYTES, MAX_SPREADSHEET_BYTES = 4_000_000_000, 100_000_000
MAX_LINES = 5_000_000  # of text, besides the header
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
NOT_UTF8 = "not UTF-8 text. Save it as UTF-8 (CSV UTF-8)."


def open_sheet(path: Path) -> "Sheet":
    is_spreadsheet = path.suffix.lower() in SPREADSHEETS
    limit = MAX_SPREADSHEET_BYTES if is_spreadsheet else MAX_TEXT_BYTES
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path}: over the limit of {limit / 1e6:,.0f} MB for such a file.")
        sheet = Spreadsheet(path) if is_spreadsheet else Text(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from None
    if not sheet.headers:
        raise InputError(f"{path}: the file is empty.")
    return sheet


class Text:
    """Only the wanted columns are decoded and kept, since a file can have thousands."""

    errors = 0

    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open(encoding="utf-8-sig", errors="replace") as lines:
            self.headers = [*possible_headers(lines)]
            lines.seek(0)
            if any(islice(lines, 1 + MAX_LINES, None)):
                raise InputError(f"{path}: over the limit of {MAX_LINES:,} lines.")

    def header(self, wanted: Collection[str]) -> Header:
        """The first line, and its delimiter, to name the most of the ``wanted`` columns."""
        best = max(self.headers, key=lambda header: header.count_of(wanted))
        if not best.count_of(wanted) and {"\ufffd", "\0"} & {*"".join(best.names)}:
            raise InputError(f"{self.path}: {NOT_UTF8}")
        return best

    def rows(self, header: Header, places: Collection[int]) -> pd.DataFrame:
        """The cells at ``places`` below ``header``, by the row numbers that a spreadsheet shows."""
        width, blank, ragged = len(header.names), [], []
        data = bytearray(self.path.stat().st_size)
        with self.path.open("rb") as file:
            file.readinto(data)
        # A quote left open silently swallows every later row, and so this one.
        data += f"\n{header.delimiter.join(['end'] * width)}".encode()

        def skip_if_blank(row: pyarrow.csv.InvalidRow) -> str:
            if row.text.strip(f' \t\xa0"{header.delimiter}'):
                ragged.append(f", row {row.number}")
                return "error"
            blank.append(row.number)
            return "skip"

        names, keep = [*map(str, range(width))], [*map(str, places)]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(
                    column_names=names, skip_rows=header.line, use_threads=False, block_size=2**24
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=header.delimiter,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=skip_if_blank,
                ),
                pyarrow.csv.ConvertOptions(
                    include_columns=keep, column_types=dict.fromkeys(keep, pa.string())
                ),
            )
        except pa.ArrowInvalid as error:
            if "UTF8" in str(error) and not ragged:
                raise InputError(f"{self.path}: {NOT_UTF8}") from None
            raise InputError(
                f"{self.path}{''.join(ragged)}: expected {width} cells, as in the header. "
                "Look for a stray separator or quote."
            ) from None
        numbers = np.setdiff1d(header.line + 1 + np.arange(len(table) + len(blank)), blank)
        rows = table.to_pandas().set_axis(numbers).rename(columns=int)
        if rows.iloc[-1].ne("end").any():
            raise InputError(f"{self.path}, row {rows.index[-1]}: a quote is never closed.")
        return rows.iloc[1:-1]


class Spreadsheet:
    """The table may be on any one sheet."""

    errors = 0  # the cells such as #DIV/0! that `rows` gave as empty

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with CalamineWorkbook.from_path(path) as book:
                self._sheets = {
                    name: book.get_sheet_by_name(name, load_merged_cells=False)
                    for name in book.sheet_names
                }
        except CalamineError:
            raise InputError(f"{path}: not a spreadsheet, or damaged, or locked.") from None
        self._headers = {
            name: [
                Header(line, ",", [fold_name(_text(cell)) for cell in row])
                for line, row in enumerate(sheet.to_python(False, MAX_TITLE_ROWS))
            ]
            for name, sheet in self._sheets.items()
        }
        self.headers = [header for each in self._headers.values() for header in each]

    def header(self, wanted: Collection[str]) -> Header:
        best = max(self.headers, key=lambda header: header.count_of(wanted))
        holding = [
            name
            for name, headers in self._headers.items()
            if any(each.count_of(wanted) == best.count_of(wanted) > 0 for each in headers)
        ]
        if len(holding) > 1:
            raise InputError(f"{self.path}: {len(holding)} sheets have these columns. Keep one.")
        return best

    def rows(self, header: Header, places: Collection[int]) -> pd.DataFrame:
        name = next(name for name, headers in self._headers.items() if header in headers)
        rows = self._sheets[name].to_python(False, preserve_errors=True)[header.line + 1 :]
        self.errors = sum(isinstance(row[place], CellError) for place in places for row in rows)
        cells = {place: [_text(row[place]) for row in rows] for place in places}
        return pd.DataFrame(cells, header.line + 2 + np.arange(len(rows)), dtype="str")


Sheet = Text | Spreadsheet


def _text(cell: object) -> str:
    if isinstance(cell, CellError):
        return ""
    if isinstance(cell, date):
        return f"{cell:%Y-%m-%d}"
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
