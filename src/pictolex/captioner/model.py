"""Equations 2 to 7: one decoder for all languages, and an embedding matrix for each."""

from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from pictolex.captioner.batches import Batch
from pictolex.captioner.loss import summed_loss
from pictolex.captioner.recurrence import DecoderWeights, decode
from pictolex.captioner.stored import StoredCaptioner
from pictolex.captioner.symbols import START, symbol_count
from pictolex.config.captioner import CaptionerSettings


class Captioner(nn.Module):
    """The languages' matrices are stacked in `embeddings`, and each is an output layer too.

    The first step's input is zero, so the decoder is never told the language.
    """

    grid_mean: Tensor
    grid_scale: Tensor

    def __init__(
        self, settings: CaptionerSettings, words: Mapping[str, list[str]], channels: int
    ) -> None:
        super().__init__()
        self.settings, self.words = settings, dict(words)
        self.symbols = symbols = {code: symbol_count(len(words[code])) for code in words}
        self.first_row = dict(zip(symbols, accumulate(symbols.values(), initial=0), strict=False))
        width, rows = settings.width, sum(symbols.values())
        self.register_buffer("grid_mean", torch.zeros(channels))
        self.register_buffer("grid_scale", torch.ones(()))
        self.projection = nn.Linear(channels, width, bias=False)
        self.embeddings = nn.Parameter(0.01 * torch.randn(rows, width))
        self.output_bias = nn.Parameter(torch.zeros(rows), requires_grad=settings.output_bias)
        self.key = nn.Linear(width, settings.attention_width)
        self.query = nn.Linear(width, settings.attention_width, bias=False)
        self.energy = nn.Linear(settings.attention_width, 1, bias=False)
        # The LSTM's weights, apart because the word's share needs no loop over time.
        self.word_gates = nn.Linear(width, 4 * width)
        self.state_gates = nn.Linear(2 * width, 4 * width, bias=False)

    @classmethod
    def load(cls, path: Path | str, device: torch.device) -> "Captioner":
        stored = StoredCaptioner.load(path)
        model = cls(stored.settings, stored.words, len(stored.weights["grid_mean"]))
        model.load_state_dict({name: torch.from_numpy(x) for name, x in stored.weights.items()})
        return model.to(device).eval().requires_grad_(False)

    def project(self, grids: Tensor, dtype: torch.dtype) -> Tensor:
        """The region vectors of equation 1, as photos × regions × width."""
        centred = grids.to(dtype) - self.grid_mean.to(dtype)
        return functional.linear(centred, (self.projection.weight / self.grid_scale).to(dtype))

    def look_at(self, grids: Tensor, dtype: torch.dtype) -> tuple[Tensor, Tensor]:
        """The regions that the decoder attends to, and their attention keys."""
        if self.settings.pooling == "mean":
            grids = grids.mean(1, keepdim=True)
        regions = self._dropout(self.project(grids, dtype))
        return regions, 2 * _linear(regions, self.key)

    def gates_after(self, rows: Tensor, dtype: torch.dtype) -> Tensor:
        """The share of the LSTM's gates that comes from the previous word, given its row."""
        distinct, inverse = rows.unique(return_inverse=True)
        vectors = functional.embedding(distinct.clamp(min=0), self.embeddings)
        vectors = self._dropout((vectors * (distinct != START)[:, None]).to(dtype))
        return functional.embedding(inverse, _linear(vectors, self.word_gates))

    def decoder_weights(self, dtype: torch.dtype) -> DecoderWeights:
        weights = (self.state_gates.weight, 2 * self.query.weight, 2 * self.energy.weight[0])
        return DecoderWeights(*(weight.to(dtype) for weight in weights))

    def output_layers(self, dtype: torch.dtype) -> dict[str, tuple[Tensor, Tensor]]:
        """Each language's weight and bias for equation 3."""
        sizes = list(self.symbols.values())
        weights, biases = (x.to(dtype).split(sizes) for x in (self.embeddings, self.output_bias))
        return dict(zip(self.symbols, zip(weights, biases, strict=True), strict=True))

    def forward(self, batch: Batch, dtype: torch.dtype) -> Tensor:
        """Equation 7, negated: each language's summed loss over the batch's captions."""
        states = decode(
            self.gates_after(batch.previous, dtype),
            *self.look_at(batch.grids, dtype),
            self.decoder_weights(dtype),
            batch.packing,
        )
        states = self._dropout(states).index_select(0, batch.by_language)
        losses = [
            summed_loss(functional.linear(own, *layer), targets)
            for own, targets, layer in zip(
                states.split(batch.language_tokens),
                batch.targets.split(batch.language_tokens),
                self.output_layers(dtype).values(),
                strict=True,
            )
        ]
        return torch.stack(losses)

    def _dropout(self, x: Tensor) -> Tensor:
        """Draws four masks from each random number: torch's own is ten times slower on a CPU."""
        if not (self.training and (rate := self.settings.dropout)):
            return x
        bits = x.new_empty(x.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = bits.view(torch.int16)[: x.numel()].view(x.shape) >= round((rate - 0.5) * 2**16)
        return x * kept.to(x.dtype).div_(1 - rate)


def _linear(x: Tensor, layer: nn.Linear) -> Tensor:
    return functional.linear(x, layer.weight.to(x.dtype), layer.bias.to(x.dtype))
