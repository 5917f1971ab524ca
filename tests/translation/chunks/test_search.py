"""With its pruning off, the beam search ranks translations as exhaustive search does."""

import math
from dataclasses import replace
from functools import cache
from itertools import permutations, product

import numpy as np
import pytest
from translation.chunks import paper

from pictolex.alignment.bitext import Bitext, Text
from pictolex.alignment.climbing import log_likelihood
from pictolex.alignment.ibm import train_fertility
from pictolex.config.alignment import IbmSettings
from pictolex.config.chunks import ChunkSettings, SearchSettings
from pictolex.translation.beam.options import PAD
from pictolex.translation.chunks.tables import MAX_JUMP
from pictolex.translation.chunks.training import ExpectationStep
from pictolex.translation.chunks.translator import ChunkTranslator
from pictolex.translation.model4.translator import Model4Translator

UNPRUNED = SearchSettings(insertions=99, candidates=999, options=999, size=5000, threshold=1000)


def random_bitext():
    random = np.random.default_rng(0)
    source = [list(random.choice(list("wxyz"), random.integers(2, 5))) for _ in range(300)]
    target = [list(random.choice(list("abc"), random.integers(2, 7))) for _ in range(300)]
    return Bitext(Text.from_sentences(source, "wxyz"), Text.from_sentences(target, "abc"))


def chunk_translator(size, examples=False, **beam):
    model = paper.random_model(size, seed=size)
    step = ExpectationStep(random_bitext(), model)
    step(model, 0.0, search=True)
    settings = ChunkSettings(search=UNPRUNED.model_copy(update=beam))
    return ChunkTranslator.build(model, step.chunkings, settings, examples), step.chunkings


def assert_ranks_as(translator, f, channel, top=20):
    """`channel` holds the best score of each output, all but the language model's part."""
    outputs = Text.from_sentences((["abc"[word] for word in e] for e in channel), "abc")
    fluency = translator.language_model.score(outputs.tokens, outputs.offsets)
    scores = dict(
        zip(map(tuple, outputs.sentences()), np.add(fluency, [*channel.values()]), strict=True)
    )
    weights = np.array(list(translator.weights.values()))
    sentence = ["wxyz"[word] for word in f]
    found = translator.candidates(sentence, translator.first_stage(sentence), weights, top)
    best = sorted(scores.values(), reverse=True)[:top]
    assert len(set(map(tuple, found.sentences))) == len(best)
    np.testing.assert_allclose(found.features @ weights, best, atol=1e-4)
    np.testing.assert_allclose([scores[tuple(e)] for e in found.sentences], best, atol=1e-4)


def exhaustive_chunk_search(translator, f, outputs_of, reward=lambda e, f: 0):
    model = translator.model
    c, d = model.vocabulary.e_classes, model.vocabulary.f_classes

    @cache
    def scored(chunk):
        found = []
        for e in outputs_of(f[chunk.start : chunk.stop]):
            for h, g in product(range(len(e)), chunk):
                ways = paper.word_alignments(model, e, f, range(len(e)), h, chunk, g)
                best = max(math.prod(model[name][at] for name, at in used) for used in ways)
                score = math.log(best) + reward(e, f[chunk.start : chunk.stop])
                found.append((e, c[e[h]], d[f[g]], score))
        return found

    channel, jumps = {}, np.log(model["chunk_reorder"])
    for chunks in paper.cuts(len(f), model.size):
        for places in permutations(range(len(chunks))):
            for choice in product(*(scored(chunks[place]) for place in places)):
                output, total, last_class, last_place = (), 0.0, -1, -1
                for (e, e_class, f_class, score), place in zip(choice, places, strict=True):
                    total += score + jumps[last_class, f_class, MAX_JUMP + place - last_place]
                    output, last_class, last_place = output + e, e_class, place
                channel[output] = max(total, channel.get(output, -math.inf))
    return channel


def every_output(size):
    return lambda _: [e for n in range(1, size + 1) for e in product(range(3), repeat=n)]


@pytest.mark.parametrize(("size", "f"), [(1, [0, 1, 2, 3]), (2, [2, 0, 1]), (2, [3])])
def test_both_stages_find_the_best_of_all_outputs(size, f):
    translator, _ = chunk_translator(size)
    assert_ranks_as(translator, f, exhaustive_chunk_search(translator, f, every_output(size)))


def test_jumps_over_chunks_that_are_not_cut_yet_are_scored_exactly():
    translator, _ = chunk_translator(3, translations=1, insertions=1)
    f = [0, 1, 2, 3, 1, 0]

    def offered(words):
        options = translator.options(np.array(words))
        whole = options.words[options.covers == 2 ** len(words) - 1].tolist()
        return {tuple(word for word in row if word != PAD) for row in whole}

    assert_ranks_as(translator, f, exhaustive_chunk_search(translator, f, offered))


def test_examples_are_offered_and_rewarded_by_their_count():
    translator, chunkings = chunk_translator(2, examples=True, translations=1, insertions=1)
    plain = dict.fromkeys(translator.weights, 0.0) | chunk_translator(2)[0].weights
    translator = replace(translator, weights=plain | {"example_log_count": 2.0})
    seen_e, seen_f = chunkings.with_joined_neighbours(2)

    def reward(e, f):
        padded = [[*words, PAD][:2] for words in (e, f)]
        count = ((seen_e == padded[0]) & (seen_f == padded[1])).all(axis=1).sum()
        return 2 * math.log(count) if count else -math.inf

    # With so large a bonus, only examples are chosen.
    channel = exhaustive_chunk_search(translator, [1], every_output(2), reward)
    channel = {e: score + 100 for e, score in channel.items() if score > -math.inf}
    translator = replace(translator, weights={**translator.weights, "example": 100.0})
    assert len(channel) > 2
    assert_ranks_as(translator, [1], channel, len(channel))


@pytest.mark.parametrize("f", [[0, 1, 2], [3, 0, 3, 1]])
def test_model4_finds_the_best_of_all_outputs_and_alignments(f):
    bitext, random = random_bitext(), np.random.default_rng(len(f))
    model = train_fertility(bitext, IbmSettings(classes=2)).backward
    tables = {
        name: random.uniform(0.05, 1, old.shape).astype(old.dtype)
        for name in ("translation", "null", "fertility", "head", "rest")
        for old in [getattr(model.tables, name)]
    }
    translator = Model4Translator.build(model, bitext, ChunkSettings(search=UNPRUNED))
    tables = model.tables._replace(**tables, p1=0.4)
    randomized = Model4Translator.build(
        replace(model, tables=tables), bitext, ChunkSettings(search=UNPRUNED)
    )
    translator = replace(translator, tables=randomized.tables)
    # Outputs could be of any length. A toll on words puts the best among the short ones.
    translator = replace(translator, weights={**translator.weights, "words": -5.0})
    # The search leaves out this constant.
    channel, constant = {}, len(f) * math.log(1 - tables.p1)
    for e in every_output(3)(f):
        best = max(
            log_likelihood(tables, *(np.array(words, np.int32) for words in (e, f, links)))
            for links in product(range(-1, len(e)), repeat=len(f))
        )
        channel[e] = best - constant - 5 * len(e)
    assert_ranks_as(translator, f, channel)
