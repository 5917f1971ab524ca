"""Beam search with the network, rewarded for agreeing with the phrase-based decoder."""

import numpy as np
import torch

from pictolex.translation.neural.guidance import ORDER, Guidance
from pictolex.translation.neural.network import EDGE, LAYERS, RARE, Network, State
from pictolex.translation.phrases.index import ABSENT

# A rare word is on offer if candidates with this much probability hold it.
RARE_POSTERIOR = 0.02
Finished = tuple[float, list[int], np.ndarray]  # score, words, features


@torch.inference_mode()
def search(
    network: Network,
    source: torch.Tensor,
    guidance: Guidance,
    lengths: np.ndarray,
    weights: np.ndarray,
    beam: int,
) -> list[list[Finished]]:
    """Each sentence's translations, best first.

    `weights` are for the network's log-probability, words, rare words, and the posteriors of each
    length of n-gram. The guidance's words past the network's own are rare, and score as `RARE`.
    `lengths` is sentences × (fewest, most) words.
    """
    finished: list[list[Finished]] = [[] for _ in source]
    vocabulary, weights = len(network.bias), weights.astype(np.float32)
    memory, state = network.encode(source), State([None] * LAYERS)
    # Each sentence still open has the same number of rows: one at first, and then `beam`.
    active = owners = np.arange(len(source))
    written = np.full((len(owners), 1), EDGE)
    histories = guidance.extend(np.full((len(owners), 1, ORDER), ABSENT), owners, written[:, 0])[0]
    totals, features = np.zeros(len(owners), np.float32), np.zeros((len(owners), len(weights)))
    while len(active):
        last = np.where(written[:, -1:] < vocabulary, written[:, -1:], RARE)
        output, state = network.decode(torch.from_numpy(last), memory, state)
        neural = network.logits(output[:, 0]).log_softmax(-1).numpy()
        scores = np.empty((len(owners), guidance.size), np.float32)
        np.multiply(neural, weights[0], out=scores[:, :vocabulary])
        scores[:, vocabulary:] = -np.inf
        scores += totals[:, None] + weights[1]
        for n, (rows, words, earned) in enumerate(guidance.offers(histories, owners)):
            if n == 0:
                rare = (words >= vocabulary) & (earned > RARE_POSTERIOR)
                scores[rows[rare], words[rare]] = scores[rows[rare], RARE] + weights[2]
            scores[rows, words] += weights[3 + n] * earned
        size = written.shape[1] - 1
        scores[:, RARE] = scores[size < lengths[owners, 0], EDGE] = -np.inf
        scores[size >= lengths[owners, 1], RARE:] = -np.inf

        rows_each = len(owners) // len(active)
        flat = torch.from_numpy(scores).view(len(active), -1)
        totals, chosen = (part.numpy() for part in flat.topk(min(beam, flat.shape[1])))
        rows = (chosen // guidance.size + np.arange(len(active))[:, None] * rows_each).ravel()
        totals, words, owners = totals.ravel(), chosen.ravel() % guidance.size, owners[rows]
        histories, earned = guidance.extend(histories[rows], owners, words)
        gained = neural[rows, np.where(words < vocabulary, words, RARE)]
        own = np.stack([gained, np.ones(len(rows)), words >= vocabulary], axis=1)
        features = features[rows] + np.hstack([own, earned])
        written = np.hstack([written[rows], words[:, None]])
        for row in np.flatnonzero((words == EDGE) & (totals > -np.inf)):
            ended = float(totals[row]), written[row, 1:-1].tolist(), features[row]
            finished[owners[row]].append(ended)
        totals[words == EDGE] = -np.inf

        still_open = np.array([len(finished[sentence]) < beam for sentence in active])
        still_open &= (totals.reshape(len(active), -1) > -np.inf).any(axis=1)
        kept = np.repeat(still_open, len(rows) // len(active))
        active, owners, written = active[still_open], owners[kept], written[kept]
        totals, features, histories = totals[kept], features[kept], histories[kept]
        state = [pair and (pair[0][:, rows[kept]], pair[1][:, rows[kept]]) for pair in state]
        if not still_open.all():
            mask = torch.from_numpy(still_open)
            memory = [(keys[mask], values[mask]) for keys, values in memory]
    return [sorted(own, key=lambda ended: -ended[0]) for own in finished]
