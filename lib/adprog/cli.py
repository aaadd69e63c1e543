"""The `adprog` command. Each command imports what it needs, so that `--help` is quick."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from adprog.cohort import read_visits, source_files
from adprog.cohort.files import adni_table
from adprog.errors import InputError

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
    out: Annotated[Path | None, typer.Option(help="The CSV to write; stdout by default.")] = None,
) -> None:
    """Read a cohort into a tidy CSV, and say what was found and dropped."""
    with _one_line_errors():
        inputs = [*source_files(path), *([columns] if columns else [])]
        if out and out.exists() and any(out.samefile(file) for file in inputs):
            raise InputError(f"{out}: --out would overwrite an input. Choose another name.")
        cohort = read_visits(path, columns)
        typer.echo("\n".join(cohort.notes), err=True)
        if out:
            out.parent.mkdir(parents=True, exist_ok=True)
        cohort.visits.to_csv(out or sys.stdout, index=False, lineterminator="\n")


@simulate.command("cohort")
def simulate_cohort(
    out: Annotated[Path, typer.Option(help="The folder to write to.")],
    patients: Annotated[int, typer.Option(min=1, max=100_000, help="Number of people.")] = 1727,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same files.")] = 0,
) -> None:
    """Write an ADNI-like cohort as ADNIMERGE, VITALS and MODHACH, with its truth beside them."""
    from adprog.cohort import adni_export, generator

    with _one_line_errors():
        # Checksums, because a real download may have been copied over an earlier simulation.
        receipt = out / "simulated.sha256"
        ours = receipt.read_text().splitlines() if receipt.exists() else []
        for file, checksum in _checksums(out).items():
            if checksum not in ours:
                raise InputError(f"{file}: not written by this command. Choose another --out.")
        out.mkdir(parents=True, exist_ok=True)
        adni_export.write_adni(generator.simulate(patients, seed), out, seed)
        receipt.write_text("".join(f"{line}\n" for line in _checksums(out).values()))
    typer.echo(f"Wrote a synthetic cohort of {patients:,} to {out}.", err=True)


def _checksums(folder: Path) -> dict[Path, str]:
    """A line as `sha256sum` prints it, for each file that a simulation would replace or rival."""
    files = [file for file in folder.glob("*") if adni_table(file) or file.name == "truth.csv"]
    return {
        file: f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}"
        for file in sorted(files)
    }


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # Typer ends quietly when a reader such as `head` has had enough
    except (InputError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from None
