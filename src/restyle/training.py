"""The one training loop."""

import logging
import math
import time
from collections.abc import Callable, Sequence

import numpy as np
import torch

from restyle.checkpoints import Checkpoint
from restyle.config.base import Training
from restyle.errors import UserError
from restyle.hardware import device, mixed_precision, trainable_attention
from restyle.progress import progress

log = logging.getLogger(__name__)

NEW_WEIGHT_BOOST = 10  # Weights that were not pretrained have further to go.


def fit(
    network: torch.nn.Module,
    pretrained: torch.nn.Module,
    loss_of: Callable[[np.ndarray], torch.Tensor],
    batches: Sequence[np.ndarray],
    settings: Training,
    seed: int,
    checkpoint: Checkpoint | None = None,
    label: str = "training",
) -> list[float]:
    """Take an AdamW step on each batch of row numbers, and return each step's loss.

    A step's rate and randomness follow from its number alone, so a resumed run ends exactly where
    an unbroken one does. `pretrained` is the part of `network` that starts from trained weights.
    """
    network.to(device()).train()
    old = {id(weight) for weight in pretrained.parameters()}
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    groups = [
        {"params": [w for w in weights if id(w) in old], "boost": 1},
        {"params": [w for w in weights if id(w) not in old], "boost": NEW_WEIGHT_BOOST},
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    losses = checkpoint.restore(optimizer) if checkpoint else []
    if losses:
        log.info("resuming from step %d", len(losses))

    total, saved_at = len(batches), time.monotonic()
    warmup = max(1, round(settings.warmup * total))
    steps = range(len(losses), total)
    for step in progress(steps, label, initial=len(losses), total=total, unit="step"):
        share = min((step + 1) / warmup, (total - step) / max(1, total - warmup))
        for group in optimizer.param_groups:
            group["lr"] = settings.rate * group["boost"] * share
        torch.manual_seed(seed * 1_000_003 + step)
        with mixed_precision(), trainable_attention():
            loss = loss_of(batches[step])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0, foreach=device().type != "mps")
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if not math.isfinite(losses[-1]):
            raise UserError(f"{label} diverged at step {step}. Lower its `rate` in the config.")
        if checkpoint and time.monotonic() - saved_at >= checkpoint.seconds:
            checkpoint.save(optimizer, losses)
            saved_at = time.monotonic()
    network.eval()
    return losses
