"""SQL that reads a table's files as they are stored."""

import csv
import glob
import gzip
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any

import duckdb
from pyarrow.parquet import read_schema

from adprog.errors import InputError
from adprog.headers import MAX_TITLE_ROWS, Header, possible_headers

LONGEST_NOTE = 2**25  # bytes


def read_table(table: str, shards: list[Path], wanted: Collection[str]) -> str | None:
    """None if every file is empty."""
    alike: dict[tuple[str, str, str], list[str]] = {}
    for shard in shards:
        if how := _parquet(shard) if _is_parquet(shard) else _csv(table, shard, wanted):
            alike.setdefault(how, []).append(literal(glob.escape(str(shard))))
    reads = [
        f"SELECT {cells} FROM {reader}([{', '.join(names)}], {options})"
        for (cells, reader, options), names in alike.items()
    ]
    return f"({' UNION ALL BY NAME '.join(reads)})" if reads else None


def place_of(cell: str, column: str, shards: list[Path]) -> str | None:
    """The first file and row with ``cell`` in ``column``. Rows count as in a spreadsheet."""
    for file in shards:
        if _is_parquet(file):
            name = next((each for each in read_schema(file).names if each.lower() == column), None)
            rows = "FROM read_parquet(?, file_row_number = true)"
            query = f"SELECT min(file_row_number) {rows} WHERE trim({quoted(name or '')}::TEXT) = ?"
            with duckdb.connect() as db:
                found = name and db.execute(query, [glob.escape(str(file)), cell]).fetchall()[0][0]
            if isinstance(found, int):
                return f"{file.name}, row {found + 1}"
            continue
        with _lines(file) as lines:
            header = _header(lines, [column])
        if header and column in header.names:
            at = header.names.index(column)
            with _lines(file) as lines, suppress(csv.Error):
                for number, row in enumerate(csv.reader(lines, delimiter=header.delimiter), 1):
                    # With semicolons, DuckDB was given points for commas.
                    if row[at:] and cell in (row[at].strip(), row[at].strip().replace(",", ".")):
                        return f"{file.name}, row {number}"
    return None


def _is_parquet(file: Path) -> bool:
    return file.suffix.lower() == ".parquet"


def _lines(file: Path) -> IO[str]:
    opener: Any = gzip.open if file.suffix.lower() == ".gz" else open
    return opener(file, "rt", encoding="utf-8-sig", newline="")


def _header(lines: Iterable[str], wanted: Collection[str]) -> Header | None:
    return max(possible_headers(lines), key=lambda each: each.count_of(wanted), default=None)


def _parquet(file: Path) -> tuple[str, str, str]:
    """DuckDB would move a time to UTC, and so a local midnight to the day before."""
    try:
        zones = {field.name: getattr(field.type, "tz", None) for field in read_schema(file)}
    except ValueError:
        raise InputError(f"{file}: not a Parquet file, or a damaged one.") from None
    local = [f"{_in_zone(name, zone)} AS {quoted(name)}" for name, zone in zones.items() if zone]
    cells = f"* REPLACE ({', '.join(local)})" if local else "*"
    return cells, "read_parquet", "union_by_name = true"


def _in_zone(name: str, zone: str) -> str:
    if zone[0] in "+-":
        return f"timezone('UTC', {quoted(name)}) + {literal(zone.lstrip('+') + ':00')}::INTERVAL"
    return f"timezone({literal(zone)}, {quoted(name)})"


def _csv(table: str, file: Path, wanted: Collection[str]) -> tuple[str, str, str] | None:
    """The dialect comes from the header alone."""
    with _lines(file) as lines:
        first = [*islice(lines, MAX_TITLE_ROWS)]
    if not (header := _header(first, wanted)):
        return None
    delimiter, names, zipped = header.delimiter, header.names, file.suffix.lower() == ".gz"
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise InputError(
            f"{file}: two columns have one name, in place {names.index(twice[0]) + 1}."
        )
    # Athena's tab-separated vocabulary has quotes that quote nothing.
    is_athena = table.startswith("concept") and delimiter == "\t" and '"' not in first[header.line]
    quote = "" if is_athena else '"'
    columns = ", ".join(f"{literal(name or i)}: 'VARCHAR'" for i, name in enumerate(names))
    options = (
        f"auto_detect = false, skip = {header.line}, header = true, delim = '{delimiter}', "
        f"quote = '{quote}', escape = '{quote}', compression = '{'gzip' if zipped else 'none'}', "
        f"columns = {{{columns}}}{f', max_line_size = {LONGEST_NOTE}' * (table == 'note')}"
    )
    return "replace(COLUMNS(*), ',', '.')" if delimiter == ";" else "*", "read_csv", options


def literal(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
