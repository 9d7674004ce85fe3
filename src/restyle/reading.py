"""The one text reader: plain files, gzipped ones and members of archives."""

import gzip
import html
import io
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, cast

from restyle.config.base import File
from restyle.errors import UserError, suggest
from restyle.files import sha256
from restyle.locations import local_path
from restyle.wiring import download_path

MAX_LINE = 1_000_000  # Characters.


@contextmanager
def open_bytes(file: File) -> Iterator[IO[bytes]]:
    """Members are read straight from their archive. Nothing is ever unpacked to disk."""
    path = download_path(file) if file.is_url else local_path(file.path)
    if not path.is_file():
        raise UserError(f"{file.path}: there is no such file.")
    if file.sha256 and not file.is_url and sha256(path) != file.sha256.lower():
        raise UserError(f"{file.path} does not have the SHA-256 that its `sha256` setting gives.")
    try:
        with ExitStack() as stack:
            if path.suffix.lower() == ".zip":
                zipped = stack.enter_context(zipfile.ZipFile(path))
                names = [entry.filename for entry in zipped.infolist() if not entry.is_dir()]
                yield stack.enter_context(zipped.open(_member(file, names)))
            elif {".tar", ".tgz"} & {suffix.lower() for suffix in path.suffixes}:
                tarred = stack.enter_context(tarfile.open(path))
                names = [entry.name for entry in tarred if entry.isfile()]
                yield cast(IO[bytes], tarred.extractfile(_member(file, names)))
            else:
                opener = gzip.open if path.suffix.lower() == ".gz" else open
                yield cast(IO[bytes], stack.enter_context(opener(path, "rb")))
    except (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, EOFError) as error:
        raise UserError(f"{file} is damaged ({error}). Get a new copy.") from None


def _member(file: File, names: list[str]) -> str:
    names = [name for name in names if not name.startswith("__MACOSX/")]
    for name in names:
        if name.removeprefix("./") == file.member or (file.member is None and len(names) == 1):
            return name
    problem = f"has no member '{file.member}'" if file.member else "needs a `member` setting"
    raise UserError(f"{file.path} {problem}. {suggest(file.member or '', names[:200])}")


def raw_lines(file: File) -> Iterator[str]:
    """Each line, with its end as `\\n` however the file spells it."""
    number = 0
    with open_bytes(file) as stream:
        text = io.TextIOWrapper(stream, file.encoding)
        try:
            while line := text.readline(MAX_LINE + 1):
                number += 1
                check_line(line, file, number)
                yield line.removeprefix("\ufeff")  # Joined files have a BOM on later lines too.
        except UnicodeError as error:
            raise undecodable(error, file, number) from None


def check_line(line: str, file: File, number: int) -> None:
    if len(line) > MAX_LINE:
        raise UserError(f"{file}, line {number}: over {MAX_LINE:,} characters. Break it up.")
    if "\0" in line:
        raise UserError(
            f"{file}, line {number}: a NUL character. If the file is UTF-16, give its `encoding` "
            "setting (`--encoding` in a command). Otherwise remove the character."
        )


def undecodable(error: UnicodeError, file: File, lines_read: int) -> UserError:
    if isinstance(error, UnicodeDecodeError):
        lines_read += error.object[: error.start].count(b"\n")
    return UserError(
        f"{file}, line {lines_read + 1}: this is not {file.encoding} text. Give the file's "
        "`encoding` setting (`--encoding` in a command): cp932 for Shift-JIS, cp1252, utf-16, ..."
    )


def read_lines(file: File) -> dict[int, str]:
    """The lines that are not blank, by number, without the white space around them."""
    lines = {n: text for n, line in enumerate(raw_lines(file), 1) if (text := line.strip())}
    if file.prefix and all(text.split(None, 1)[0] == file.prefix for text in lines.values()):
        bare = ((n, text.removeprefix(file.prefix).lstrip()) for n, text in lines.items())
        lines = {n: text for n, text in bare if text}
    return {n: html.unescape(text) for n, text in lines.items()} if file.unescape else lines
