"""Which files make up an OMOP export. Looks at names only, so that it is cheap."""

import re
from pathlib import Path

from adprog.errors import InputError

REQUIRED = ("person", "condition_occurrence", "drug_exposure")
TABLES = (
    *REQUIRED, "observation_period", "visit_occurrence", "death", "measurement",
    "procedure_occurrence", "observation", "note", "note_nlp", "concept", "concept_ancestor",
)  # fmt: skip
DATA_FILE = re.compile(r"([^.].*?)([-_.]\d+)?\.(?:parquet|[ct]sv(?:\.gz)?)")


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
    match = DATA_FILE.fullmatch(file.name.lower())
    return bool(match and match[1] in TABLES)


def table_files(folder: Path, source: Path) -> dict[str, list[Path]]:
    """Each table is one file, numbered files, or a folder of shards, at any depth."""
    found: dict[str, dict[Path, list[Path]]] = {}
    for file in sorted(folder.rglob("*")):
        if not (match := DATA_FILE.fullmatch(file.name.lower())) or not file.is_file():
            continue
        if file.parent != folder and (table := file.parent.name.lower().split(".")[0]) in TABLES:
            copy = file.parent
        elif (table := match[1]) in TABLES:
            copy = file.with_name(f"{table}_*") if match[2] else file
        else:
            continue
        found.setdefault(table, {}).setdefault(copy, []).append(file)
    for table, copies in found.items():
        if len(copies) > 1:
            names = ", ".join(str(copy.relative_to(folder)) for copy in copies)
            raise InputError(
                f"{source}: more than one copy of {table.upper()} ({names}). Keep one."
            )
    require_tables([*found], source)
    return {table: files for table, copies in found.items() for files in copies.values()}


def require_tables(found: list[str], source: Path) -> None:
    if missing := [table.upper() for table in REQUIRED if table not in found]:
        raise InputError(f"{source}: the OMOP export has no table {' or '.join(missing)}.")
