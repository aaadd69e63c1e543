"""The commands that read data or simulate it."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from adprog.cli.common import (
    Cohort,
    Columns,
    Folder,
    Out,
    Seed,
    one_line_errors,
    protect,
    say,
    write,
)
from adprog.cohort import read_visits, source_files
from adprog.cohort.files import LAYOUTS, table_in
from adprog.ehr.omop import files as omop
from adprog.errors import InputError

simulate = typer.Typer(help="Write synthetic data in the real formats.", no_args_is_help=True)


def visits(
    path: Cohort,
    columns: Columns = None,
    out: Out = None,
    spacing: Annotated[float, typer.Option(min=0.001, help="Years between GNOVA's visits.")] = 1,
) -> None:
    """Read a cohort into a tidy CSV. Say what was found and dropped, and what it can support."""
    from adprog.report.support import support

    with one_line_errors():
        protect([*source_files(path), columns], out)
        cohort = read_visits(path, columns)
        say(*cohort.notes, "", *support(cohort.visits, spacing))
        write(cohort.visits, out)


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

    with one_line_errors():
        protect(omop.source_files(path), out)
        with open_omop(path) as db:
            cohort = select_cohort(db, Design(False, controls_per_case, birth_window, seed))
        say(cohort.flow.to_string(index=False), *db.notes)
        if cohort.people.empty:
            raise InputError(f"{path}: too few cases. Nobody meets the case rule.")
        write(cohort.people[COLUMNS], out)


@simulate.command("cohort")
def simulate_cohort(
    out: Folder,
    patients: Annotated[int, typer.Option(min=1, max=100_000, help="Number of people.")] = 1727,
    seed: Seed = 0,
) -> None:
    """Write an ADNI-like cohort as ADNIMERGE, VITALS and MODHACH, with its truth beside them."""
    from adprog.cohort import adni_export, generator

    with one_line_errors(), _replacing_only_simulations(out, _is_merge_table):
        adni_export.write_adni(generator.simulate(patients, seed), out, seed)
    say(f"Wrote a synthetic cohort of {patients:,} to {out}.")


@simulate.command("ehr")
def simulate_ehr(
    out: Folder,
    patients: Annotated[int, typer.Option(min=1, max=1_000_000, help="Number of people.")] = 11_000,
    seed: Seed = 0,
    signal: Annotated[bool, typer.Option(help="Without it, cases are like anybody.")] = True,
) -> None:
    """Write health records as OMOP 5.4 tables, with the planted effects beside them."""
    from adprog.ehr.simulator import write_omop

    with one_line_errors(), _replacing_only_simulations(out, omop.is_table):
        write_omop(out, patients, seed, signal)
    say(f"Wrote synthetic records of {patients:,} people to {out}.")


def _is_merge_table(file: Path) -> bool:
    return table_in(file) in sum(LAYOUTS["adnimerge"], ())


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
