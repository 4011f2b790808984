"""GCN (Kipf and Welling, ICLR 2017) and GraphSAGE (Hamilton, Ying and Leskovec, NeurIPS 2017)."""

import copy
import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import ClassVar

import numpy as np
import torch
from scipy.special import softmax

from labelspread.graph.core import Graph
from labelspread.methods.base import Method, require
from labelspread.methods.labels import Labels
from labelspread.methods.network_layers import GCNLayers, SAGELayers, TwoLayers, View, node_inputs, on_gpu


class Network(Method):
    """A two-layer network on the graph's features, or on one-hot identities, trained by full-batch Adam.

    The defaults train properly. The NHOLS paper's brief protocol is in `config.yaml`.

    Parameters
    ----------
    width, dropout : of the hidden layer.
    epochs : the most steps of Adam.
    learning_rates, weight_decays : every pair is tried; more than one needs `stop_at`.
    stop_at : if set, half of the labels validate. Training stops above this accuracy, and the best step is kept.
    standardise : give each feature mean 0 and variance 1.
    shortcut : train on the labelled nodes' neighbourhood alone, which gives the same logits sooner.
    device : a torch device, such as `cuda`.
    """

    width: int = 64
    dropout: float = 0.5
    epochs: int = 200
    learning_rates: Sequence[float] = (0.01,)
    weight_decays: Sequence[float] = (5e-4,)
    stop_at: float | None = None
    standardise: bool = True
    shortcut: bool = True
    device: str = "cpu"

    layers: ClassVar[type[TwoLayers]]

    def check(self) -> None:
        require(min(self.width, self.epochs) >= 1, "width and epochs", (self.width, self.epochs), "at least 1")
        require(0 <= self.dropout < 1, "dropout", self.dropout, "at least 0 and below 1")
        pairs = len(self.learning_rates) * len(self.weight_decays)
        require(pairs == 1 or (pairs and self.stop_at is not None), "stop_at", self.stop_at, "set, to choose a rate")
        present = not on_gpu(self.device) or torch.cuda.is_available()
        require(present, "device", self.device, "one that this machine has")

    def prepare(self, graph: Graph) -> None:
        if self.shortcut:
            graph.shared(self.layers.aggregate_once, self.standardise)

    def distributions(self, scores: np.ndarray) -> np.ndarray:
        return softmax(scores, axis=1)

    def spread(self, graph: Graph, labels: Labels) -> np.ndarray:
        rng = np.random.default_rng(self.random_state)
        look_at = self.layers.around if self.shortcut else self.layers.whole_graph

        def view(nodes: np.ndarray) -> View:
            return look_at(graph, self.standardise, nodes, self.device)

        train, held = labels.halves(rng) if self.stop_at is not None else (labels, labels)
        held = held if len(held.nodes) else train
        training, validation = view(train.nodes), view(held.nodes)
        targets = torch.tensor(train.classes, dtype=torch.int64, device=self.device)
        shape = (graph.shared(node_inputs, self.standardise).shape[1], self.width, labels.n_classes)

        def accuracy(network: TwoLayers) -> float:
            return float((_evaluate(network, validation).argmax(axis=1) == held.classes).mean())

        with _repeatable(int(rng.integers(2**32)), self.device):
            runs = [
                self._train(self.layers(*shape, self.dropout).to(self.device), training, targets, accuracy, *rates)
                for rates in itertools.product(self.learning_rates, self.weight_decays)
            ]
            return _evaluate(max(runs, key=lambda run: run[0])[1], view(np.arange(graph.n_nodes)))

    def _train(
        self,
        network: TwoLayers,
        training: View,
        targets: torch.Tensor,
        accuracy: Callable[[TwoLayers], float],
        rate: float,
        decay: float,
    ) -> tuple[float, TwoLayers]:
        optimiser = torch.optim.Adam(network.parameters(), lr=rate, weight_decay=decay, fused=True)
        best, best_weights = -1.0, None
        for _ in range(self.epochs):
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(training(network.train()), targets).backward()
            optimiser.step()
            if self.stop_at is not None and (reached := accuracy(network)) > best:
                best, best_weights = reached, copy.deepcopy(network.state_dict())
                if best > self.stop_at:
                    break
        if best_weights:
            network.load_state_dict(best_weights)
        return best, network


@contextmanager
def _repeatable(seed: int, device: str) -> Iterator[None]:
    """Seeds torch and fixes the order of a GPU's sums, then gives the caller's own settings back."""
    switch = on_gpu(device) and not torch.are_deterministic_algorithms_enabled()
    with torch.random.fork_rng(devices=None if on_gpu(device) else []), ExitStack() as restore:
        torch.manual_seed(seed)
        if switch:
            torch.use_deterministic_algorithms(True)
            restore.callback(torch.use_deterministic_algorithms, False)
        yield


def _evaluate(network: TwoLayers, view: View) -> np.ndarray:
    with torch.no_grad():
        return view(network.eval()).cpu().numpy()


class GCN(Network):
    """A graph convolutional network. See `Network` for the parameters."""

    layers = GCNLayers


class GraphSAGE(Network):
    """GraphSAGE with maximum aggregation, which ignores edge weights. See `Network` for the parameters."""

    layers = SAGELayers
