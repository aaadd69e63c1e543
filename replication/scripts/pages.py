"""From an executed notebook to a page of the site."""

import re
from html import escape

import nbformat

TOP_OF_TABLE = re.compile(r'<div class="exhibit" id="(\w+)">.*?(<div(?:.*?</tr>){1,9})')


def as_page(file: str) -> nbformat.NotebookNode:
    """With its code folded, and its figures and CSV links leading to the site's own copies."""
    notebook = nbformat.read(file, as_version=4)
    for cell in notebook.cells:
        is_plumbing = any("parameters" in tag for tag in cell.metadata.get("tags", []))
        cell.metadata.tags = ["remove-cell" if is_plumbing else "hide-input"]
        for output in (each for each in cell.get("outputs", []) if "data" in each):
            if picture := output.metadata.pop("image/png", None):
                del output.data["image/png"]
                output.data["text/html"] = _figure(**picture)
            elif html := output.data.get("text/html"):
                output.data["text/html"] = html.replace('href="../../tables/', 'href="../tables/')
    return notebook


def thumbnails(file: str) -> dict[str, dict[str, str]]:
    """By anchor, each figure's file and caption, and the first rows of each table as shown."""
    found = {}
    for cell in nbformat.read(file, as_version=4).cells:
        for output in (each for each in cell.get("outputs", []) if "data" in each):
            if picture := output.metadata.get("image/png"):
                found[picture["anchor"]] = picture
            elif table := TOP_OF_TABLE.match(output.data.get("text/html", "")):
                found[table[1]] = {"preview": f"{table[2]}</tbody></table></div>"}
    return found


def _figure(file: str, anchor: str, alt: str) -> str:
    image = f'<img src="../{file}" alt="{escape(alt)}">'
    return f'<figure class="exhibit" id="{anchor}"><a href="../{file}">{image}</a></figure>'
