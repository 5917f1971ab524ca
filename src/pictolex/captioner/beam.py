"""Beam search for a photo's most probable caption."""

import numpy as np
import torch
from torch.nn import functional

from pictolex.captioner.batches import to_device
from pictolex.captioner.model import Captioner
from pictolex.captioner.recurrence import Packing, step
from pictolex.captioner.symbols import START
from pictolex.config.captioner import BeamSettings


@torch.inference_mode()
def beam_search(
    model: Captioner, language: str, grids: np.ndarray, settings: BeamSettings, dtype: torch.dtype
) -> list[list[str]]:
    """A caption for each photo. It has at least one word, and none outside the vocabulary."""
    device, words = model.embeddings.device, model.words[language]
    photos, beam, symbols = len(grids), settings.size, model.symbols[language]
    unknown, end = len(words), len(words) + 1
    regions, keys = model.look_at(to_device(grids, device), dtype)
    weights, output = model.decoder_weights(dtype), model.output_layers(dtype)[language]
    rows = torch.arange(photos * beam, device=device)
    packing = Packing([len(rows)], rows // beam, rows, beam)

    state = cell = regions.new_zeros(len(rows), regions.shape[2])
    previous, history = torch.full_like(rows, START), rows.new_zeros(len(rows), 0)
    scores = torch.where(rows % beam == 0, 0.0, -torch.inf)
    best: list[list[int]] = [[] for _ in range(photos)]
    best_scores = torch.full((photos,), -torch.inf, device=device)
    for length in range(settings.max_length + 1):
        taken = step(
            model.gates_after(previous, dtype), state, cell, regions, keys, weights, packing
        )
        totals = functional.linear(taken.state, *output).float().log_softmax(1) + scores[:, None]
        if length:
            ended, which = totals[:, end].view(photos, beam).max(1)
            for photo in (ended > best_scores).nonzero()[:, 0].tolist():
                best[photo] = history[photo * beam + which[photo]].tolist()
            best_scores = torch.maximum(best_scores, ended)
        totals[:, unknown:] = -torch.inf
        kept, choices = totals.view(photos, -1).topk(beam)
        if (kept[:, 0] <= best_scores).all():  # a longer caption is only less probable
            break
        parents, chosen = (
            rows // beam * beam + choices.flatten() // symbols,
            choices.flatten() % symbols,
        )
        scores, state, cell = kept.flatten(), taken.state[parents], taken.cell[parents]
        history = torch.cat([history[parents], chosen[:, None]], 1)
        previous = chosen + model.first_row[language]
    return [[words[word] for word in caption] for caption in best]
