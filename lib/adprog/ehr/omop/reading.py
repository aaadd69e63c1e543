"""SQL that reads a table's files as they are stored."""

import csv
import glob
import gzip
from pathlib import Path

from pyarrow.parquet import read_schema

from adprog.errors import InputError

LONGEST_NOTE = 2**25  # bytes


def read_table(table: str, shards: list[Path]) -> str | None:
    """None if every file is empty."""
    alike: dict[tuple[str, str, str], list[str]] = {}
    for shard in shards:
        if how := _parquet(shard) if shard.suffix.lower() == ".parquet" else _csv(table, shard):
            alike.setdefault(how, []).append(literal(glob.escape(str(shard))))
    reads = [
        f"SELECT {cells} FROM {reader}([{', '.join(names)}], {options})"
        for (cells, reader, options), names in alike.items()
    ]
    return f"({' UNION ALL BY NAME '.join(reads)})" if reads else None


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


def _csv(table: str, file: Path) -> tuple[str, str, str] | None:
    """The dialect comes from the header alone."""
    zipped = file.suffix.lower() == ".gz"
    with (gzip.open if zipped else open)(file, "rt", encoding="utf-8-sig", newline="") as lines:
        blank, header = next(((i, line) for i, line in enumerate(lines) if line.strip()), (0, ""))
    if not header:
        return None
    delimiter = max(",;\t|", key=header.count)
    names = [name.strip().lower() for name in next(csv.reader([header], delimiter=delimiter))]
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise InputError(
            f"{file}: two columns have one name, in place {names.index(twice[0]) + 1}."
        )
    # Athena's tab-separated vocabulary has quotes that quote nothing.
    quote = "" if table.startswith("concept") and delimiter == "\t" and '"' not in header else '"'
    columns = ", ".join(f"{literal(name or i)}: 'VARCHAR'" for i, name in enumerate(names))
    options = (
        f"auto_detect = false, skip = {blank}, header = true, delim = '{delimiter}', "
        f"quote = '{quote}', escape = '{quote}', compression = '{'gzip' if zipped else 'none'}', "
        f"columns = {{{columns}}}{f', max_line_size = {LONGEST_NOTE}' * (table == 'note')}"
    )
    return "replace(COLUMNS(*), ',', '.')" if delimiter == ";" else "*", "read_csv", options


def literal(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
