"""Equations 4 to 6: attention and the LSTM, step by step.

The backward pass is written out. Autograd would form every weight's gradient once a step and
copy each photo's regions for each of its captions; here both happen once a batch.

The attention network's tanh is computed as a sigmoid, which is five times faster on a CPU:
v·tanh(x) = 2v·sigmoid(2x) - sum(v), and the softmax ignores the constant. Keys, queries and
energies arrive here already doubled.

Shapes: P photos, K regions, D width, A attention width, N captions, T tokens.
"""

from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

import torch
from torch import Tensor

_tanh_backward, _sigmoid_backward = torch.ops.aten.tanh_backward, torch.ops.aten.sigmoid_backward


class DecoderWeights(NamedTuple):
    gates: Tensor  # 4D × 2D: from the context and the last state
    query: Tensor  # A × D
    energy: Tensor  # A


@dataclass(frozen=True)
class Packing:
    """Captions longest first, and their tokens step by step, with no padding."""

    active: list[int]  # how many captions reach each step
    photos: Tensor  # N: each caption's photo
    seats: Tensor  # N: each caption's place in a table of P × `per_photo`
    per_photo: int

    @property
    def steps(self) -> list[slice]:
        ends = accumulate(self.active)
        return [slice(end - size, end) for end, size in zip(ends, self.active, strict=True)]

    def seat(self, rows: Tensor, photos: int) -> Tensor:
        """Group the first captions' rows by photo, so that one product serves a whole photo."""
        table = rows.new_zeros(photos * self.per_photo, rows.shape[1])
        return table.index_copy_(0, self.seats[: len(rows)], rows).view(photos, self.per_photo, -1)

    def unseat(self, table: Tensor, captions: int) -> Tensor:
        return table.flatten(0, 1).index_select(0, self.seats[:captions])


def lstm_cell(gates: Tensor, cell: Tensor | None) -> tuple[Tensor, Tensor]:
    """The new state and cell. `gates` (output, input, forget, update) are activated in place."""
    width = gates.shape[-1] // 4
    output, keep, forget = gates[..., : 3 * width].sigmoid_().chunk(3, -1)
    new_cell = keep * _tanh(gates[..., 3 * width :])
    if cell is not None:
        new_cell.addcmul_(forget, cell)
    return _tanh(new_cell.clone()).mul_(output), new_cell


def _tanh(x: Tensor) -> Tensor:
    """In place. bfloat16 has too few digits for the faster way."""
    return x.tanh_() if x.dtype == torch.bfloat16 else x.mul_(2).sigmoid_().mul_(2).sub_(1)


class Step(NamedTuple):
    state: Tensor  # N × D
    cell: Tensor  # N × D
    inputs: Tensor  # N × 2D
    gates: Tensor  # N × 4D
    hidden: Tensor  # N × K × A: the attention network's hidden layer
    attention: Tensor  # P × per_photo × K


def step(
    word_gates: Tensor,
    state: Tensor,
    cell: Tensor,
    regions: Tensor,
    keys: Tensor,
    weights: DecoderWeights,
    packing: Packing,
) -> Step:
    hidden = keys.index_select(0, packing.photos[: len(state)])
    hidden.add_((state @ weights.query.T)[:, None]).sigmoid_()
    attention = packing.seat((hidden @ weights.energy).softmax(1), len(regions))  # equation 6
    context = packing.unseat(attention @ regions, len(state))  # equation 5
    inputs = torch.cat([context, state], 1)
    gates = (inputs @ weights.gates.T).add_(word_gates)
    return Step(*lstm_cell(gates, cell), inputs, gates, hidden, attention)  # equation 4


def decode(
    word_gates: Tensor, regions: Tensor, keys: Tensor, weights: DecoderWeights, packing: Packing
) -> Tensor:
    """The decoder's state at each token, T × D."""
    states: Tensor = _Recurrence.apply(packing, word_gates, regions, keys, *weights)
    return states


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, packing: Packing, word_gates: Tensor, regions: Tensor, keys: Tensor, *w: Tensor
    ) -> Tensor:
        weights, steps, last_cells = DecoderWeights(*w), [], []
        state = cell = regions.new_zeros(packing.active[0], regions.shape[2])
        for tokens, n in zip(packing.steps, packing.active, strict=True):
            last_cells.append(cell[:n])
            steps.append(
                step(word_gates[tokens], state[:n], cell[:n], regions, keys, weights, packing)
            )
            state, cell = steps[-1][:2]
        ctx.saved = packing, regions, keys, weights, steps, last_cells
        return torch.cat([taken.state for taken in steps])

    @staticmethod
    def backward(ctx: Any, d_states: Tensor) -> tuple[Tensor | None, ...]:
        packing, regions, keys, weights, steps, last_cells = ctx.saved
        del ctx.saved
        photos, _, width = regions.shape
        inputs = torch.cat([taken.inputs for taken in steps])
        d_gates, d_cell_by_state, forget = _cell_derivatives(steps, last_cells)
        d_queries = d_states.new_empty(len(d_states), keys.shape[2])
        d_keys = keys.new_zeros(packing.active[0], *keys.shape[1:])  # a caption each, until the end
        d_energy = torch.zeros_like(
            weights.energy, dtype=torch.promote_types(keys.dtype, torch.float)
        )
        d_contexts = []
        carried_state, carried_cell = d_states.new_zeros(2, packing.active[0], width)

        for tokens, taken in reversed(list(zip(packing.steps, steps, strict=True))):
            n = len(taken.state)
            d_state = d_states[tokens] + carried_state[:n]
            d_cell = carried_cell[:n].addcmul_(d_state, d_cell_by_state[tokens])
            d_gates[tokens, 0].mul_(d_state)
            d_gates[tokens, 1:].mul_(d_cell[:, None])
            d_cell.mul_(forget[tokens])
            d_context, d_last_state = (d_gates[tokens].flatten(1) @ weights.gates).chunk(2, 1)

            d_contexts.append(packing.seat(d_context, photos))
            weighted = (d_contexts[-1] @ regions.mT).mul_(taken.attention)
            d_scores = packing.unseat(weighted - taken.attention * weighted.sum(2, keepdim=True), n)
            d_energy += (d_scores.view(1, -1) @ taken.hidden.flatten(0, 1))[0]
            # `energy` is a factor of this too, but is cheaper to apply after the sums.
            # In place, since fresh memory of this size costs more than the arithmetic.
            d_hidden = _sigmoid_backward.grad_input(
                d_scores[:, :, None], taken.hidden, grad_input=taken.hidden
            )
            d_keys[:n] += d_hidden
            torch.mul(d_hidden.sum(1), weights.energy, out=d_queries[tokens])
            torch.addmm(d_last_state, d_queries[tokens], weights.query, out=carried_state[:n])

        attention = torch.cat([taken.attention for taken in reversed(steps)], 1)
        d_gates = d_gates.flatten(1)
        return (
            None,
            d_gates,
            attention.mT @ torch.cat(d_contexts, 1),
            packing.seat(d_keys.flatten(1), photos).sum(1).view_as(keys) * weights.energy,
            d_gates.T @ inputs,
            d_queries.T @ inputs[:, width:],
            d_energy.to(keys.dtype),
        )


def _cell_derivatives(steps: list[Step], last_cells: list[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    """All that the LSTM's backward pass can know before its loop.

    For every token: how the state moves with the output gate and the cell with the other three
    (T × 4 × D), how the state moves with the cell, and how the cell does with the last cell.
    """
    output, keep, forget, update = torch.cat([taken.gates for taken in steps]).chunk(4, 1)
    squashed = _tanh(torch.cat([taken.cell for taken in steps]))
    by_gate = [
        _sigmoid_backward(squashed, output),
        _sigmoid_backward(update, keep),
        _sigmoid_backward(torch.cat(last_cells), forget),
        _tanh_backward(keep, update),
    ]
    return torch.stack(by_gate, 1), _tanh_backward(output, squashed), forget
