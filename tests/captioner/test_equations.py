"""The fast captioner against the paper's equations and Algorithm 1, written out literally."""

from itertools import product

import numpy as np
import pytest
import torch

from pictolex.captioner.batches import CaptionSet
from pictolex.captioner.beam import beam_search
from pictolex.captioner.localization import Localizer, Sentence
from pictolex.captioner.model import Captioner
from pictolex.config.captioner import BeamSettings, CaptionerSettings

WORDS = {"de": ["ein", "hund", "rot"], "en": ["a", "dog", "red", "runs"]}
REGIONS, CHANNELS, WIDTH = 4, 5, 6
CPU = torch.device("cpu")


def random_model(seed, pooling="attention"):
    torch.manual_seed(seed)
    settings = CaptionerSettings(width=WIDTH, attention_width=3, dropout=0, pooling=pooling)
    model = Captioner(settings, WORDS, CHANNELS)
    for tensor in model.state_dict().values():
        tensor.normal_(std=0.8)
    model.grid_scale.fill_(1.5)
    return model


def random_grids(seed, photos):
    return np.random.default_rng(seed).normal(size=(photos, REGIONS, CHANNELS)).astype(np.float16)


def regions_of(model, grid):
    centred = torch.from_numpy(grid).to(model.grid_mean.dtype) - model.grid_mean
    return model.projection(centred / model.grid_scale)


def log_probabilities(model, language, a, sentence):
    """Equations 2 to 6 for one caption and the regions `a`, with torch's own LSTM cell."""
    first = model.first_row[language]
    rows = slice(first, first + len(WORDS[language]) + 2)
    embeddings, bias = model.embeddings[rows], model.output_bias[rows]

    def in_torch_order(gates):
        output, keep, forget, update = gates.chunk(4)
        return torch.cat([keep, forget, update, output])

    from_context, from_state = in_torch_order(model.state_gates.weight).chunk(2, 1)
    from_input = torch.cat([in_torch_order(model.word_gates.weight), from_context], 1)
    gate_bias = in_torch_order(model.word_gates.bias)
    h = c = w = a.new_zeros(1, WIDTH)
    result = []
    for symbol in sentence:
        energies = torch.cat(
            [model.energy(torch.tanh(model.key(a_k) + model.query(h[0]))) for a_k in a]
        )
        alpha = energies.exp() / energies.exp().sum()
        context = sum(alpha[k] * a[k] for k in range(len(a)))
        inputs = torch.cat([w, context[None]], 1)
        h, c = torch.lstm_cell(inputs, (h, c), from_input, from_state, gate_bias, 0 * gate_bias)
        result.append((embeddings @ h[0] + bias).log_softmax(0)[symbol])
        w = embeddings[symbol][None]
    return torch.stack(result)


@pytest.mark.parametrize("pooling", ["attention", "mean"])
@pytest.mark.parametrize("seed", range(3))
def test_loss_and_gradients_are_those_of_equation_7(seed, pooling):
    rng, model = np.random.default_rng(seed), random_model(seed, pooling).double()
    grids, lengths = random_grids(seed, 3).astype(np.float64), rng.integers(1, 7, 9)
    languages, photos = rng.integers(2, size=9), rng.integers(3, size=9)
    sentences = [rng.integers(5, size=n) for n in lengths]
    starts, first_rows = np.cumsum(lengths) - lengths, np.array([0, 5, 11])
    captions = CaptionSet(
        np.concatenate(sentences), starts, lengths, languages, photos, first_rows, [], grids
    )

    losses = model(captions.batch(np.arange(9), CPU), torch.float64)

    expected = torch.zeros(2, dtype=torch.float64)
    for language, photo, sentence in zip(languages, photos, sentences, strict=True):
        a = regions_of(model, grids[photo])
        a = a if pooling == "attention" else a.mean(0, keepdim=True)
        expected[language] -= log_probabilities(model, list(WORDS)[language], a, sentence).sum()
    torch.testing.assert_close(losses, expected.float())
    fast, slow = (
        torch.autograd.grad(x.sum(), list(model.parameters())) for x in (losses, expected)
    )
    torch.testing.assert_close(fast, slow, atol=1e-5, rtol=1e-5)


@torch.no_grad()
def algorithm_1(model, language, a, sentence):
    weights, vectors = [], []
    for t in range(len(sentence)):
        p = []
        for a_k in a:
            p.append(log_probabilities(model, language, a_k[None], sentence[: t + 1])[t].exp())
        alpha = [p_k / sum(p) for p_k in p]
        weights.append(torch.stack(alpha))
        vectors.append(sum(alpha[k] * a[k] for k in range(len(a))))
    return torch.stack(weights), torch.stack(vectors)


@pytest.mark.parametrize("seed", range(3))
def test_localization_is_algorithm_1(seed):
    model, grids = random_model(seed).eval(), random_grids(seed, 2)
    sentences = [
        Sentence(0, [0, 1, 3, 4], range(4)),
        Sentence(0, [0, 1, 2], range(3)),  # shares a prefix with the first
        Sentence(1, [0, 1, 3, 4], range(4)),  # the first again, on another photo
        Sentence(1, [2, 4, 1, 0, 0], [1, 3]),
    ]

    found = Localizer(model, "en", torch.float32).localize(grids, sentences)

    literal = [
        [
            part[list(s.wanted)]
            for part in algorithm_1(model, "en", regions_of(model, grids[s.photo]), s.symbols)
        ]
        for s in sentences
    ]
    torch.testing.assert_close(
        list(found), [torch.cat(parts) for parts in zip(*literal, strict=True)]
    )


@pytest.mark.parametrize("seed", range(4))
@torch.no_grad()
def test_a_beam_that_holds_everything_finds_the_most_probable_caption(seed):
    model, grids, end = random_model(seed).eval(), random_grids(seed, 3), 4
    model.embeddings *= 4  # so that the best caption is not always the shortest

    found = beam_search(model, "de", grids, BeamSettings(size=27, max_length=3), torch.float32)

    captions = [c for length in (1, 2, 3) for c in product(range(3), repeat=length)]
    for grid, caption in zip(grids, found, strict=True):
        a = regions_of(model, grid)
        best = max(captions, key=lambda c: log_probabilities(model, "de", a, [*c, end]).sum())
        assert caption == [WORDS["de"][word] for word in best]
