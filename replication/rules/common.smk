"""Checks the settings, and names what the other rules share."""

import csv
import fcntl
import json
import os
import secrets
import shlex
import sys
from pathlib import Path

import jsonschema
import yaml

from adprog.cohort import source_files
from adprog.ehr.omop.files import source_files as omop_files
from adprog.errors import InputError

ROOT = Path(workflow.basedir)
REPLICATION = ROOT / "replication"
IS_CHECKOUT = (ROOT / "lib/adprog").is_dir()
LOCKS = []
STORED = {}  # what each paper's notebooks read; filled in by its rules
SYNTHETIC = not {"cohort", "omop"} & config.keys()
COLUMNS = config.get("columns")

# Snakemake gives Python's path to the shell unquoted, so one with a space is put on PATH instead.
if shlex.quote(sys.executable) != sys.executable:
    folder, sys.executable = os.path.split(sys.executable)
    os.environ["PATH"] = os.pathsep.join([folder, os.environ["PATH"]])


def read_yaml(name):
    return yaml.safe_load((REPLICATION / name).read_text(encoding="utf-8"))


def user_files():
    """The cohort's files and its mapping."""
    if COLUMNS and "cohort" not in config:
        raise InputError("The setting columns maps a cohort's table, so set cohort too.")
    if COLUMNS and not Path(COLUMNS).is_file():
        raise InputError(f"{COLUMNS}: no such file (the setting columns).")
    files = source_files(str(config["cohort"])) if "cohort" in config else []
    return files + [Path(COLUMNS)] if COLUMNS else files


try:
    jsonschema.validate(config, read_yaml("config.schema.yaml"))
    USER_FILES = user_files()
    OMOP_FILES = omop_files(str(config["omop"])) if "omop" in config else []
except jsonschema.ValidationError as error:
    raise WorkflowError(f"Setting {'.'.join(error.path) or 'not known'}: {error.message}")
except InputError as error:
    raise WorkflowError(str(error))

SCALE = config["scales"][config["scale"]]
RUN = f"results/{config.get('run', 'synthetic' if SYNTHETIC else 'real')}"
# Only this run may refresh the tracked outputs, so that a user's data cannot reach a commit.
IS_REFERENCE_RUN = SYNTHETIC and IS_CHECKOUT and config == read_yaml("config.yaml")


wildcard_constraints:
    outcome="[a-z0-9]+",
    protocol="published|corrected",
    cohort="published|corrected|null",
    stack="[a-z]+",
    fold=r"\d",


onstart:
    # Snakemake's own lock outlasts a hard kill, so it is off. This one goes with the process.
    Path(RUN).mkdir(parents=True, exist_ok=True)
    LOCKS.append(open(f"{RUN}/.lock", "w"))
    try:
        fcntl.flock(LOCKS[-1], fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise WorkflowError(f"Another build of {RUN} is under way.") from None
    except OSError:
        logger.warning("This file system has no locks, so run one build at a time.")
    # So that git ignores people's rows wherever the workbook is.
    Path("results/.gitignore").write_text("*\n")
    Path(".snakemake/.gitignore").write_text("*\n")
    # Jobs that are left from an earlier build see this change, and end.
    os.environ["ADPROG_BUILD"] = secrets.token_hex(4)
    Path(f"{RUN}/.build").write_text(os.environ["ADPROG_BUILD"])


def needs(gigabytes, minutes):
    """A job's memory and time at the default scale, with room to spare. Each retry gets more."""
    longer = 100 if config["scale"] == "paper" else 1 if SYNTHETIC else 20
    larger = 1 if longer == 1 else 4
    return {
        "mem_mb": lambda _, attempt: 1000 * gigabytes * larger * attempt,
        "runtime": lambda _, attempt: min(minutes * longer, 1440) * attempt,
    }


def versions(files):
    """A user's files are params, and not inputs.

    Snakemake would miss a newer download with an older date, and take braces in a name for a pattern.
    """
    return lambda _: [(str(file), file.stat().st_size, file.stat().st_mtime) for file in files]


def for_each_outcome(checkpoint, *patterns, **values):
    """Which outcomes there are is known once ``checkpoint`` has seen the cohort."""

    def expanded(_):
        about = json.loads(Path(getattr(checkpoints, checkpoint).get().output.about).read_text())
        return [*dict.fromkeys(expand(patterns, outcome=about["outcomes"], **values))]

    return expanded


def listed(name, **wanted):
    """The rows of exhibits.csv or claims.csv that have the ``wanted`` values."""
    with (REPLICATION / name).open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]
