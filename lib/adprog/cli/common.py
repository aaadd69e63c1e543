"""The options, output and errors that commands share."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adprog.errors import ConvergenceError, InputError

if TYPE_CHECKING:
    from pandas import DataFrame

Cohort = Annotated[Path, typer.Argument(help="A cohort's folder, or a table of visits.")]
Columns = Annotated[Path | None, typer.Option(help="A YAML mapping of the table's columns.")]
Out = Annotated[Path | None, typer.Option(help="The CSV to write; stdout by default.")]
Folder = Annotated[Path, typer.Option(help="The folder to write to.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="One seed gives one result.")]


def say(*lines: str) -> None:
    typer.echo("\n".join(lines), err=True)


def protect(inputs: Iterable[Path | None], *outputs: Path | None) -> None:
    existing = [file for file in inputs if file and file.exists()]
    for out in outputs:
        if out and out.exists() and any(map(out.samefile, existing)):
            raise InputError(f"{out}: writing it would overwrite an input. Choose another name.")


def write(table: "DataFrame", out: Path | None) -> None:
    from adprog.spreadsheet_text import escaped

    table = table.assign(**{name: escaped(table[name]) for name in table.select_dtypes("str")})
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
    table.to_csv(out or sys.stdout, index=False, lineterminator="\n")


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # Typer ends quietly when a reader such as `head` has had enough
    except (InputError, ConvergenceError, OSError) as error:
        say(f"Error: {error}")
        raise typer.Exit(1) from None
