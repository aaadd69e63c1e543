"""What a run calls its files and its data. The workflow imports this, so it stays light."""

from collections.abc import Mapping
from typing import Any


def anchor(exhibit: str) -> str:
    return exhibit.lower().replace(" ", "_")


def exhibit_file(paper: str, exhibit: str) -> str:
    """``("gnova", "Table C1")`` is ``tables/gnova/table_c1.csv``."""
    name = anchor(exhibit)
    is_table = "table" in name.split("_")
    return f"tables/{paper}/{name}.csv" if is_table else f"figures/{paper}/{name}.png"


def data_label(about: Mapping[str, Any]) -> str:
    return f"{about['source']}, {about['flow'][-1]['people']:,} people"
