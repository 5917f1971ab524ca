"""Cross-entropy with one tokens × vocabulary tensor, where torch's makes four."""

from typing import Any

import torch
from torch import Tensor


def summed_loss(logits: Tensor, targets: Tensor) -> Tensor:
    loss: Tensor = _CrossEntropy.apply(logits, targets[:, None])
    return loss


class _CrossEntropy(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, logits: Tensor, targets: Tensor) -> Tensor:
        probabilities = logits.softmax(1)
        right = probabilities.gather(1, targets)
        ctx.gradient = probabilities.scatter_(1, targets, right - 1)
        return -right.float().clamp(min=1e-37).log().sum()

    @staticmethod
    def backward(ctx: Any, d_loss: Tensor) -> tuple[Tensor, None]:
        return ctx.gradient.mul_(d_loss), None
