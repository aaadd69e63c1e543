"""Which files a job's code is in. Snakemake does not see edits to imported code by itself."""

import ast
from functools import cache

import adprog

LIBRARY = ROOT / "lib" if IS_CHECKOUT else Path(adprog.__file__).parents[1]
# What a module reads or imports in a way that no import statement shows.
ALSO_USES = {
    "cohort/generator.py": "generator.yaml",
    "cohort/mapping.py": "formats/*.yaml",
    "ehr/omop/database.py": "types.sql views.yaml",
    "ehr/omop/definitions.py": "definitions.yaml",
    "ehr/simulator/catalogue.py": "parameters.yaml",
    "forecast/models/__init__.py": "*.py",
}


def code(start):
    """The script or notebook ``start``, and all of the project's files that it imports."""
    found, waiting = set(), [REPLICATION / "scripts" / start]
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += used_by(file)
    return sorted(found)


@cache
def used_by(file):
    if file.suffix not in (".py", ".ipynb"):
        return []
    text = file.read_text(encoding="utf-8")
    if file.suffix == ".ipynb":
        cells = json.loads(text)["cells"]
        text = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    paths = [
        (LIBRARY if name.startswith("adprog") else REPLICATION / "scripts") / name.replace(".", "/")
        for name in imports(ast.parse(text))
    ]
    modules = [each for path in paths for each in (path.with_suffix(".py"), path / "__init__.py")]
    others = [file.parent.glob(each) for name in filter(file.match, ALSO_USES) for each in ALSO_USES[name].split()]
    return [each for files in (modules, *others) for each in files if each.is_file()]


def imports(node):
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for statement in getattr(node, "body", []) + getattr(node, "orelse", []):
            yield from imports(statement)
