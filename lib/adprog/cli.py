"""The `adprog` command. Each command imports what it needs, so that `--help` is quick."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adprog.cohort import read_visits, source_files
from adprog.cohort.files import adni_table
from adprog.ehr.omop import files as omop
from adprog.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

Out = Annotated[Path | None, typer.Option(help="The CSV to write; stdout by default.")]
Folder = Annotated[Path, typer.Option(help="The folder to write to.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]

app = typer.Typer(
    help="Tools of a replication workbook for models of Alzheimer's disease progression.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # its tracebacks can print variables, and so people's rows
)
simulate = typer.Typer(help="Write synthetic data in the real formats.", no_args_is_help=True)
app.add_typer(simulate, name="simulate")


@app.command()
def visits(
    path: Annotated[Path, typer.Argument(help="An ADNI folder, ADNIMERGE, or a table of visits.")],
    columns: Annotated[Path | None, typer.Option(help="A YAML mapping of its columns.")] = None,
    out: Out = None,
) -> None:
    """Read a cohort into a tidy CSV, and say what was found and dropped."""
    with _one_line_errors():
        _protect([*source_files(path), *([columns] if columns else [])], out)
        cohort = read_visits(path, columns)
        typer.echo("\n".join(cohort.notes), err=True)
        _write(cohort.visits, out)


@app.command()
def ehr_cohort(
    path: Annotated[
        Path, typer.Argument(help="A folder or zip of OMOP tables, or a .duckdb file.")
    ],
    out: Out = None,
    controls_per_case: Annotated[int, typer.Option(min=1, help="The most for one case.")] = 10,
    birth_window: Annotated[int, typer.Option(min=0, help="Most days between birth dates.")] = 30,
    seed: Seed = 0,
) -> None:
    """Find dementia cases and match controls by the published rule, and show the flow of people."""
    from adprog.ehr.omop.cohort import COLUMNS, Design, select_cohort
    from adprog.ehr.omop.database import open_omop

    with _one_line_errors():
        _protect(omop.source_files(path), out)
        with open_omop(path) as db:
            cohort = select_cohort(db, Design(False, controls_per_case, birth_window, seed))
        typer.echo("\n".join([cohort.flow.to_string(index=False), *db.notes]), err=True)
        if cohort.people.empty:
            raise InputError(f"{path}: too few cases. Nobody meets the case rule.")
        _write(cohort.people[COLUMNS], out)


@simulate.command("cohort")
def simulate_cohort(
    out: Folder,
    patients: Annotated[int, typer.Option(min=1, max=100_000, help="Number of people.")] = 1727,
    seed: Seed = 0,
) -> None:
    """Write an ADNI-like cohort as ADNIMERGE, VITALS and MODHACH, with its truth beside them."""
    from adprog.cohort import adni_export, generator

    with _one_line_errors(), _replacing_only_simulations(out, adni_table):
        adni_export.write_adni(generator.simulate(patients, seed), out, seed)
    typer.echo(f"Wrote a synthetic cohort of {patients:,} to {out}.", err=True)


@simulate.command("ehr")
def simulate_ehr(
    out: Folder,
    patients: Annotated[int, typer.Option(min=1, max=1_000_000, help="Number of people.")] = 11_000,
    seed: Seed = 0,
    signal: Annotated[bool, typer.Option(help="Without it, cases are like anybody.")] = True,
) -> None:
    """Write health records as OMOP 5.4 tables, with the planted effects beside them."""
    from adprog.ehr.simulator import write_omop

    with _one_line_errors(), _replacing_only_simulations(out, omop.is_table):
        write_omop(out, patients, seed, signal)
    typer.echo(f"Wrote synthetic records of {patients:,} people to {out}.", err=True)


def _protect(inputs: list[Path], out: Path | None) -> None:
    if out and out.exists() and any(out.samefile(file) for file in inputs):
        raise InputError(f"{out}: --out would overwrite an input. Choose another name.")


def _write(table: "DataFrame", out: Path | None) -> None:
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
    table.to_csv(out or sys.stdout, index=False, lineterminator="\n")


@contextmanager
def _replacing_only_simulations(folder: Path, is_table: Callable[[Path], object]) -> Iterator[None]:
    """By checksums, because a real download may have been copied over an earlier simulation."""

    def checksums() -> Iterator[tuple[Path, str]]:
        for file in sorted(folder.glob("*")):
            if is_table(file) or file.name == "truth.csv":
                with file.open("rb") as data:
                    yield file, f"{hashlib.file_digest(data, 'sha256').hexdigest()}  {file.name}"

    receipt = folder / "simulated.sha256"
    ours = receipt.read_text().splitlines() if receipt.exists() else []
    for file, checksum in checksums():
        if checksum not in ours:
            raise InputError(f"{file}: not written by this command. Choose another --out.")
    folder.mkdir(parents=True, exist_ok=True)
    yield
    receipt.write_text("".join(f"{line}\n" for _, line in checksums()))


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # Typer ends quietly when a reader such as `head` has had enough
    except (InputError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from None
