"""Column mappings: where each tidy column is in a table. Users write them, and some ship."""

import re
from collections.abc import Container, Iterable, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

import pandas as pd
import yaml
from pydantic import BaseModel, ValidationError, field_validator, model_validator

from adprog.cohort.schema import COLUMNS
from adprog.errors import InputError
from adprog.headers import fold_name

PER_YEAR = {"years": 1, "months": 12, "days": 365.25}
TIMES = (*PER_YEAR, "date")
KEYS = tuple(dict.fromkeys((*COLUMNS, *TIMES)))


class Source(BaseModel, extra="forbid"):
    """Where one tidy column comes from."""

    column: str = ""
    sum: list[str] = []  # columns that are added, all of which must have a value
    less: list[str] = []
    parts: list[str] = []  # of a date: its year, month and day
    values: dict[str, str] = {}
    missing: list[str] = []
    format: str | None = None

    @property
    def columns(self) -> list[str]:
        return [*filter(None, [self.column]), *self.sum, *self.less, *self.parts]

    def is_in(self, table: Container[str]) -> bool:
        return all(column in table for column in self.columns)

    def __str__(self) -> str:
        return " and ".join(self.columns)

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(map(bool, [self.column, self.sum, self.parts])) != 1 or (self.less and not self.sum):
            raise ValueError("name a column, or else give sum or parts")
        return self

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


Mapping = dict[str, list[Source]]  # Of several sources, the first that has a value counts.


class _TextLoader(yaml.BaseLoader):
    """Leaves `no` and `01` as the text that a CSV holds, and refuses a repeated key."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        mapping = super().construct_mapping(node, deep)
        keys = [key.value for key, _ in node.value]
        if len(mapping) < len(keys):
            raise yaml.YAMLError(f"the key {max(keys, key=keys.count)} is given twice")
        return mapping


def unchanged(names: Iterable[str]) -> Mapping:
    return {name: [Source(column=name)] for name in names}


def columns_of(mapping: Mapping) -> list[str]:
    return [column for sources in mapping.values() for each in sources for column in each.columns]


def tidy_name(name: str) -> str:
    """The tidy column that a user means by `MMSE`, or else their own name for a column."""
    return fold_name(name) if fold_name(name) in COLUMNS else name.strip()


@cache
def shipped(study: str) -> dict[str, Mapping]:
    """The mapping of each of a study's tables."""
    file = files(__package__) / "formats" / f"{study}.yaml"
    tables = yaml.load(file.read_text(encoding="utf-8"), _TextLoader)
    return {table: _parsed(entries, study, KEYS) for table, entries in tables.items()}


def load_mapping(path: Path, extra: Sequence[str] = ()) -> Mapping:
    """A user's mapping. Besides the tidy columns, it may have the keys ``extra``."""
    try:
        entries = yaml.load(path.read_text(encoding="utf-8-sig"), _TextLoader)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text. Save it as UTF-8.") from None
    except yaml.YAMLError as error:
        where = f", line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        problem = str(getattr(error, "problem", error)).splitlines()[0]
        raise InputError(f"{path}{where}: not valid YAML: {problem}.") from None
    if not isinstance(entries, dict):
        raise InputError(f"{path}: expected lines such as `patient_id: ID`.")
    mapping = _parsed(entries, path, [*KEYS, *extra])
    times = mapping.keys() & TIMES
    if "patient_id" not in mapping or len(times) > 1 or not (times or "age" in mapping):
        raise InputError(f"{path}: name patient_id, and one of {', '.join(TIMES)} or else age.")
    return mapping


def _parsed(entries: dict[str, Any], path: Path | str, keys: Sequence[str]) -> Mapping:
    mapping = {}
    for name, entry in entries.items():
        if name not in keys:
            raise InputError(f"{path}: unknown key {name}. The keys are {', '.join(KEYS)}.")
        try:
            listed = entry if isinstance(entry, list) and entry else [entry]
            sources = mapping[name] = [Source.model_validate(each) for each in listed]
        except ValidationError as error:
            first = error.errors()[0]
            key = ".".join(map(str, (name, *first["loc"])))
            raise InputError(f"{path}, key {key}: {first['msg']}.") from None
        if name != "date" and any(each.format or each.parts for each in sources):
            raise InputError(f"{path}, key {name}: only date takes a format or parts.")
        if name == "patient_id" and sources != [Source(column=sources[0].columns[0])]:
            raise InputError(f"{path}, key {name}: ids are one column, and cannot be recoded.")
    return mapping
