"""What every rule's script runs inside: a log and plain errors."""

import hashlib
import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from restyle.errors import UserError
from restyle.files import sha256

log = logging.getLogger("restyle")


@contextmanager
def stage(job: Any) -> Iterator[None]:
    """`job` is a script's `snakemake`. Messages go to the rule's log and to the terminal."""
    log.setLevel(logging.INFO)
    log.propagate = False
    log.addHandler(logging.StreamHandler())
    log.addHandler(logging.FileHandler(job.log[0], encoding="utf-8"))
    started = time.monotonic()
    try:
        yield
    except UserError as error:
        log.error("Error: %s", error)
        sys.exit(1)
    except Exception:
        log.exception("%s failed", job.rule)
        sys.exit(1)
    log.info("%s took %.0f s", job.rule, time.monotonic() - started)


def fingerprint(job: Any) -> str:
    """A hash of a job's settings, code and the contents of its inputs."""
    paths = [p for given in map(Path, job.input) for p in [given, *sorted(given.rglob("[!.]*"))]]
    parts = [repr(list(job.params)), *(sha256(path) for path in paths if path.is_file())]
    return hashlib.sha256("".join(parts).encode()).hexdigest()
