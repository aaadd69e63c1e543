"""`make references`: executes every notebook on the frozen results, for nbval to compare with.

With --retrain it first replaces the frozen results by those of a small new run.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd

from execution import execute

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
FROZEN = HERE / "frozen"
# As seen from a reference's own folder, where nbval runs it.
PARAMETERS = {
    "data": "../frozen",
    "out": "../../../results/nbval",
    "replication": "../../../replication",
}


def retrain():
    built = Path("results/frozen/data/gnova")
    snakemake = [Path(sys.executable).with_name("snakemake"), built / "predictions.parquet"]
    subprocess.run([*snakemake, "--configfile", HERE / "frozen.yaml"], cwd=ROOT, check=True)
    shutil.copytree(ROOT / built, FROZEN, dirs_exist_ok=True)
    # Rounded and sorted, the predictions take a fraction of the space.
    rows = pd.read_parquet(FROZEN / "predictions.parquet").round(2)
    rows = rows.sort_values(
        ["outcome", "variant", "statics", "repeat", "person", "visit"], kind="stable"
    )
    rows.to_parquet(
        FROZEN / "predictions.parquet",
        index=False,
        compression="zstd",
        compression_level=19,
        row_group_size=40_000,
    )


def write_reference(source):
    target = HERE / source.parent.name / source.name
    target.parent.mkdir(exist_ok=True)
    execute(source, target, PARAMETERS, log=target, cwd=target.parent)
    notebook = nbformat.read(target, as_version=4)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("image/png", None)  # nbval does not compare pixels
    nbformat.write(notebook, target)


if "--retrain" in sys.argv:
    retrain()
for source in sorted(ROOT.glob("notebooks/*/*.ipynb")):
    write_reference(source)
