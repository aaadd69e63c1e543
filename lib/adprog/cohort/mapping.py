"""Long tables, read through a column mapping. The tidy CSV is the case that renames nothing."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from pydantic import BaseModel, ValidationError, field_validator, model_validator

from adprog.cohort.schema import COLUMNS
from adprog.cohort.tables import Table, read_text
from adprog.cohort.tidy import convert, one_row_a_visit
from adprog.errors import InputError

PER_YEAR = {"years": 1, "months": 12, "days": 365.25}
TIMES = (*PER_YEAR, "date")
KEYS = tuple(dict.fromkeys((*COLUMNS, *TIMES)))


class Source(BaseModel, extra="forbid"):
    """Where one tidy column comes from."""

    column: str
    values: dict[str, str] = {}
    missing: list[str] = []
    format: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, given: Any) -> Any:
        return given if isinstance(given, dict) else {"column": given}

    @field_validator("missing", mode="before")
    @classmethod
    def _bare_code(cls, given: Any) -> Any:
        return [given] if isinstance(given, str) else given

    @field_validator("format")
    @classmethod
    def _known_directives(cls, given: str) -> str:
        directives = re.findall("%.?", given)
        if not directives or len(set(directives)) < len(directives):
            raise ValueError("expected a format such as '%d/%m/%Y'")
        pd.to_datetime(["?"], format=given, errors="coerce")  # raises at an unknown directive
        return given


class _TextLoader(yaml.BaseLoader):
    """Leaves `no` and `01` as the text that a CSV holds, and refuses a repeated key."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        mapping = super().construct_mapping(node, deep)
        keys = [key.value for key, _ in node.value]
        if len(mapping) < len(keys):
            raise yaml.YAMLError(f"the key {max(keys, key=keys.count)} is given twice")
        return mapping


def load_mapping(path: Path, extra: Sequence[str] = ()) -> dict[str, Source]:
    try:
        entries = yaml.load(read_text(path), _TextLoader)
    except yaml.YAMLError as error:
        where = f", line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        problem = str(getattr(error, "problem", error)).splitlines()[0]
        raise InputError(f"{path}{where}: not valid YAML: {problem}.") from None
    if not isinstance(entries, dict):
        raise InputError(f"{path}: expected lines such as `patient_id: ID`.")
    mapping = {}
    for name, entry in entries.items():
        if name not in (*KEYS, *extra):
            raise InputError(f"{path}: unknown key {name}. The keys are {', '.join(KEYS)}.")
        try:
            source = mapping[name] = Source.model_validate(entry)
        except ValidationError as error:
            first = error.errors()[0]
            key = ".".join(map(str, (name, *first["loc"])))
            raise InputError(f"{path}, key {key}: {first['msg']}.") from None
        if not source.column:
            raise InputError(f"{path}, key {name}: name a column.")
        if source.format and name != "date":
            raise InputError(f"{path}, key {name}: only date takes a format.")
        if name == "patient_id" and (source.values or source.missing):
            raise InputError(f"{path}, key {name}: ids cannot be recoded.")
    times = mapping.keys() & TIMES
    if "patient_id" not in mapping or len(times) > 1 or not (times or "age" in mapping):
        raise InputError(f"{path}: name patient_id, and one of {', '.join(TIMES)} or else age.")
    return mapping


def read_tidy(path: Path, extra: Sequence[str], notes: list[str]) -> pd.DataFrame:
    hint = "A table that is neither tidy visits nor named ADNIMERGE needs a column mapping."
    table = Table(path, ("patient_id", "years"), [*COLUMNS, *extra], hint)
    notes.append(f"Read {path.name} as tidy visits.")
    return _apply(table, {name: Source(column=name) for name in table.cells}, notes)


def read_targets(path: Path) -> pd.DataFrame:
    """Whom to forecast and when, in the file's own order."""
    table = Table(path, ("patient_id", "years"))
    years = table.numbers("years", table.text("years"))
    table.refuse("years", years.isna(), "the time is missing")
    return pd.DataFrame({"patient_id": table.ids("patient_id"), "years": years})


def read_mapped(path: Path, columns: Path, extra: Sequence[str], notes: list[str]) -> pd.DataFrame:
    mapping = load_mapping(columns, extra)
    required = [source.column for source in mapping.values()]
    table = Table(path, required, {*extra} - {*mapping}, f"It is named in {columns}.")
    mapping = {name: Source(column=name) for name in extra if name in table} | mapping
    notes.append(f"Read {path.name} through the mapping {columns.name}.")
    return _apply(table, mapping, notes)


def _apply(table: Table, mapping: dict[str, Source], notes: list[str]) -> pd.DataFrame:
    visits = pd.DataFrame({name: _values(table, name, source) for name, source in mapping.items()})
    time = next((name for name in TIMES if name in mapping), "age")
    if time in PER_YEAR:
        visits["years"] = visits[time] / PER_YEAR[time]
    else:
        elapsed = visits[time] - visits.groupby("patient_id")[time].transform("min")
        visits["years"] = elapsed if time == "age" else elapsed.dt.days / PER_YEAR["days"]
        notes.append(f"Years count from each person's earliest {time}.")
    return one_row_a_visit(table, visits, mapping[time].column, notes)


def _values(table: Table, name: str, source: Source) -> pd.Series:
    if name == "patient_id":
        return table.ids(source.column)
    cells = table.text(source.column, source.missing)
    if source.values:
        problem = f"the mapping of {name} has this code under neither `values` nor `missing`"
        cells = table.recode(source.column, cells, source.values, problem).astype("str")
    if name == "date":
        return table.dates(source.column, cells, source.format)
    return convert(table, source.column, cells, name)
