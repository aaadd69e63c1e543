"""A saved model: model.json, arrays as safetensors, and trees as text. Loading runs no code."""

import hashlib
from pathlib import Path

import numpy as np
import safetensors.numpy
from pydantic import BaseModel, ValidationError

from adprog.errors import InputError
from adprog.forecast.models import Setup, State

FORMAT = 1
MANIFEST, ARRAYS = "model.json", "arrays.safetensors"


class Header(BaseModel):
    adprog_model_format: int


class Manifest(Header, ser_json_inf_nan="strings"):
    setup: Setup
    sha256: dict[str, str]  # of each other file, so that one cut short or swapped is noticed


def replaced_by_saving(folder: Path) -> list[Path]:
    """The files of the model in ``folder``. Refuses a folder that holds something else instead."""
    if not folder.exists() or not any(folder.iterdir()):
        return []
    try:
        return [folder / Path(name).name for name in _manifest(folder).sha256]
    except InputError:
        raise InputError(f"{folder}: it holds other files. Choose a new folder.") from None


def write(folder: Path, setup: Setup, state: State) -> None:
    old = replaced_by_saving(folder)
    texts = {name: value for name, value in state.items() if isinstance(value, str)}
    arrays = {name: np.array(state[name], order="C") for name in state.keys() - texts}
    files = {f"{name}.txt": text.encode() for name, text in texts.items()}
    files[ARRAYS] = safetensors.numpy.save(arrays)
    checksums = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    manifest = Manifest(adprog_model_format=FORMAT, setup=setup, sha256=checksums)
    files[MANIFEST] = manifest.model_dump_json(indent=1).encode()
    folder.mkdir(parents=True, exist_ok=True)
    # All is on disk before any of the old model goes, so a full disk cannot cost it.
    for name, data in files.items():
        (folder / f"{name}.part").write_bytes(data)
    for name in files:
        (folder / f"{name}.part").replace(folder / name)
    for file in (file for file in old if file.name not in files):
        file.unlink(missing_ok=True)


def read(folder: Path) -> tuple[Setup, State]:
    manifest = _manifest(folder)
    state: State = {}
    for name, checksum in manifest.sha256.items():
        file = folder / Path(name).name
        data = file.read_bytes() if file.is_file() else b""
        if hashlib.sha256(data).hexdigest() != checksum:
            raise InputError(f"{file}: missing, or changed since the model was saved.")
        state |= safetensors.numpy.load(data) if name == ARRAYS else {file.stem: data.decode()}
    return manifest.setup, state


def _manifest(folder: Path) -> Manifest:
    file = folder / MANIFEST
    if not file.is_file():
        raise InputError(f"{folder}: no {MANIFEST} here, so it is not a saved model.")
    try:
        found = Header.model_validate_json(file.read_bytes()).adprog_model_format
        if found != FORMAT:
            raise InputError(f"{file}: its format is {found}, and this adprog reads {FORMAT}.")
        return Manifest.model_validate_json(file.read_bytes())
    except ValidationError:
        raise InputError(f"{file}: damaged, or not written by adprog.") from None
