"""Which files make up a cohort. Looks at names only, so that it is cheap."""

import re
from collections.abc import Iterable
from pathlib import Path

from adprog.errors import InputError

VISIT_TABLES = ("DXSUM", "MMSE", "CDR", "ADAS", "ADAS_ADNIGO23", "ADASSCORES", "FAQ", "NEUROBAT")
SCAN_TABLES = ("UCSFFSX7", "UCSFFSX6", "UCSFFSX51", "UCSFFSX")  # newest first
OTHER_TABLES = ("REGISTRY", "PTDEMOG", "APOERES", "ARM", "VITALS", "MODHACH")
# Each layout's tables. A folder needs one of the first group; a file can be only the very first.
LAYOUTS = {
    "adnimerge": (("ADNIMERGE",), ("VITALS", "MODHACH")),
    "adni": (VISIT_TABLES, (*SCAN_TABLES, *OTHER_TABLES)),
    "nacc": (("NACC",), ()),
    "oasis3": (("OASIS3_UDSb4_cdr",), ("OASIS3_demographics",)),
}
SPELLINGS = {
    "ADNIMERGE": "ADNIMERGE|TADPOLE_D1_D2",
    "DXSUM": "DXSUM(_PDXCONV(_ADNIALL)?)?",
    "NACC": r"(investigator|commercial)(_ftldlbd)?_nacc\d*",
}
PREFIX = r"(?!BHR_|ADSP_)(\w+_)?"  # Two other studies keep tables of the same names at ADNI.
DEEPEST = 4  # A download may hold millions of images further down.
NAMES = {
    table: re.compile(rf"{PREFIX}({SPELLINGS.get(table, table)})([-_ (]+\d.*)?\.(csv|xlsx)", re.I)
    for groups in LAYOUTS.values()
    for group in groups
    for table in group
}


def source_files(path: str | Path) -> list[Path]:
    """The files that `read_visits` may read for `path`."""
    return [*find_tables(Path(path))[1].values()] or [Path(path)]


def table_in(file: Path) -> str | None:
    """The table in a file with a name such as `All_Subjects_VITALS_15Oct2024.csv`, if any."""
    found = [table for table, name in NAMES.items() if name.fullmatch(file.name)]
    return max(found, key=len, default=None)  # OASIS-3's form also ends in CDR


def find_tables(path: Path) -> tuple[str | None, dict[str, Path]]:
    """The layout and its tables: in the folder `path`, or beside the main table `path`."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    if not path.is_dir():
        for layout, (main, _) in LAYOUTS.items():
            if table_in(path) == main[0]:
                beside = _by_table(path.parent.glob("*")) | {main[0]: [path]}
                return layout, _one_of_each(path.parent, beside, layout)
        return None, {}
    named = _by_table(path.glob("*"))
    if "ADNIMERGE" not in named:
        for depth in range(2, DEEPEST + 1):
            for table, files in _by_table(path.glob("/".join("*" * depth))).items():
                named.setdefault(table, []).extend(files)
    found = [layout for layout, (main, _) in LAYOUTS.items() if named.keys() & main]
    if "adnimerge" in found:
        found = ["adnimerge"]
    if not found:
        raise InputError(
            f"{path}: no table of ADNI, NACC or OASIS-3. For other data, name the file."
        )
    if len(found) > 1:
        raise InputError(f"{path}: it holds {' and '.join(found)} files. Name the one to read.")
    return found[0], _one_of_each(path, named, found[0])


def _by_table(files: Iterable[Path]) -> dict[str, list[Path]]:
    """A spreadsheet counts only where its table has no CSV."""
    named: dict[str, list[Path]] = {}
    for file in sorted(files, key=lambda file: (file.suffix.lower(), file)):
        if table := table_in(file):
            copies = named.setdefault(table, [])
            copies += [file] * all(each.suffix.lower() == file.suffix.lower() for each in copies)
    return named


def _one_of_each(folder: Path, named: dict[str, list[Path]], layout: str) -> dict[str, Path]:
    tables = sum(LAYOUTS[layout], ())
    for table in tables:
        if len(named.get(table, ())) > 1:
            names = ", ".join(str(copy.relative_to(folder)) for copy in named[table])
            raise InputError(f"{folder}: more than one copy of {table} ({names}). Keep one.")
    return {table: named[table][0] for table in tables if table in named}
