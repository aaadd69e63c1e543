"""Runs a notebook with papermill, so that the same results give the same file."""

import tempfile
from pathlib import Path

import nbformat
import papermill
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager

from adprog.errors import InputError


def execute(
    source: Path, target: Path, parameters: dict[str, str], log: Path, cwd: Path | None = None
) -> None:
    """Writes ``target`` if every cell ran. ``log`` holds the notebook as far as it got."""
    # papermill only warns of these, and would then run on the notebook's own defaults.
    if unknown := parameters.keys() - papermill.inspect_notebook(str(source)).keys():
        raise InputError(f"{source}: no cell tagged 'parameters' sets {', '.join(sorted(unknown))}")

    with tempfile.TemporaryDirectory() as sockets:
        # Unix sockets cannot race for a port, and no kernel directory means this Python.
        kernel = AsyncKernelManager(
            kernel_name="python3",
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            transport="ipc",
            ip=f"{sockets}/kernel",
        )
        notebook = papermill.execute_notebook(
            source, log, parameters, cwd=cwd, km=kernel, progress_bar=False,
            request_save_on_cell_execute=False,
        )  # fmt: skip

    notebook.metadata = {
        "kernelspec": notebook.metadata.kernelspec,
        "language_info": {"name": "python"},
    }
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata = {"tags": tags} if (tags := cell.metadata.get("tags")) else {}
    nbformat.write(notebook, target)
