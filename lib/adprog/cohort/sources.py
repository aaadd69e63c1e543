"""From a table's cells to tidy values, as a mapping directs."""

from collections.abc import Callable, Collection
from functools import reduce
from math import inf

import pandas as pd

from adprog.cohort.mapping import KEYS, Mapping, Source
from adprog.cohort.schema import LEVELS, RANGES, SCORE_RANGES
from adprog.cohort.tables import Table, fold_cells

YES_OR_NO = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
GLOBAL_CDR = (0, 0.5, 1, 2, 3)
ENOUGH_TO_TELL = 30  # scores of 1 or more, without one that only a sum of boxes can have


def read_sources(
    table: Table, mapping: Mapping, codes: Callable[[str], Collection[str]] = lambda column: ()
) -> pd.DataFrame:
    """Each of the mapping's keys that the table has. ``codes`` gives a column's missing codes."""
    columns = {}
    for name, sources in mapping.items():
        if found := [_values(table, name, each, codes) for each in sources if each.is_in(table)]:
            columns[name] = reduce(pd.Series.combine_first, found)
    return pd.DataFrame(columns, table.cells.index)


def _values(
    table: Table, name: str, source: Source, codes: Callable[[str], Collection[str]]
) -> pd.Series:
    def cells_of(column: str) -> pd.Series:
        cells = table.text(column, [*source.missing, *codes(column)])
        if not source.values:
            return cells
        problem = f"expected {' or '.join([*source.values, *source.missing])}"
        return table.recode(column, cells, source.values, problem).astype("str")

    where = str(source)
    if name == "patient_id":
        return table.ids(where)
    if source.sum:
        least = 0 if name in SCORE_RANGES else -inf
        terms = {each: table.numbers(each, cells_of(each), least) for each in source.columns}
        total = sum(terms[each] for each in source.sum) - sum(terms[each] for each in source.less)
        cells = pd.Series(total).round(6).astype("str")
    elif source.parts:
        cells = reduce(lambda a, b: a + "-" + b, (fold_cells(cells_of(c)) for c in source.parts))
    else:
        cells = cells_of(source.column)
    if name == "date":
        return table.dates(where, cells, source.format)
    if name in LEVELS:
        return _levels(table, where, cells, LEVELS[name])
    if name not in KEYS and table.is_text(cells):
        words = fold_cells(cells)
        return words.map(YES_OR_NO) if words.dropna().isin(YES_OR_NO).all() else words
    low, high = RANGES.get(name, (-inf, inf))
    numbers = table.numbers(where, cells, low, high, plain=bool(source.sum))
    if name == "cdrsb" and (numbers >= 1).sum() >= ENOUGH_TO_TELL:
        is_global = numbers.dropna().isin(GLOBAL_CDR).all()
        problem = "every value is 0, 0.5, 1, 2 or 3, so this is global CDR and not the sum of boxes"
        table.refuse(where, (numbers >= 1) & is_global, problem)
    return numbers


def _levels(table: Table, column: str, cells: pd.Series, levels: dict) -> pd.Series:
    codes = {code: level for level, others in levels.items() for code in (level, *others)}
    choices = " or ".join(str(level).removesuffix(".0") for level in levels)
    problem = f"expected {choices}; other codes need `values` in a column mapping"
    return table.recode(column, cells, codes, problem)
