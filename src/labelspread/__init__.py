"""Semi-supervised learning on graphs, hypergraphs, layers and points."""

from importlib import import_module
from typing import Any

# Imported on first use: the command answers at once, and torch stays optional.
HOMES = {
    "Graph": "graph.core",
    "Labels": "methods.labels",
    "Method": "methods.base",
    "AutoSpreading": "methods.auto",
    "NHOLS": "methods.nhols",
    "LabelSpreading": "methods.label_spreading",
    "NFOLS": "methods.nfols",
    "HTV": "methods.htv",
    "GCN": "methods.networks",
    "GraphSAGE": "methods.networks",
    "Planetoid": "methods.planetoid",
    "MeanPropagation": "methods.mean_propagation",
    "BINOM": "methods.bilevel",
    "MULTI": "methods.bilevel",
    "SGMI": "methods.sgmi",
    "AGML": "methods.agml",
    "SMACD": "methods.smacd",
    "GMM": "methods.gmm",
    "Poisson": "methods.poisson",
    "PoissonMBO": "methods.poisson",
    "CorrectAndSmooth": "methods.correct_and_smooth",
    "assess": "methods.confidence",
}


def __getattr__(name: str) -> Any:
    if name not in HOMES:
        raise AttributeError(f"module 'labelspread' has no attribute {name!r}")
    return getattr(import_module(f"labelspread.{HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(HOMES)
