"""Rewrites a convolutional network for fast inference, leaving its function unchanged."""

import operator

import torch
from torch import Tensor, fx, nn
from torch.fx.experimental.optimization import fuse


class PackedConvolution(nn.Module):
    """A convolution, then an optional shortcut and ReLU, as one oneDNN call.

    These are the operators that `torch.compile` emits, without its need for a C++ compiler.
    """

    def __init__(self, convolution: nn.Conv2d, relu: bool) -> None:
        super().__init__()
        self.convolution, self.relu = convolution, relu
        self.packed: Tensor | None = None

    def forward(self, x: Tensor, shortcut: Tensor | None = None) -> Tensor:
        conv, onednn = self.convolution, torch.ops.mkldnn
        geometry = (conv.padding, conv.stride, conv.dilation, conv.groups)
        if self.packed is None:  # the best layout depends on the input's shape
            self.packed = onednn._reorder_convolution_weight(conv.weight, *geometry, list(x.shape))
        operands = (self.packed, conv.bias, *geometry)
        activation = "relu" if self.relu else "none"
        if shortcut is None:
            y: Tensor = onednn._convolution_pointwise(x, *operands, activation, [], None)
        else:
            y = onednn._convolution_pointwise.binary(
                x, shortcut, *operands, "add", None, activation, [], None
            )
        return y


def fuse_resnet(network: nn.Module, device: torch.device) -> nn.Module:
    """Fold batch norm into the convolutions and, on an x86 CPU, their additions and ReLUs too."""
    fused = fuse(network)
    assert isinstance(fused, fx.GraphModule)
    if device.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        _drop_identities(fused)
        _pack_convolutions(fused)
    fused.recompile()
    return fused


def _calls(network: fx.GraphModule, node: fx.Node | None, kind: type[nn.Module]) -> bool:
    if node is None or node.op != "call_module":
        return False
    return type(network.get_submodule(str(node.target))) is kind


def _only_user(node: fx.Node) -> fx.Node | None:
    return next(iter(node.users)) if len(node.users) == 1 else None


def _absorb(network: fx.GraphModule, node: fx.Node, into: fx.Node) -> None:
    node.replace_all_uses_with(into)
    network.graph.erase_node(node)


def _drop_identities(network: fx.GraphModule) -> None:
    for node in list(network.graph.nodes):
        if _calls(network, node, nn.Identity):
            _absorb(network, node, node.args[0])


def _pack_convolutions(network: fx.GraphModule) -> None:
    for node in [node for node in network.graph.nodes if _calls(network, node, nn.Conv2d)]:
        user = _only_user(node)
        if user and user.target in (operator.add, operator.iadd) and user.args[:1] == (node,):
            user.prepend(node)  # the shortcut has to be computed first
            node.args += (user.args[1],)
            _absorb(network, user, node)
            user = _only_user(node)
        relu = _calls(network, user, nn.ReLU)
        if user and relu:
            _absorb(network, user, node)
        convolution = network.get_submodule(node.target)
        assert isinstance(convolution, nn.Conv2d)
        network.set_submodule(node.target, PackedConvolution(convolution, relu))
