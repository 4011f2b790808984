"""Two-layer networks from torch-geometric, evaluated on the whole graph or only around some nodes."""

import sys
import warnings
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
import scipy.sparse as sp
import torch
from torch.nn.functional import embedding_bag

from labelspread.graph.core import Graph, without_loops

if sys.version_info >= (3, 15):
    raise ImportError("the networks need Python 3.14, because torch-geometric cannot build its layers on 3.15")
with warnings.catch_warnings(action="ignore", category=FutureWarning):  # about TorchScript, which we do not use
    from torch_geometric.nn import GCNConv, SAGEConv
    from torch_geometric.utils import scatter

# Logits of some nodes, from a network's current weights.
View = Callable[["TwoLayers"], torch.Tensor]


def on_gpu(device: str) -> bool:
    """There, torch's sparse products vary from run to run and lack a maximum, so we gather by index instead."""
    return torch.device(device).type == "cuda"


def _indices(device: str, *arrays: Any) -> list[torch.Tensor]:
    return [torch.tensor(np.asarray(array), dtype=torch.int64, device=device) for array in arrays]


def as_tensor(matrix: Any, device: str) -> torch.Tensor:
    if not sp.issparse(matrix):
        return torch.tensor(matrix, dtype=torch.float32, device=device)
    rows = sp.csr_array(matrix).sorted_indices()
    starts, columns = (torch.tensor(part, dtype=torch.int32) for part in (rows.indptr, rows.indices))
    with warnings.catch_warnings(action="ignore"):  # torch calls its CSR tensors a beta feature
        values = torch.tensor(rows.data, dtype=torch.float32)
        return torch.sparse_csr_tensor(starts, columns, values, rows.shape).to(device)


class _Product(torch.autograd.Function):
    """A constant matrix times weights. Its transpose is given: torch would rebuild a sparse one at every step."""

    @staticmethod
    def forward(context: Any, matrix: torch.Tensor, transpose: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
        context.transpose = transpose
        return matrix @ weights.contiguous()

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[None, None, torch.Tensor]:
        return None, None, context.transpose @ gradient.contiguous()


def _times(matrix: Any, device: str) -> Callable[[torch.Tensor], torch.Tensor]:
    if not sp.issparse(matrix):
        return as_tensor(matrix, device).matmul
    if on_gpu(device):
        rows = sp.csr_array(matrix)
        (columns, starts), values = _indices(device, rows.indices, rows.indptr[:-1]), as_tensor(rows.data, device)
        return lambda weights: embedding_bag(
            columns, weights.contiguous(), starts, mode="sum", per_sample_weights=values
        )
    forward, backward = as_tensor(matrix, device), as_tensor(matrix.T, device)
    return lambda weights: _Product.apply(forward, backward, weights)


def node_inputs(graph: Graph, standardise: bool) -> Any:
    """The graph's features, or one-hot identities where it has none."""
    if graph.features is None:
        return sp.eye_array(graph.n_nodes, format="csr")
    if not standardise or sp.issparse(graph.features):
        return graph.features.astype(np.float64)
    spread = graph.features.std(axis=0)
    return (graph.features - graph.features.mean(axis=0)) / np.where(spread > 0, spread, 1)


def _dense_inputs(graph: Graph, standardise: bool) -> torch.Tensor:
    inputs = graph.shared(node_inputs, standardise).astype(np.float32)
    return torch.from_numpy(inputs.toarray() if sp.issparse(inputs) else inputs)


class TwoLayers(torch.nn.Module):
    """layer → ReLU → dropout → layer. Subclasses add the shortcut, which equals the plain layers at chosen nodes."""

    weighted: ClassVar[bool]

    def __init__(self, n_inputs: int, width: int, n_classes: int, dropout: float) -> None:
        super().__init__()
        self.first, self.second, self.dropout = self.layer(n_inputs, width), self.layer(width, n_classes), dropout

    def activate(self, hidden: torch.Tensor) -> torch.Tensor:
        if not (self.training and self.dropout):
            return hidden.relu()
        return hidden.relu() * torch.rand_like(hidden).ge_(self.dropout).div_(1 - self.dropout)

    @classmethod
    def whole_graph(cls, graph: Graph, standardise: bool, nodes: np.ndarray, device: str) -> View:
        inputs = graph.shared(_dense_inputs, standardise).to(device)
        edges = cls.links(graph).tocoo()
        if on_gpu(device):
            links = _indices(device, edges.coords) + [as_tensor(edges.data, device)] * cls.weighted
        else:
            links = [as_tensor(edges, device)]
        return lambda network: network.second(network.activate(network.first(inputs, *links)), *links)[nodes]


class GCNLayers(TwoLayers):
    weighted = True

    @staticmethod
    def layer(n_inputs: int, n_outputs: int) -> torch.nn.Module:
        return GCNConv(n_inputs, n_outputs, add_self_loops=False)

    @staticmethod
    def links(graph: Graph) -> sp.csr_array:
        """A with its largest weight, and its diagonal, set to 1."""
        return without_loops(graph.adjacency) / (graph.adjacency.max() or 1) + sp.eye_array(graph.n_nodes)

    @classmethod
    def aggregate_once(cls, graph: Graph, standardise: bool) -> tuple[sp.csr_array, Any]:
        links = cls.links(graph)
        scale = sp.diags_array(links.sum(axis=1) ** -0.5)
        smoother = sp.csr_array(scale @ links @ scale)
        return smoother, smoother @ graph.shared(node_inputs, standardise)

    @classmethod
    def around(cls, graph: Graph, standardise: bool, nodes: np.ndarray, device: str) -> View:
        smoother, smoothed = graph.shared(cls.aggregate_once, standardise)
        near = np.unique(smoother[nodes].indices)
        first, second = _times(smoothed[near], device), _times(smoother[nodes][:, near], device)

        def logits(network: TwoLayers) -> torch.Tensor:
            hidden = network.activate(first(network.first.lin.weight.T) + network.first.bias)
            return second(network.second.lin(hidden)) + network.second.bias

        return logits


class SAGELayers(TwoLayers):
    weighted = False

    @staticmethod
    def layer(n_inputs: int, n_outputs: int) -> torch.nn.Module:
        return SAGEConv(n_inputs, n_outputs, aggr="max")

    @staticmethod
    def links(graph: Graph) -> sp.csr_array:
        return graph.adjacency.sign()

    @classmethod
    def aggregate_once(cls, graph: Graph, standardise: bool) -> tuple[sp.csr_array, Any]:
        """The links, and each node's input beside the entrywise maximum of its neighbours' inputs."""
        links, inputs = cls.links(graph), graph.shared(node_inputs, standardise)
        if graph.features is None:
            return links, sp.hstack([inputs, links], format="csr")
        inputs = inputs.toarray() if sp.issparse(inputs) else inputs
        return links, np.hstack([inputs, _neighbour_maximum(links, "cpu")(torch.from_numpy(inputs)).numpy()])

    @classmethod
    def around(cls, graph: Graph, standardise: bool, nodes: np.ndarray, device: str) -> View:
        links, inputs = graph.shared(cls.aggregate_once, standardise)
        near = np.union1d(links[nodes].indices, nodes)
        first, largest = _times(inputs[near], device), _neighbour_maximum(links[nodes][:, near], device)
        own = torch.tensor(np.searchsorted(near, nodes), device=device)

        def logits(network: TwoLayers) -> torch.Tensor:
            weights = torch.cat([network.first.lin_r.weight.T, network.first.lin_l.weight.T])
            hidden = network.activate(first(weights) + network.first.lin_l.bias)
            return network.second.lin_l(largest(hidden)) + network.second.lin_r(hidden.index_select(0, own))

        return logits


def _neighbour_maximum(links: sp.csr_array, device: str) -> Callable[[torch.Tensor], torch.Tensor]:
    if on_gpu(device):
        rows, columns = _indices(device, *links.tocoo().coords)
        return lambda values: scatter(values[columns], rows, dim_size=links.shape[0], reduce="max")
    columns, starts = _indices(device, links.indices, links.indptr[:-1])
    return lambda values: embedding_bag(columns, values, starts, mode="max")
