"""Boxes and arrows, for the papers' figures that show no data."""

from collections.abc import Iterable, Mapping

from matplotlib.figure import Figure

from adprog.report.style import panels

DATA, NETWORK, LATENT = "#F2F2F2", "#D6EAF7", "#FBE5C0"
Box = tuple[float, float, str, str]  # x from 0 to 10, y from 0 to 1, text and colour


def diagram(boxes: Mapping[str, Box], arrows: Iterable[tuple[str, str]], height: float) -> Figure:
    figure, ((axes,),) = panels(1, height=height)
    drawn = {}
    for name, (x, y, text, colour) in boxes.items():
        frame = {"boxstyle": "round,pad=0.55", "facecolor": colour, "edgecolor": "#555555"}
        drawn[name] = axes.text(x, y, text, ha="center", va="center", bbox=frame, fontsize=9)
    for start, end in arrows:
        ends = {"patchA": drawn[start].get_bbox_patch(), "patchB": drawn[end].get_bbox_patch()}
        style = {"arrowstyle": "-|>", "color": "#555555", "shrinkB": 4, **ends}
        axes.annotate("", boxes[end][:2], boxes[start][:2], arrowprops=style, zorder=5)
    axes.set(xlim=(0, 10), ylim=(0, 1))
    axes.axis("off")
    return figure
