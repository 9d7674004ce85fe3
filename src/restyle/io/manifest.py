"""Read and write `restyle.json`, which gives a stored folder's kind and format version."""

from pathlib import Path
from typing import Any

from restyle.errors import UserError
from restyle.io.files import read_json, surviving, write_json

NAME = "restyle.json"
FORMATS = {
    "classifier": 3,
    "generator": 1,
    "editor": 2,
    "rewriter": 3,
    "vectors": 1,
    "dictionary": 2,
    "pages": 1,
}


def write_manifest(folder: Path, kind: str, **fields: object) -> None:
    write_json(folder / NAME, {"kind": kind, "format": FORMATS[kind], **fields})


def amend_manifest(folder: Path, **fields: object) -> None:
    write_json(folder / NAME, read_json(folder / NAME) | fields)


def open_model(path: str | Path, kind: str) -> tuple[Path, dict[str, Any]]:
    """Return the model folder and its manifest, given that folder or its result folder."""
    given = surviving(Path(path))
    folder = given if (given / NAME).exists() else surviving(given / "model")
    if not (folder / NAME).exists():
        raise UserError(
            f"{path} holds no trained model. Name a result folder or its model/ folder, "
            "and train it first if need be."
        )
    manifest = read_json(folder / NAME)
    if manifest["kind"] != kind:
        raise UserError(f"{path} holds a {manifest['kind']} model, but this needs a {kind} model.")
    if manifest["format"] > FORMATS[kind]:
        raise UserError(f"{path} was made by a newer restyle. Upgrade restyle to open it.")
    return folder, manifest
