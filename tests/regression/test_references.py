"""That the nbval references are today's notebooks, and that they can fail."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


def cells(path):
    return nbformat.read(path, as_version=4).cells


@pytest.mark.parametrize("source", sorted(ROOT.glob("notebooks/*/*.ipynb")), ids=lambda p: p.stem)
def test_each_notebook_has_an_executed_reference(source):
    def code(path):
        injected = ["injected-parameters"]
        return [
            c for c in cells(path) if c.cell_type == "code" and c.metadata.get("tags") != injected
        ]

    reference = code(HERE / source.parent.name / source.name)
    assert [c.source for c in reference] == [c.source for c in code(source)], "run make references"
    assert all(cell.execution_count for cell in reference), "nbval skips cells that never ran"
    assert not [out for cell in reference for out in cell.outputs if out.get("name") == "stderr"]
    assert not any(cell.outputs for cell in code(source)), "sources are kept without outputs"


def test_a_changed_number_fails_nbval(tmp_path):
    copy = shutil.copytree(HERE, tmp_path / "tests/regression")
    shutil.copytree(ROOT / "replication/published", tmp_path / "replication/published")
    shutil.copy(ROOT / "replication/claims.csv", tmp_path / "replication")
    rows = pd.read_parquet(copy / "frozen/gnova/predictions.parquet")
    one = rows.query("variant == 'corrected' and inputs == '0;1' and visit == 2").index[0]
    rows.loc[one, "mean"] += 10
    rows.to_parquet(copy / "frozen/gnova/predictions.parquet")

    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-x"]
    result = subprocess.run(
        [*command, "gnova/9_earlier_work.ipynb"], cwd=copy, capture_output=True, text=True
    )
    assert result.returncode == 1
    assert "Cell outputs differ" in result.stdout
    assert "mismatch 'text/html'" in result.stdout
