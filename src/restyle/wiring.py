"""What the rules need to name their inputs and to notice changes. It must import quickly."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from restyle.config.base import File
from restyle.errors import UserError
from restyle.locations import PACKAGE, WORKFLOW, folder_files, local_path, short_hash

IMPORT = re.compile(r"^\s*from restyle\.([\w.]+) import", re.MULTILINE)
TEMPLATE = re.compile(r'{% (?:extends|from|include) "(.+?)"')
SMALL_FILE = 2**20  # Bytes.


@cache
def code_hash(script: str, *templates: str) -> str:
    """A hash of a stage's script and of every module of ours that it imports, however indirectly.

    Snakemake sees only a script's modification time, which misses an edited module and takes a
    reinstall for a change.
    """
    texts: dict[Path, str] = {}
    waiting = [
        WORKFLOW / "scripts" / f"{script}.py",
        *(PACKAGE / "templates" / t for t in templates),
    ]
    while waiting:
        path = waiting.pop()
        if path not in texts:
            texts[path] = path.read_text(encoding="utf-8")
            modules = IMPORT.findall(texts[path])
            waiting += [PACKAGE / f"{module.replace('.', '/')}.py" for module in modules]
            waiting += [PACKAGE / "templates" / name for name in TEMPLATE.findall(texts[path])]
    return short_hash("".join(sorted(texts.values())))


def input_paths(file: File, key: str) -> list[str]:
    """Of a folder, the large files. Snakemake is slow over many, so the rest are only hashed."""
    if file.is_url:
        return [str(file.local)]
    if not (path := file.local).exists():
        raise UserError(f"{key}: there is no file {file.path}. Paths start at the working folder.")
    large = (str(each) for each in folder_files(path) if each.stat().st_size > SMALL_FILE)
    return list(large) if path.is_dir() else [str(path)]


def folder_hashes(files: Iterable[File]) -> list[str]:
    """For each that is a folder, a hash of the names and contents of its small files."""
    return [_folder_hash(path) for file in files if (path := file.local).is_dir()]


@cache
def _folder_hash(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in folder_files(folder):
        if (size := path.stat().st_size) <= SMALL_FILE:
            digest.update(f"{path.relative_to(folder)} {size} ".encode(errors="replace"))
            digest.update(path.read_bytes())
    return digest.hexdigest()


def pretrained_name(model: str) -> str:
    """`org--name` for a model on the Hub; a folder's name with a hash of its path."""
    if re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", model):
        return model.replace("/", "--")
    return f"{re.sub(r'[^A-Za-z0-9.-]', '_', Path(model).name)}-{short_hash(model)}"


def pretrained_files(model: str) -> list[str]:
    """The files of a local model, so that an edit inside its folder is seen."""
    return sorted(str(path) for path in local_path(model).glob("*") if path.is_file())
