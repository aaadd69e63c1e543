"""Checks the settings, and names what the other rules share."""

import csv
import json
import os
from pathlib import Path

import jsonschema
import yaml

from adprog.cohort import source_files
from adprog.ehr.omop.files import source_files as omop_files
from adprog.errors import InputError

ROOT = Path(workflow.basedir)
REPLICATION = ROOT / "replication"
DEVICE_CODE = [REPLICATION / "scripts/device.py"]
STORED = {}  # what each paper's notebooks read; filled in by its rules
SYNTHETIC = not {"cohort", "omop"} & config.keys()
COLUMNS = config.get("columns")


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
IS_REFERENCE_RUN = SYNTHETIC and config == read_yaml("config.yaml")


wildcard_constraints:
    outcome="[a-z0-9]+",
    protocol="published|corrected",
    cohort="published|corrected|null",
    stack="[a-z]+",
    fold=r"\d",


def library(*patterns):
    """Library files, as inputs: Snakemake does not see edits to imported code."""
    return sorted(file for each in patterns for file in (ROOT / "lib/adprog").glob(each))


def versions(files):
    """A newer download can carry an older date, which Snakemake would take for no change."""
    return [(file.stat().st_size, file.stat().st_mtime) for file in files]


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
