"""The state of a training run, kept where Snakemake will not delete it before a retry."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from restyle.files import atomic


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    fingerprint: str  # Of the data, settings and code. A file with another one is never resumed.
    seconds: float = 120  # Between saves.

    def save(self, optimizer: torch.optim.Optimizer, losses: list[float]) -> None:
        tensors = {"losses": torch.tensor(losses)}
        for number, weight in enumerate(_weights(optimizer)):
            tensors[f"{number}.weight"] = weight.detach().contiguous()
            tensors |= {f"{number}.{key}": value for key, value in optimizer.state[weight].items()}
        with atomic(self.path) as partial:
            save_file(tensors, partial, {"fingerprint": self.fingerprint})

    def restore(self, optimizer: torch.optim.Optimizer) -> list[float]:
        """Put back the weights and the optimiser's state, and return the losses so far."""
        if not self.path.exists():
            return []
        with safe_open(self.path, "pt") as file:
            if file.metadata()["fingerprint"] != self.fingerprint:
                return []
        tensors, weights = load_file(self.path), _weights(optimizer)
        losses = tensors.pop("losses").tolist()
        state: dict[int, dict[str, torch.Tensor]] = {}
        for name, tensor in tensors.items():
            number, key = name.split(".")
            if key == "weight":
                weights[int(number)].data.copy_(tensor)
            else:
                state.setdefault(int(number), {})[key] = tensor.clone()
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        return losses


@contextmanager
def checkpointed(path: Path, fingerprint: str) -> Iterator[Checkpoint]:
    """The checkpoint outlives a failure, and goes once the work has succeeded."""
    yield Checkpoint(path, fingerprint)
    path.unlink(missing_ok=True)
    with suppress(OSError):  # Another stage may have a checkpoint beside this one.
        path.parent.rmdir()


def _weights(optimizer: torch.optim.Optimizer) -> list[torch.Tensor]:
    return [weight for group in optimizer.param_groups for weight in group["params"]]
