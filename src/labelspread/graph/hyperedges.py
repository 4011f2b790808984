"""Hyperedges of any size and weight."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import scipy.sparse as sp

MAX_PAIRS = 100_000_000


@dataclass(frozen=True)
class Hyperedges:
    """`members` has a row per hyperedge and a column per node; `weights` has an entry per row."""

    members: sp.csr_array
    weights: np.ndarray

    @classmethod
    def from_lists(cls, lists: Iterable[Iterable[int]], n_nodes: int | None, weights: Any) -> Hyperedges:
        """A repeated member counts once. A hyperedge of one node, or of weight zero, is dropped."""
        sets = [sorted(set(members)) for members in lists]
        sizes = np.array([len(members) for members in sets], dtype=np.int64)
        nodes = np.array(list(chain.from_iterable(sets)))
        if len(nodes) and nodes.dtype.kind not in "iu":
            raise ValueError("the members of a hyperedge must be whole node numbers")
        n_nodes = int(nodes.max(initial=-1)) + 1 if n_nodes is None else n_nodes
        if len(outside := np.flatnonzero((nodes < 0) | (nodes >= n_nodes))):
            row = np.searchsorted(np.cumsum(sizes), outside[0], side="right")
            raise ValueError(f"hyperedge {row} names node {nodes[outside[0]]}, outside 0 to {n_nodes - 1}")
        weights = np.ones(len(sets)) if weights is None else np.asarray(weights, dtype=np.float64)
        if weights.shape != sizes.shape:
            raise ValueError(f"there are {len(sets)} hyperedges but {weights.size} weights")
        if len(bad := np.flatnonzero(~np.isfinite(weights) | (weights < 0))):
            raise ValueError(
                f"hyperedge {bad[0]} has weight {weights[bad[0]]}; weights must be finite and not negative"
            )
        members = sp.csr_array(
            (np.ones(len(nodes)), nodes.astype(np.int64), np.r_[0, np.cumsum(sizes)]), shape=(len(sets), n_nodes)
        )
        kept = np.flatnonzero((sizes > 1) & (weights > 0))
        return cls(members[kept], weights[kept])

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.members.indptr)

    def star_expansion(self) -> sp.csr_array:
        """A graph of the nodes, then one more node for each hyperedge, joined to its members."""
        return sp.block_array([[None, self.members.T], [self.members, None]], format="csr")

    def clique_expansion(self) -> sp.csr_array:
        """The graph that links each pair in a hyperedge e with its weight divided by |e| − 1."""
        if (pairs := int((self.sizes.astype(np.int64) ** 2).sum())) > MAX_PAIRS:
            raise ValueError(
                f"this method needs the hyperedges as {pairs:,} node pairs, more than the limit of {MAX_PAIRS:,}; "
                "auto, NHOLS, label spreading and Poisson learning do not"
            )
        linked = sp.triu(self.members.T @ sp.diags_array(self.weights / (self.sizes - 1)) @ self.members, 1)
        return sp.csr_array(linked + linked.T).sorted_indices()
