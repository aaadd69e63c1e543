"""Which files make up a cohort. Looks at names only, so that it is cheap."""

import re
from pathlib import Path

from adprog.errors import InputError

ADNI_TABLES = ("ADNIMERGE", "VITALS", "MODHACH")


def source_files(path: str | Path) -> list[Path]:
    """The files that `read_visits` reads for `path`."""
    return list(adni_files(Path(path)).values()) or [Path(path)]


def adni_files(path: Path) -> dict[str, Path]:
    """ADNI's tables in the folder `path`, or beside the ADNIMERGE file `path`; otherwise none."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    if path.is_file() and adni_table(path) != "ADNIMERGE":
        return {}
    folder, found = (path, {}) if path.is_dir() else (path.parent, {"ADNIMERGE": path})
    for table in (table for table in ADNI_TABLES if table not in found):
        copies = sorted(file for file in folder.glob("*") if adni_table(file) == table)
        if len(copies) > 1:
            names = ", ".join(copy.name for copy in copies)
            raise InputError(f"{folder}: more than one copy of {table} ({names}). Keep one.")
        if copies:
            found[table] = copies[0]
    if "ADNIMERGE" not in found:
        raise InputError(f"{path}: no ADNIMERGE CSV file here. For other data, name the file.")
    return found


def adni_table(file: Path) -> str | None:
    """The table in a file with a name such as `All_Subjects_VITALS_15Oct2024.csv`, if any."""
    pattern = rf"(?:\w+_)?({'|'.join(ADNI_TABLES)})(?:[-_ (]+\d.*)?\.csv"
    match = re.fullmatch(pattern, file.name, re.IGNORECASE)
    return match[1].upper() if match else None
