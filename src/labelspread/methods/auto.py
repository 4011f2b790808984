"""AutoSpreading: one method for points, graphs, layers and hypergraphs, with nothing to tune."""

from typing import Any

import numpy as np

from labelspread.graph.core import Graph
from labelspread.methods.base import Method, require
from labelspread.methods.labels import UNKNOWN, Labels
from labelspread.methods.layout import Layout
from labelspread.methods.point_graph import adaptive_graph
from labelspread.methods.sharpening import Sharpener
from labelspread.methods.walks import views_of

REACH = 30  # hops; a diffusion says little about nodes that are further than this from every label


class AutoSpreading(Method):
    """Diffuses the labels near and far, then sharpens the result, weighing every step on held-out labels.

    docs/leaderboard.md describes it. The parameters exist to switch its parts off, and need no tuning.

    Parameters
    ----------
    rounds : of sharpening.
    shares : the sizes of the classes. `labelled` trusts the labels' shares, `equal` assumes equal sizes, `free`
        estimates them, and `auto` keeps whichever fits the graph and the held-out labels best.
    use_triangles : whether long walks prefer edges that lie in triangles.
    learn_weights : whether held-out labels weigh the layers and the kinds of evidence.

    >>> path = Graph(np.eye(6, k=1) + np.eye(6, k=-1))
    >>> AutoSpreading().fit(path, ["left", None, None, None, None, "right"]).transduction_.tolist()
    ['left', 'left', 'left', 'right', 'right', 'right']
    """

    n_neighbors: int = 5
    rounds: int = 7
    shares: str = "auto"
    use_triangles: bool = True
    learn_weights: bool = True

    def check(self) -> None:
        require(self.rounds >= 0, "rounds", self.rounds, "at least 0")
        require(
            self.shares in ("auto", "labelled", "equal", "free"), "shares", self.shares, "auto, labelled, equal or free"
        )

    def graph_from_points(self, points: Any) -> Graph:
        return adaptive_graph(points, min(self.n_neighbors, points.shape[0] - 1))

    def prepare(self, graph: Graph) -> None:
        for view in graph.shared(views_of, self.use_triangles):
            _ = view.far

    def spread(self, graph: Graph, labels: Labels) -> np.ndarray:
        layout, hops = graph.shared(Layout), graph.hops_from(labels.nodes)
        present = np.zeros((graph.components.max() + 1, labels.n_classes), bool)
        present[graph.components[labels.nodes], labels.classes] = True
        contested = (present.sum(axis=1) > 1)[graph.components] & (hops <= REACH)

        codes = np.full(graph.n_nodes, UNKNOWN)
        codes[labels.nodes] = labels.classes
        views, rng = graph.shared(views_of, self.use_triangles), np.random.default_rng(self.random_state)
        sharpener = Sharpener(
            views,
            Labels.from_codes(codes[layout.order], labels.n_classes),
            contested[layout.order],
            self.learn_weights,
            rng,
        )
        shares, beliefs = sharpener.best(self.shares, self.rounds)
        by_layer = np.bincount([view.layer for view in views], sharpener.view_weights)
        self.details_ = {"shares": shares} | ({"layer_weights": [by_layer.tolist()]} if len(by_layer) > 1 else {})

        scores = beliefs[layout.position] * present[graph.components]
        if (remote := np.isfinite(hops) & (hops > REACH)).any():
            to_class = np.column_stack(
                [graph.hops_from(labels.of_class(number))[remote] for number in range(labels.n_classes)]
            )
            scores[remote] = to_class == hops[remote, None]
        return scores
