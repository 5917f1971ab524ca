"""Section 3.1, transcribed as plainly as it can be, and tiny random models to try it on."""

import math
from itertools import combinations, pairwise, permutations, product

import numpy as np

from pictolex.translation.beam.vocabulary import Vocabulary
from pictolex.translation.chunks.tables import MAX_JUMP, ChunkModel

E_WORDS, F_WORDS, CLASSES = 3, 4, 2


def random_model(size, seed):
    """Every pair of words has a slot, and every parameter its own value."""
    vocabulary = Vocabulary(
        np.append(np.arange(E_WORDS + 1) * F_WORDS, E_WORDS * F_WORDS + 1),
        np.append(np.tile(np.arange(F_WORDS), E_WORDS), F_WORDS).astype(np.int32),
        np.arange(E_WORDS + 1, dtype=np.int32) % CLASSES,
        np.arange(F_WORDS + 1, dtype=np.int32) % CLASSES,
    )
    lexicon, null = np.ones(E_WORDS * F_WORDS), np.ones(F_WORDS)
    model = ChunkModel.from_model4(size, vocabulary, lexicon, null, np.ones((E_WORDS, 10)))
    random = np.random.default_rng(seed)
    for name in model.shapes.keys() - {"head_choice", "unseen"}:
        model[name][:] = random.uniform(0.05, 1, model.shapes[name])
    return model


def cuts(length, size):
    for count in range(length):
        for inner in combinations(range(1, length), count):
            chunks = [range(a, b) for a, b in pairwise([0, *inner, length])]
            if max(map(len, chunks)) <= size:
                yield chunks


def chunkings(e, f, size):
    """Lists of (e's chunk, its head, f's chunk, its head, the place of f's chunk), in e's order."""
    for e_chunks, f_chunks in product(cuts(len(e), size), cuts(len(f), size)):
        if len(e_chunks) == len(f_chunks):
            for places in permutations(range(len(f_chunks))):
                matched = [f_chunks[place] for place in places]
                for e_heads, f_heads in product(product(*e_chunks), product(*matched)):
                    yield list(zip(e_chunks, e_heads, matched, f_heads, places, strict=True))


def word_alignments(model, e, f, e_chunk, h, f_chunk, g):
    """The parameters, as (table, index), of each way to turn one chunk into another."""
    c, d, middle = model.vocabulary.e_classes, model.vocabulary.f_classes, model.size - 1
    for choice in product([None, *e_chunk], repeat=len(f_chunk)):
        links, others = dict(zip(f_chunk, choice, strict=True)), set(e_chunk) - {h}
        if links[g] != h or any(choice.count(i) > 1 for i in others):
            continue
        used = [
            ("head", (e[h], len(e_chunk))),
            ("fertility", (e[h], choice.count(h) - 1)),
            ("head_choice", choice.count(h) - 1),
            ("insertion", (c[e[h]], choice.count(None))),
        ]
        for i in others:
            used.append(("head", (e[i], 0)))
            used.append(("chunk", (middle + h - i, c[e[i]], c[e[h]])))
            used.append(("deletion", (c[e[i]], c[e[h]], int(i not in choice))))
        for j, i in links.items():
            used.append(("null", f[j]) if i is None else ("lexicon", e[i] * F_WORDS + f[j]))
            used.append(("reorder", (-1 if i is None else c[e[i]], d[f[j]], middle + j - g)))
        yield used


def derivations(model, e, f, chunking):
    """The probability and the parameters of each derivation that has this chunking."""
    c, d = model.vocabulary.e_classes, model.vocabulary.f_classes
    jumps, last_class, last_place = [], -1, -1
    for _, h, _, g, place in chunking:
        jumps.append(("chunk_reorder", (last_class, d[f[g]], MAX_JUMP + place - last_place)))
        last_class, last_place = c[e[h]], place
    for parts in product(*(word_alignments(model, e, f, *chunk[:4]) for chunk in chunking)):
        used = jumps + [parameter for part in parts for parameter in part]
        yield math.prod(model[name][index] for name, index in used), used


def expectation(model, e, f, chunkings):
    """The likelihood of these chunkings, and the expected counts among them."""
    total, counts = 0.0, np.zeros(len(model.probabilities))
    tables = {name: model.part(counts, name) for name in model.shapes}
    for chunking in chunkings:
        for probability, used in derivations(model, e, f, chunking):
            total += probability
            for name, index in used:
                tables[name][index] += probability
    return total, counts / total
