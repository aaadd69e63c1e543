"""Which files make up an OMOP export. Looks at names only, so that it is cheap."""

import re
from pathlib import Path

from adprog.errors import InputError

REQUIRED = ("person", "condition_occurrence", "drug_exposure")
TABLES = (
    *REQUIRED, "observation_period", "visit_occurrence", "death", "measurement",
    "procedure_occurrence", "observation", "note", "note_nlp", "concept", "concept_ancestor",
)  # fmt: skip
DATA_FILE = re.compile(r"[^._].*\.(parquet|[ct]sv)(\.(gz|bz2|xz|zst))?")
# The longest names come first, so that note_nlp is not taken for a part of note.
NAMED = re.compile(
    rf"({'|'.join(sorted(TABLES, key=len, reverse=True))})([-_ (][^.]*|\.\d+)?(\..*)?"
)


def source_files(path: str | Path) -> list[Path]:
    """The files that are read for ``path``: a folder's tables, or the archive or database."""
    path = Path(path)
    if path.is_dir():
        return [file for files in table_files(path, path).values() for file in files]
    if not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    if path.suffix.lower() not in (".zip", ".duckdb", ".ddb", ".db"):
        raise InputError(f"{path}: give the folder of OMOP tables, a zip of it, or a .duckdb file.")
    return [path]


def is_table(file: Path) -> bool:
    return bool(DATA_FILE.fullmatch(file.name.lower()) and _table_of(file.name))


def passed_over(folder: Path, read: list[Path]) -> list[str]:
    """Files that are named much like a table, but are not known to be a part of it."""
    names = (file.name for file in {*_data_files(folder)} - {*read})
    alike = (name for name in names if NAMED.fullmatch(name.lower()))
    return sorted(name for name in alike if not name.lower().startswith("concept_"))


def _data_files(folder: Path) -> list[Path]:
    files = (file for file in folder.rglob("*") if DATA_FILE.fullmatch(file.name.lower()))
    return sorted(filter(Path.is_file, files))


def _table_of(name: str) -> str | None:
    """For a table's name, alone or with something numbered after it."""
    match = NAMED.fullmatch(name.lower())
    is_part = match and (
        not match[2] or re.fullmatch(r"([-_ .()]|part|chunk|shard|\d)*\d.*", match[2])
    )
    return match[1] if match and is_part else None


def table_files(folder: Path, source: Path) -> dict[str, list[Path]]:
    """Each table is one file, numbered files, or a folder of shards, at any depth."""
    found: dict[str, dict[Path, list[Path]]] = {}
    for file in _data_files(folder):
        inside = file.relative_to(folder)
        named = (each for each in inside.parents if each.name.lower().split(".")[0] in TABLES)
        copy = next(named, inside)
        if not (table := _table_of(copy.name)):
            continue
        if file.suffix.lower() in (".bz2", ".xz", ".zst"):
            raise InputError(f"{source}: {inside} must be unpacked, or compressed with gzip.")
        if copy == inside and not re.fullmatch(rf"{table}\.\D.*", inside.name.lower()):
            copy = inside.with_name(f"{table}_*")
        found.setdefault(table, {}).setdefault(copy, []).append(file)
    for table, copies in found.items():
        if len(copies) > 1:
            names = ", ".join(map(str, copies))
            raise InputError(
                f"{source}: more than one copy of {table.upper()} ({names}). "
                "Keep one, or number all parts."
            )
    require_tables([*found], source)
    return {table: files for table, copies in found.items() for files in copies.values()}


def require_tables(found: list[str], source: Path) -> None:
    if missing := [table.upper() for table in REQUIRED if table not in found]:
        raise InputError(f"{source}: the OMOP export has no table {' or '.join(missing)}.")
