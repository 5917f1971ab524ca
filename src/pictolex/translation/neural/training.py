"""Training the network. Orthogonalized updates (Muon) make a few passes enough."""

import copy

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from pictolex.alignment.bitext import Bitext
from pictolex.config.translation import NetworkSettings
from pictolex.translation.neural.network import EDGE, LAYERS, Network, as_matrix, padded_lengths
from pictolex.translation.neural.noise import add_noise
from pictolex.vision.devices import choose_dtype

LABEL_SMOOTHING = 0.1
WEIGHT_DECAY = 0.1
MOMENTUM = 0.9
WARM_UP = 0.03


def train_network(
    bitext: Bitext, settings: NetworkSettings, synthetic: bool, device: torch.device, seed: int
) -> Network:
    """Both sides are in the network's own ids. A `synthetic` source side is a machine's."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    sizes = len(bitext.source.words), len(bitext.target.words)
    network = Network(*sizes, settings.width, settings.dropout).to(device)
    counts = bitext.target.counts + 1.0
    counts[EDGE] += len(bitext)
    network.bias.data.copy_(torch.from_numpy(np.log(counts / counts.mean()).astype(np.float32)))
    dtype = choose_dtype(settings.precision, device)
    working = copy.deepcopy(network).to(dtype)
    optimizer = _Optimizer(network, working)
    epochs = [bitext] * settings.epochs
    if synthetic:
        epochs = [Bitext(add_noise(own.source, random), own.target) for own in epochs[::2]]
    batches = [
        (own, rows) for own in epochs for rows in _batches(own, settings.batch_words, random)
    ]
    for step, (own, rows) in enumerate(tqdm(batches, "Training the network")):
        _backpropagate(working, own.select(rows), device)
        done = (step + 0.5) / len(batches)
        optimizer.step(settings.learning_rate * min(done / WARM_UP, 1, 1.5 * (1 - done)))
    return network.cpu().eval()


def _batches(bitext: Bitext, words: int, random: np.random.Generator) -> list[np.ndarray]:
    lengths = padded_lengths(bitext.source)
    order = np.argsort(bitext.target.lengths + 2 * random.random(len(bitext)))
    batches: list[np.ndarray] = []
    for length in np.unique(lengths):
        rows = order[lengths[order] == length]
        batches += np.array_split(rows, min(len(rows), -(-len(rows) * length // words)))
    return [batches[n] for n in random.permutation(len(batches))]


def _backpropagate(network: Network, batch: Bitext, device: torch.device) -> None:
    source = as_matrix(batch.source, padded_lengths(batch.source)[0]).to(device)
    target = as_matrix(batch.target, batch.target.lengths.max() + 1).to(device)
    previous = target.roll(1, 1)
    real = previous != EDGE
    real[:, 0] = True
    states = network.decode(previous, network.encode(source), [None] * LAYERS)[0][real]
    logits = network.logits(states)
    # The gradient of cross-entropy, written out, takes a third of autograd's passes over logits.
    gradient = logits.detach().softmax(-1).sub_(LABEL_SMOOTHING / logits.shape[1])
    gradient[torch.arange(len(gradient)), target[real]] -= 1 - LABEL_SMOOTHING
    logits.backward(gradient)


class _Optimizer:
    """Muon for the layers' matrices and AdamW for the rest, on float32 copies of the weights.

    `torch.optim.Muon` always computes in bfloat16, which most CPUs can only emulate.
    """

    def __init__(self, network: Network, working: Network) -> None:
        self.pairs = list(zip(network.parameters(), working.parameters(), strict=True))
        self.dtype = working.bias.dtype
        self.momenta = {
            weight: torch.zeros_like(weight)
            for name, weight in network.named_parameters()
            if "weight" in name
        }
        others = [weight for weight in network.parameters() if weight not in self.momenta]
        self.adam = torch.optim.AdamW(others, betas=(0.9, 0.98), fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for weight, working in self.pairs:
            assert working.grad is not None
            weight.grad, working.grad = working.grad.float(), None
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()
        for weight, momentum in self.momenta.items():
            assert weight.grad is not None
            momentum.lerp_(weight.grad, 1 - MOMENTUM)
            update = _orthogonalized(weight.grad.lerp_(momentum, MOMENTUM).to(self.dtype))
            weight.mul_(1 - rate * WEIGHT_DECAY)
            weight.sub_(update, alpha=rate * 0.2 * max(weight.shape) ** 0.5)
        for weight, working in self.pairs:
            working.copy_(weight)


def _orthogonalized(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps that bring every singular value near one (Jordan et al. 2024)."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalized(matrix.T).T
    x = matrix / (matrix.norm() + 1e-12)
    for _ in range(4):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x
