"""A method of your own: each node takes the classes of the labels within a few steps of it."""

import numpy as np

from labelspread import Graph, Labels, Method


class NeighbourVote(Method):
    steps: int = 3
    decay: float = 0.5

    def spread(self, graph: Graph, labels: Labels) -> np.ndarray:
        votes = labels.indicator()  # nodes × classes
        scores = votes.copy()
        degrees = np.maximum(graph.degrees, 1e-12)[:, None]
        for _ in range(self.steps):
            votes = self.decay * (graph.adjacency @ votes) / degrees
            scores += votes
        return scores
