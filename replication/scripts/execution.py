"""Runs a notebook with papermill, so that the same results give the same file."""

import tempfile
from pathlib import Path

import nbformat
import papermill
from traitlets.config import Config

from adprog.errors import InputError


def execute(
    source: Path, target: Path, parameters: dict[str, str], log: Path, cwd: Path | None = None
) -> None:
    """Writes ``target`` if every cell ran. ``log`` holds the notebook as far as it got."""
    # papermill only warns of these, and would then run on the notebook's own defaults.
    if unknown := parameters.keys() - papermill.inspect_notebook(str(source)).keys():
        raise InputError(f"{source}: no cell tagged 'parameters' sets {', '.join(sorted(unknown))}")

    with tempfile.TemporaryDirectory() as sockets:
        # Unlike ports, Unix sockets cannot be taken by a notebook that starts at the same time.
        config = Config(KernelManager={"transport": "ipc", "ip": f"{sockets}/kernel"})
        notebook = papermill.execute_notebook(
            source, log, parameters, cwd=cwd, config=config, progress_bar=False,
            request_save_on_cell_execute=False,
            # The kernel is interrupted as it is shut down, and would log that as an error.
            extra_arguments=["--log-level=CRITICAL"],
        )  # fmt: skip

    notebook.metadata = {
        "kernelspec": notebook.metadata.kernelspec,
        "language_info": {"name": "python"},
    }
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata = {"tags": tags} if (tags := cell.metadata.get("tags")) else {}
    nbformat.write(notebook, target)
