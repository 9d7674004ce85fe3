"""Train text models from your own files, and use them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from restyle.errors import UserError

if TYPE_CHECKING:
    from restyle.classifier.predict import Classifier
    from restyle.dictionary.lookup import ReverseDictionary
    from restyle.style.rewriter import Rewriter
    from restyle.vectors.similar import Vectors

__all__ = ["Classifier", "ReverseDictionary", "Rewriter", "UserError", "Vectors"]

_HOMES = {
    "Classifier": "restyle.classifier.predict",
    "ReverseDictionary": "restyle.dictionary.lookup",
    "Rewriter": "restyle.style.rewriter",
    "Vectors": "restyle.vectors.similar",
}


def __getattr__(name: str) -> Any:
    """Import on first use, since torch takes seconds and `restyle --help` must not wait for it."""
    if name not in _HOMES:
        raise AttributeError(f"module 'restyle' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)
