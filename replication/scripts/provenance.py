"""How a run was made, from what its jobs recorded."""

import json
import platform
import re
from collections.abc import Iterable
from graphlib import TopologicalSorter
from importlib import metadata
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from adprog.report.diagrams import DATA, LATENT, NETWORK, Box, diagram

LANES = ("gnova", "beyond", "gelir", "grud_retain")


def versions() -> pd.DataFrame:
    needed = (each for each in metadata.requires("adprog") or [] if "extra" not in each)
    names = ["adprog", *(re.split(r"[^\w-]", each)[0] for each in needed)]
    found = {"system": f"{platform.system()} {platform.machine()}"}
    found |= {"Python": platform.python_version()} | {n: metadata.version(n) for n in names}
    return pd.DataFrame(found.items(), columns=["what", "version"])


def jobs_behind(files: Iterable[str], run: Path) -> pd.DataFrame:
    """The jobs that ``files`` come from, however far back, with the rules that each ``reads``."""
    records = sorted(run.glob("logs/**/*.usage"), key=lambda file: file.stat().st_mtime)
    jobs = [json.loads(file.read_text()) for file in records]
    for job in jobs:
        job["step"] = re.sub("_notebook_.*", "_notebooks", job["rule"])
    maker = {file: number for number, job in enumerate(jobs) for file in job["output"]}
    found, waiting = set(), [maker[file] for file in files if file in maker]
    while waiting:
        if (number := waiting.pop()) not in found:
            found.add(number)
            earlier = {maker[file] for file in jobs[number]["input"] if file in maker}
            jobs[number]["reads"] = {jobs[each]["step"] for each in earlier}
            waiting += earlier
    return pd.DataFrame([jobs[number] for number in found])


def usage(jobs: pd.DataFrame) -> pd.DataFrame:
    rules = jobs.groupby("rule")
    table = {"jobs": rules.size(), "minutes": rules["seconds"].sum() / 60}
    table["peak GB"] = rules["peak_mb"].max() / 1000
    return pd.DataFrame(table).reset_index()


def graph(jobs: pd.DataFrame) -> Figure:
    """A column for each paper, with each rule below all that it reads."""
    reads = jobs.groupby("step")["reads"].agg(lambda each: set().union(*each)).to_dict()
    above: dict[str, set[str]] = {}
    for step in TopologicalSorter(reads).static_order():
        above[step] = reads[step].union(*(above[each] for each in reads[step]))
    # An arrow that a longer path implies would only clutter the picture.
    arrows = [
        (a, b) for b in reads for a in sorted(reads[b]) if not any(a in above[c] for c in reads[b])
    ]
    depth: dict[str, int] = {}
    for step in above:
        depth[step] = 1 + max((depth[each] for each in reads[step]), default=-1)

    def lane(step: str) -> str:
        shared = "grud_retain" if step == "simulate_ehr" else "beyond"
        return next((name for name in LANES if step.startswith(name)), shared)

    places = pd.DataFrame({"lane": map(lane, sorted(depth))}, sorted(depth)).assign(depth=depth)
    rows = places.groupby(["lane", "depth"])
    widths = rows.size().groupby("lane").max().reindex(LANES).dropna()
    x = places["lane"].map(widths.cumsum() - widths / 2)
    x += rows.cumcount() - (rows["lane"].transform("size") - 1) / 2
    y = 1 - (places["depth"] + 0.5) / (places["depth"].max() + 1)
    boxes: dict[str, Box] = {}
    for step in places.index:
        colour = LATENT if step.endswith("notebooks") else NETWORK if depth[step] > 1 else DATA
        words = step.removeprefix(f"{lane(step)}_").replace("_", "\n")
        boxes[step] = 10 * x[step] / widths.sum(), y[step], words, colour
    figure = diagram(boxes, arrows, 0.85 * (places["depth"].max() + 1))
    (axes,) = figure.axes
    for (start, end), arrow in zip(arrows, axes.texts[len(boxes) :], strict=True):
        if depth[end] - depth[start] > 1:  # It bends round the boxes in between.
            arrow.arrow_patch.set_connectionstyle("arc3", rad=0.3)  # type: ignore[attr-defined]
    for name, centre in (widths.cumsum() - widths / 2).items():
        axes.text(10 * centre / widths.sum(), -0.02, name, ha="center", weight="bold")
    return figure
