"""`adprog init`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from adprog.cli.common import one_line_errors, say
from adprog.errors import InputError

PACKAGE = Path(__file__).parents[1]
# A wheel holds the workbook. In a checkout it lies around the library.
SOURCE = PACKAGE / "workbook" if (PACKAGE / "workbook").is_dir() else PACKAGE.parents[1]
BUILT = shutil.ignore_patterns("rendered", "tables", "__pycache__", ".ipynb_checkpoints")


def init(folder: Annotated[Path, typer.Argument(help="Where to write it.")]) -> None:
    """Write a workbook that `snakemake` can build, for use without a checkout."""
    with one_line_errors():
        parts = ["Snakefile", "notebooks", "profiles", "replication"]
        if taken := [part for part in parts if (folder / part).exists()]:
            raise InputError(f"{folder / taken[0]}: it exists already. Choose another folder.")
        for part in parts[1:]:
            shutil.copytree(SOURCE / part, folder / part, ignore=BUILT)
        shutil.copy(SOURCE / "Snakefile", folder)
    say(f"Wrote the workbook to {folder}. There, try: snakemake --config run=quick scale=quick")
