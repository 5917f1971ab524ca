"""Algorithm 1: where in its photo is each word?

The decoder reads the caption once for each region, seeing that region alone. A word's weight on
a region is its probability there, normalized over the regions.

With one region attention is the identity, so a region's share of the gates is computed once a
photo. Captions of a photo that begin alike share their states, as nodes of a prefix tree.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from pictolex.captioner.batches import to_device
from pictolex.captioner.model import Captioner
from pictolex.captioner.recurrence import lstm_cell
from pictolex.captioner.symbols import START


@dataclass(frozen=True)
class Sentence:
    photo: int  # an index into the grids that come with it
    symbols: Sequence[int]
    wanted: Sequence[int]  # the positions to localize, in order


@dataclass
class _Level:
    """The prefix tree's nodes at one depth, and the words to localize there."""

    nodes: dict[tuple[int, int, int], int]  # (photo, parent, embedding row of the last word)
    queries: list[tuple[int, int, int]]  # (node, symbol, row of the result)


class Localizer:
    def __init__(self, model: Captioner, language: str, dtype: torch.dtype) -> None:
        self.model, self.dtype, self.device = model, dtype, model.embeddings.device
        self.first_row = model.first_row[language]
        self.output, self.output_bias = model.output_layers(dtype)[language]
        gates = model.decoder_weights(dtype).gates
        self.context_gates, self.state_gates = (part.T.contiguous() for part in gates.chunk(2, 1))

    @torch.inference_mode()
    def localize(self, grids: np.ndarray, sentences: Sequence[Sentence]) -> tuple[Tensor, Tensor]:
        """For each wanted word in order: its weights over the regions, and its localized vector."""
        regions = self.model.project(to_device(grids, self.device), self.dtype)
        region_gates = regions @ self.context_gates
        photos = [sentence.photo for sentence in sentences for _ in sentence.wanted]
        log_p = torch.empty(len(photos), regions.shape[1], device=self.device)
        state = cell = None  # nodes × regions × width
        for level in self._prefix_tree(sentences):
            photo, parent, previous = self._columns(list(level.nodes))
            gates = region_gates.index_select(0, photo)
            gates += self.model.gates_after(previous, self.dtype)[:, None]
            if state is not None and cell is not None:
                gates += state.index_select(0, parent) @ self.state_gates
                cell = cell.index_select(0, parent)
            state, cell = lstm_cell(gates, cell)
            if level.queries:
                node, symbol, result = self._columns(level.queries)
                log_p[result] = self._log_probabilities(state, node, symbol)
        weights = log_p.softmax(1)
        rows = torch.arange(regions.shape[:2].numel(), device=self.device).view(regions.shape[:2])
        vectors = functional.embedding_bag(
            rows[photos], regions.flatten(0, 1).float(), mode="sum", per_sample_weights=weights
        )
        return weights.cpu(), vectors.cpu()

    def _log_probabilities(self, state: Tensor, node: Tensor, symbol: Tensor) -> Tensor:
        """Equation 3 for the given symbols at the given nodes, on every region."""
        asked, inverse = node.unique(return_inverse=True)
        logits = functional.linear(state.index_select(0, asked), self.output, self.output_bias)
        log_p: Tensor = logits.log_softmax(2)[inverse, :, symbol]
        return log_p.float()

    def _prefix_tree(self, sentences: Sequence[Sentence]) -> list[_Level]:
        levels: list[_Level] = []
        results = 0
        for sentence in sentences:
            node, previous, wanted = 0, START, set(sentence.wanted)
            for position, symbol in enumerate(sentence.symbols[: max(wanted, default=-1) + 1]):
                if position == len(levels):
                    levels.append(_Level({}, []))
                nodes = levels[position].nodes
                node = nodes.setdefault((sentence.photo, node, previous), len(nodes))
                if position in wanted:
                    levels[position].queries.append((node, symbol, results))
                    results += 1
                previous = self.first_row + symbol
        return levels

    def _columns(self, rows: list[tuple[int, int, int]]) -> tuple[Tensor, ...]:
        return to_device(np.array(rows).T.copy(), self.device).unbind()
