"""Where the workflow and the bundled data are, in a checkout and in an installed wheel alike."""

from pathlib import Path

PACKAGE = Path(__file__).parent
WORKFLOW = PACKAGE / "pipeline" if (PACKAGE / "pipeline").exists() else PACKAGE.parent.parent
BUNDLED = "bundled:"


def local_path(path: str) -> Path:
    if path.startswith(BUNDLED):
        return PACKAGE / "data" / path.removeprefix(BUNDLED)
    return Path(path).expanduser()
