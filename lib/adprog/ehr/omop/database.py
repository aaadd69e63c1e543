"""Opens any OMOP export as one set of typed views, which `views.yaml` lists."""

import gzip
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import yaml

from adprog.ehr.omop.files import (
    REQUIRED,
    TABLES,
    passed_over,
    require_tables,
    source_files,
    table_files,
)
from adprog.ehr.omop.reading import literal, place_of, quoted, read_table
from adprog.errors import InputError

VIEWS = yaml.safe_load((files(__package__) / "views.yaml").read_text(encoding="utf-8"))
MEMORY = "2GB"  # Beyond it DuckDB works on disk.
CELL = " The cell: "  # What follows this in an error is used to find its row, and is never shown.
WANTED = {
    "id": "a whole number, or is a float too long to be exact",
    "number": "a number with a decimal point",
    "date": "a date with its year first",
    "time": "a time with its year first",
}


@dataclass
class Database:
    """A view for each of `TABLES`. That of a table which the export lacks is empty."""

    connection: duckdb.DuckDBPyConnection
    source: Path
    notes: list[str] = field(default_factory=list)
    files: dict[str, list[Path]] = field(default_factory=dict)  # of each table

    def __call__(self, sql: str, **parameters: object) -> duckdb.DuckDBPyConnection:
        return self.connection.execute(sql, parameters)

    def has(self, query: str) -> bool:
        return bool(self(f"FROM ({query}) LIMIT 1").fetchall())

    def count(self, query: str) -> int:
        return self(f"SELECT count(*) FROM ({query})").fetchall()[0][0]


@contextmanager
def open_omop(path: str | Path, threads: int | None = None) -> Iterator[Database]:
    """From a folder or zip of CSV or Parquet tables, or a DuckDB file. Nothing there is changed."""
    path = Path(path)
    source_files(path)
    settings = {"memory_limit": MEMORY, "autoinstall_known_extensions": False}
    with TemporaryDirectory() as scratch, duckdb.connect(config=settings) as connection:  # type: ignore[arg-type]
        db = Database(connection, path)
        db(f"SET temp_directory = {literal(scratch)}; SET TimeZone = 'UTC'")
        db("SET preserve_insertion_order = false; SET enable_progress_bar = false")
        if threads:
            db(f"SET threads = {threads:d}")
        db((files(__package__) / "types.sql").read_text(encoding="utf-8"))
        try:
            sources = _sources(db, Path(scratch))
            for table in TABLES:
                db(f"CREATE VIEW {table} AS {_typed(db, table, sources.get(table))}")
            for table in (*REQUIRED, "concept", "concept_ancestor"):
                if not db.has(f"FROM {table}"):
                    db.notes.append(f"{table.upper()} is absent or empty.")
            yield db
        except (duckdb.InvalidInputException, duckdb.IOException) as error:
            raise InputError(f"{path}: {_without_cells(str(error), db)}") from None
        except (zipfile.BadZipFile, gzip.BadGzipFile, UnicodeError, EOFError) as error:
            raise InputError(f"{path}: a file is damaged or not UTF-8 ({error}).") from None


def _sources(db: Database, scratch: Path) -> dict[str, str | None]:
    """For each table that is there, SQL that reads it as it is stored."""
    folder = db.source
    if folder.is_file() and folder.suffix.lower() == ".zip":
        with zipfile.ZipFile(folder) as archive:
            archive.extractall(folder := scratch / "tables")
    if folder.is_dir():
        tables = table_files(folder, db.source)
        if others := passed_over(folder, [file for each in tables.values() for file in each]):
            db.notes.append(f"Not read as part of a table: {', '.join(others)}.")
        db.files = tables
        wanted = {table: [name for name, _ in VIEWS[table].values()] for table in tables}
        return {table: read_table(table, tables[table], wanted[table]) for table in tables}

    db(f"ATTACH {literal(db.source)} AS export (READ_ONLY, TYPE duckdb)")
    stored = "SELECT table_schema, table_name FROM information_schema.tables"
    found: dict[str, str | None] = {}
    for schema, name in db(f"{stored} WHERE table_catalog = 'export'").fetchall():
        if name.lower() in found:
            raise InputError(f"{db.source}: more than one schema has a table {name.upper()}.")
        if name.lower() in TABLES:
            found[name.lower()] = f"export.{quoted(schema)}.{quoted(name)}"
    require_tables([*found], db.source)
    return found


def _typed(db: Database, table: str, source: str | None) -> str:
    stored = {row[0].lower() for row in db(f"DESCRIBE FROM {source}").fetchall()} if source else ()
    columns = []
    for alias, (name, kind) in VIEWS[table].items():
        if source and name not in stored and kind.endswith("!"):
            raise InputError(f"{db.source}: {table.upper()} has no column {name}.")
        cell = f"{name}::VARCHAR" if name in stored else "NULL::VARCHAR"
        columns.append(
            f"{_converted(cell, kind.rstrip('!'), f'{table.upper()}.{name}')} AS {alias}"
        )
    return f"SELECT {', '.join(columns)} {f'FROM {source}' if source else 'WHERE false'}"


def _converted(cell: str, kind: str, where: str) -> str:
    if kind == "text":
        return f"coalesce(trim({cell}), '')"
    if kind == "concept":
        return f"coalesce({_converted(cell, 'id', where)}, 0)"
    # A result such as "<5" is no number, and is left out. "1,5" is one that cannot be read.
    faulty = (
        f"regexp_full_match({cell}, '[-\\d., ]*\\d,\\d[\\d., ]*')"
        if kind == "number"
        else f"NOT is_missing({cell})"
    )
    fault = f"error('{where} has a value that is not {WANTED[kind]}.{CELL}' || trim({cell}))"
    return f"coalesce(as_{kind}(trim({cell})), CASE WHEN {faulty} THEN {fault} END)"


def _without_cells(message: str, db: Database) -> str:
    """The place of a fault. To quote it, as DuckDB does, would put a record into a log."""
    first, is_located, cell = message.splitlines()[0].partition("Error: ")[2].partition(CELL)
    if is_located:
        table, column = first.split()[0].lower().split(".")
        place = place_of(cell, column, db.files.get(table, []))
        return f"{place}: {first}" if place else first
    if "CSV" not in first:
        return first
    file = re.findall(r"^\s*file = (.*)$", message, re.MULTILINE)
    where = "".join(f"{Path(name).name}, " for name in file[-1:])
    line = "".join(re.findall(r"Line: (\d+)", first))
    return f"{where}line {line or '?'} does not fit the header, ends unlike it, or is not UTF-8."
