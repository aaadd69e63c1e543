import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from adprog.cli import app
from adprog.cohort.mapping import load_mapping

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text(encoding="utf-8"))


def commands(page):
    lines = "".join(blocks(page, "sh")).replace(".venv/bin/", "").splitlines()
    words = (shlex.split(line, comments=True) for line in lines)
    return [each for each in words if each[:1] in (["adprog"], ["snakemake"], ["make"])]


def having(examples):
    return pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)


@having(lambda page: blocks(page, "python"))
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    assert len(names["visits"]) > 0


@having(commands)
def test_commands_run(page, tmp_path, monkeypatch):
    """Builds are only planned here, and a cluster's is planned for this machine."""
    monkeypatch.chdir(tmp_path)
    CliRunner().invoke(app, ["init", "."])
    for program, *arguments in commands(page):
        if program == "adprog":
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
            assert result.exit_code == 0, result.stderr
        elif program == "make":
            subprocess.run(["make", "--dry-run", *arguments], cwd=ROOT, check=True)
        else:
            local = [each.replace("profiles/slurm", "profiles/default") for each in arguments]
            subprocess.run([Path(sys.executable).with_name(program), "-n", *local], check=True)


def test_the_mapping_example_loads(tmp_path):
    (tmp_path / "map.yaml").write_text(blocks(ROOT / "docs/your-data.md", "yaml")[0])
    assert len(load_mapping(tmp_path / "map.yaml")["cdrsb"]) == 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, place in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if place:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert place in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
