"""What the rules need to name their inputs and to notice changes. It must import quickly."""

import hashlib
import re
from functools import cache
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from restyle.config.base import File
from restyle.errors import UserError
from restyle.locations import PACKAGE, WORKFLOW, local_path

IMPORT = re.compile(r"^\s*from restyle\.([\w.]+) import", re.MULTILINE)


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
    return _short_hash("".join(sorted(texts.values())))


def download_path(file: File) -> Path:
    """Files at one URL, such as an archive's members, share one download."""
    name = re.sub(r"[^\w.-]", "_", PurePosixPath(urlsplit(file.path).path).name)
    return Path("results/downloads") / f"{_short_hash(file.path + (file.sha256 or ''))}-{name}"


def input_path(file: File, key: str) -> str:
    if file.is_url:
        return str(download_path(file))
    if not local_path(file.path).is_file():
        raise UserError(f"{key}: there is no file {file.path}. Paths start at the working folder.")
    return str(local_path(file.path))


def pretrained_name(model: str) -> str:
    """`org--name` for a model on the Hub; a folder's name with a hash of its path."""
    if re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", model):
        return model.replace("/", "--")
    return f"{re.sub(r'[^A-Za-z0-9.-]', '_', Path(model).name)}-{_short_hash(model)}"


def pretrained_files(model: str) -> list[str]:
    """The files of a local model, so that an edit inside its folder is seen."""
    return sorted(str(path) for path in local_path(model).glob("*") if path.is_file())


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
