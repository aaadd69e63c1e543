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
PARAMETERS = {"out": "../../../results/nbval", "replication": "../../../replication"}
BUILT = Path("results/frozen/data")
TARGETS = ["gnova/predictions.parquet", "gelir/predictions.parquet", "gelir/dropout.parquet"]
TARGETS += ["beyond/forecasts.parquet", "beyond/about.json"]
TARGETS += ["grud_retain/about.json", "grud_retain/null/lead.parquet"]
TARGETS += [
    f"grud_retain/{protocol}/{name}.parquet"
    for protocol in ("published", "corrected")
    for name in ("lead", "importance")
]


def retrain():
    snakemake = [Path(sys.executable).with_name("snakemake"), *(BUILT / each for each in TARGETS)]
    subprocess.run([*snakemake, "--configfile", HERE / "frozen.yaml"], cwd=ROOT, check=True)
    shutil.rmtree(FROZEN, ignore_errors=True)
    for paper in ("gnova", "gelir", "grud_retain", "beyond"):
        unread = shutil.ignore_patterns("records.parquet", ".*")
        shutil.copytree(ROOT / BUILT / paper, FROZEN / paper, ignore=unread)
    shrink("gnova", ["outcome", "variant", "statics", "repeat", "person", "visit"])
    shrink("gelir", ["outcome", "protocol", "visit"])
    shrink("beyond", ["outcome", "setting", "task", "person", "visit", "model"], "forecasts")


def shrink(paper, order, name="predictions"):
    """Rounded and sorted, the predictions take a fraction of the space."""
    file = FROZEN / paper / f"{name}.parquet"
    rows = pd.read_parquet(file).round(2).sort_values(order, kind="stable")
    rows.to_parquet(
        file, index=False, compression="zstd", compression_level=19, row_group_size=40_000
    )


def write_reference(source):
    target = HERE / source.parent.name / source.name
    target.parent.mkdir(exist_ok=True)
    parameters = {"data": f"../frozen/{source.parent.name}", **PARAMETERS}
    execute(source, target, parameters, log=target, cwd=target.parent)
    notebook = nbformat.read(target, as_version=4)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("image/png", None)  # nbval does not compare pixels
    nbformat.write(notebook, target)


if "--retrain" in sys.argv:
    retrain()
for source in sorted(ROOT.glob("notebooks/*/*.ipynb")):
    write_reference(source)
