"""What every rule's script does around its own work."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from adprog.errors import InputError

snakemake: Any = sys.modules["__main__"].snakemake  # Snakemake puts it into the running script.


@contextmanager
def job() -> Iterator[dict[str, Path]]:
    """Logs to the rule's log, and yields a temporary path for each named output.

    A job can outlive a killed workflow, so an output takes its real name only once it is whole.
    """
    sys.stderr = Path(snakemake.log[0]).open("w", buffering=1, encoding="utf-8")  # noqa: SIM115
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", force=True)
    drafts = {name: Path(f"{path}.part") for name, path in snakemake.output.items()}
    try:
        yield drafts
    except InputError as error:
        sys.exit(f"Error: {error}")
    for name, draft in drafts.items():
        draft.replace(snakemake.output[name])
