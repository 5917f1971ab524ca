"""An encoder and decoder of LSTMs with attention, small enough to train in minutes on a CPU."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pictolex.alignment.bitext import Text

# The ids of the network's words start after these.
EDGE, RARE = 0, 1
RESERVED = 2
HEADS = 4
LAYERS = 2

Memory = list[tuple[Tensor, Tensor]]  # each layer's keys and values
State = list[tuple[Tensor, Tensor] | None]


def padded_lengths(source: Text) -> np.ndarray:
    """A batch holds one padded length, so it needs no masks and cannot change a result."""
    return (source.lengths + 1) // 2 * 2


def as_matrix(text: Text, width: int) -> Tensor:
    """Sentences × `width`, filled up with `EDGE`."""
    matrix = np.full((len(text), width), EDGE)
    matrix[np.arange(width) < text.lengths[:, None]] = text.tokens
    return torch.from_numpy(matrix)


def _normal(x: Tensor) -> Tensor:
    return functional.layer_norm(x, x.shape[-1:])


class _DecoderLayer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.recurrence = nn.LSTM(width, width, batch_first=True)
        self.query, self.key, self.value, self.read = (
            nn.Linear(width, width, bias=False) for _ in range(4)
        )

    def attend(self, x: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """Written out: for short sentences on a CPU, the fused kernel's gradient is far slower."""
        queries = _heads(self.query(x).reshape(len(keys), -1, x.shape[-1]))
        read = (queries @ keys.mT / keys.shape[-1] ** 0.5).softmax(-1) @ values
        return self.read(read.to(x.dtype).transpose(1, 2).reshape(x.shape))


class Network(nn.Module):
    def __init__(self, sources: int, targets: int, width: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.dropout, self.scale = dropout, width**0.5
        self.source = nn.Parameter(torch.randn(sources, width) / self.scale / 2)
        self.target = nn.Parameter(torch.randn(targets, width) / self.scale / 2)
        self.bias = nn.Parameter(torch.zeros(targets))
        self.encoder = nn.ModuleList(
            nn.LSTM(width, width // 2, batch_first=True, bidirectional=True) for _ in range(LAYERS)
        )
        self.layers = [_DecoderLayer(width) for _ in range(LAYERS)]
        self.decoder = nn.ModuleList(self.layers)
        self.expand, self.contract = nn.Linear(width, 2 * width), nn.Linear(2 * width, width)

    def encode(self, source: Tensor) -> Memory:
        x = self._drop(functional.embedding(source, self.source), self.scale)
        for recurrence in self.encoder:
            x = x + self._drop(recurrence(_normal(x))[0], 2)
        x = _normal(x)
        return [(_heads(layer.key(x)), _heads(layer.value(x))) for layer in self.layers]

    def decode(self, words: Tensor, memory: Memory, state: State) -> tuple[Tensor, State]:
        """What `logits` needs after each word. A sentence may have several rows, side by side."""
        x = self._drop(functional.embedding(words, self.target), self.scale)
        after: State = []
        for layer, (keys, values), before in zip(self.layers, memory, state, strict=True):
            output, reached = layer.recurrence(_normal(x), before)
            after.append(reached)
            x = x + self._drop(output, 2)
            x = x + self._drop(layer.attend(_normal(x), keys, values))
        x = x + self._drop(self.contract(self.expand(_normal(x)).relu()))
        return self._drop(_normal(x)), after

    def logits(self, x: Tensor) -> Tensor:
        return functional.linear(x, self.target, self.bias)

    def _drop(self, x: Tensor, gain: float = 1) -> Tensor:
        """One mask serves a whole sentence: drawing one for each word would dominate a CPU."""
        if not self.training:
            return x * gain
        return x * functional.dropout(x.new_full((len(x), 1, x.shape[2]), gain), self.dropout)


def _heads(x: Tensor) -> Tensor:
    return x.unflatten(-1, (HEADS, -1)).transpose(1, 2).contiguous().float()
