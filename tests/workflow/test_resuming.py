"""A build that is stopped in mid-training, and then given the same command."""

import os
import signal
import subprocess
import time

import pytest
from builds import TINY, checkout, snakemake, start

FITS = "results/synthetic/fits/gnova/cdrsb"
STACKS = [f"{FITS}/{stack}.safetensors" for stack in ("packed", "added", "mean")]
COMMAND = [*STACKS, "--cores", "1", *TINY]


def project(folder):
    tiny = checkout(folder) / "tiny.yaml"
    tiny.write_text(tiny.read_text().replace("epochs: 1,", "epochs: 15, patience: 15,"))
    return folder


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = project(tmp_path_factory.mktemp("unbroken"))
    assert snakemake(folder, *COMMAND)[0] == 0
    return [(folder / stack).read_bytes() for stack in STACKS]


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("send", "sign"),
    [
        pytest.param(os.killpg, signal.SIGINT, id="ctrl-c"),
        pytest.param(os.killpg, signal.SIGKILL, id="kill all", marks=pytest.mark.slow),
        pytest.param(os.kill, signal.SIGKILL, id="kill and leave an orphan"),
    ],
)
def test_the_same_command_finishes_the_build(tmp_path, unbroken, send, sign):
    folder = project(tmp_path)
    build = start(folder, *COMMAND, stdout=subprocess.DEVNULL, start_new_session=True)
    logs = folder / "results/synthetic/logs/gnova"
    wait_until(lambda: sum("Epoch 2" in log.read_text() for log in logs.glob("fit_*.log")) == 2)
    send(build.pid, sign)
    assert build.wait() != 0

    (finished,) = [stack for stack in STACKS if (folder / stack).exists()]
    written = (folder / finished).stat().st_mtime_ns
    training = [log.stem.split("_")[-1] for log in logs.glob("fit_*.log")]
    for stack in (stack for stack in STACKS if stack != finished):
        (folder / f"{stack}.0123abcd.part").write_text("half")
        if any(name in stack for name in training) and sign == signal.SIGKILL:
            (folder / stack).write_text("half")

    code, output = snakemake(folder, *COMMAND)
    assert code == 0, output
    assert (folder / finished).stat().st_mtime_ns == written
    assert [(folder / stack).read_bytes() for stack in STACKS] == unbroken
    assert not [*folder.rglob("*.part")]


def test_two_builds_of_one_run_cannot_overlap(tmp_path):
    first = start(project(tmp_path), *COMMAND, stdout=subprocess.DEVNULL, start_new_session=True)
    wait_until((tmp_path / "results/synthetic/.build").exists)
    os.killpg(first.pid, signal.SIGSTOP)
    code, output = snakemake(tmp_path, *COMMAND)
    os.killpg(first.pid, signal.SIGKILL)
    first.wait()
    assert code != 0
    assert "Another build of results/synthetic is under way" in output
