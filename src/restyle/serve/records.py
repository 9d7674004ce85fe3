"""Turn a model's answer into the JSON object that `--json` prints and the API returns."""

from dataclasses import is_dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from restyle.style.result import Rewrite

Record = dict[str, Any]


def record(answer: Any) -> Any:
    """Make objects of dataclasses and named tuples, at any depth of lists."""
    if isinstance(answer, list):
        return list(map(record, answer))
    if is_dataclass(answer):
        return {name: record(value) for name, value in vars(answer).items() if name[0] != "_"}
    return answer._asdict() if hasattr(answer, "_asdict") else answer


def rewrite_record(rewrite: "Rewrite", candidates: int = 1) -> Record:
    """A rewrite's object. It has `alternatives` only if several candidates were asked for."""
    found = record(rewrite)
    for each in [*found["alternatives"], *([found] if candidates == 1 else [])]:
        del each["alternatives"]
    return found
