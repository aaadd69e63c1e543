"""Finding a table's header, under any title and in any spelling."""

import csv
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

MAX_TITLE_ROWS = 50


class Header(NamedTuple):
    line: int  # from zero
    delimiter: str
    names: list[str]  # folded

    def count_of(self, wanted: Collection[str]) -> int:
        return len({fold_name(name) for name in wanted}.intersection(self.names))


def fold_name(name: str) -> str:
    """One spelling for `DX_bl`, `DX.bl` and ` dx bl`."""
    return re.sub(r"[\s._-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


def possible_headers(lines: Iterable[str]) -> Iterator[Header]:
    """Each of the first lines that is not blank, split at each delimiter."""
    for number, line in enumerate(islice(lines, MAX_TITLE_ROWS)):
        for delimiter in ",;\t|" if line.strip() else "":
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter))
            yield Header(number, delimiter, [fold_name(cell) for cell in cells])
