"""What every rule's script does around its own work."""

import gc
import json
import logging
import os
import resource
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from adprog.errors import ConvergenceError, InputError

snakemake: Any = sys.modules["__main__"].snakemake  # Snakemake puts it into the running script.
LOG = Path(snakemake.log[0])
RUN = Path(*LOG.parts[:2])
BUILD = os.environ["ADPROG_BUILD"]  # see common.smk


@contextmanager
def job() -> Iterator[dict[str, Path]]:
    """Logs to the rule's log, and yields a temporary path for each named output.

    A job can outlive a killed workflow. So an output takes its real name only once it is whole,
    and a job ends as soon as a newer build starts.
    """
    gc.freeze()  # Or the collector spends half a second on what the imports made.
    sys.stderr = LOG.open("w", buffering=1, encoding="utf-8")
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", force=True)
    threading.Thread(target=_watch, daemon=True).start()
    outputs = {name: Path(path) for name, path in snakemake.output.items()}
    for old in (
        old for path in outputs.values() for old in path.parent.glob(f"{path.name}.*.part")
    ):
        shutil.rmtree(old, ignore_errors=True) if old.is_dir() else old.unlink(missing_ok=True)
    drafts = {name: Path(f"{path}.{BUILD}.part") for name, path in outputs.items()}
    try:
        yield drafts
    except (InputError, ConvergenceError) as error:
        sys.exit(f"Error: {error}")
    _end_if_orphaned()
    for name, draft in drafts.items():
        draft.replace(outputs[name])
    LOG.with_suffix(".usage").write_text(json.dumps(_usage()))


def _watch() -> None:
    while True:
        time.sleep(0.5)
        _end_if_orphaned()


def _end_if_orphaned() -> None:
    if (RUN / ".build").read_text() != BUILD:
        os._exit(1)


def _usage() -> dict[str, object]:
    """For the provenance page. The peak is this process's, or else its notebook's."""
    peaks = (resource.getrusage(each) for each in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return {
        "rule": snakemake.rule,
        "input": [file for file in snakemake.input if Path(file).is_relative_to(RUN)],
        "output": [*snakemake.output],
        "seconds": time.time() - psutil.Process().create_time(),
        "peak_mb": max(each.ru_maxrss for each in peaks) / per_megabyte,
    }
