import pickle

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from cases import awkward_matrix, clique_edges, from_edges
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import dijkstra

from labelspread import Graph
from labelspread.graph.core import without_loops
from labelspread.graph.store import pack_graph, unpack_graph
from labelspread.graph.triangles import TooManyTriangles, list_triangles, triangles_on_edges


@given(st.integers(0, 10**6))
def test_triangles_are_the_three_cliques_of_networkx(seed):
    matrix = awkward_matrix(seed)
    expected = {frozenset(c) for c in nx.enumerate_all_cliques(nx.from_numpy_array(matrix)) if len(c) == 3}
    found = Graph(matrix).triangles.tolist()
    assert len(found) == len(expected)
    assert set(map(frozenset, found)) == expected


@given(st.integers(0, 10**6))
def test_triangles_on_an_edge_are_its_common_neighbours(seed):
    links = without_loops(Graph(awkward_matrix(seed, weighted=False)).adjacency)
    assert triangles_on_edges(links).tolist() == (links @ links).toarray()[links.nonzero()].tolist()


def test_triangles_are_refused_just_past_the_limit():
    links = from_edges(clique_edges(range(10))).adjacency
    assert len(list_triangles(links, limit=120)) == 120
    with pytest.raises(TooManyTriangles, match="more than 119 triangles"):
        list_triangles(links, limit=119)
    assert not triangles_on_edges(links, limit=119).any()


def test_a_hyperedge_links_its_pairs_by_its_weight_over_its_size_less_one():
    graph = Graph.from_hyperedges([[0, 1, 2, 2], [2, 3], [4]], n_nodes=5, weights=[4, 1, 9])
    assert graph.adjacency.toarray()[2].tolist() == [2, 2, 0, 1, 0]
    assert graph.degrees.tolist() == [4, 4, 5, 1, 0]
    assert graph.hops_from([0]).tolist() == [0, 1, 1, 2, np.inf]


def test_a_huge_clique_expansion_is_refused():
    with pytest.raises(ValueError, match="more than the limit"):
        _ = Graph.from_hyperedges([range(20_000)]).adjacency


def test_networkx_and_torch_geometric_objects_give_the_same_graph():
    from torch_geometric.utils import from_networkx

    club = nx.karate_club_graph()
    data = from_networkx(club)
    data.edge_weight = data.weight
    for graph in (Graph.from_networkx(club), Graph.from_torch_geometric(data)):
        np.testing.assert_array_equal(graph.adjacency.toarray(), nx.to_numpy_array(club))


@pytest.mark.parametrize(
    "graph",
    [
        Graph.from_layers([awkward_matrix(1), awkward_matrix(2)], sp.eye_array(24)),
        Graph.from_hyperedges([[0, 1, 2], [2, 3]], 5, [2, 3], np.eye(5)),
    ],
)
def test_storing_and_pickling_keep_everything(graph):
    for copy in (unpack_graph(pack_graph(graph)), pickle.loads(pickle.dumps(graph))):
        assert repr(copy) == repr(graph)
        assert not (copy.adjacency != graph.adjacency).nnz
        assert not abs(copy.features - graph.features).sum()


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Graph(np.ones((2, 3))), "must be square"),
        (lambda: Graph(np.eye(2), features=np.ones((3, 1))), "features have 3 rows"),
        (lambda: Graph.from_layers([np.eye(2), np.eye(3)]), "of one size"),
        (lambda: Graph.from_points(np.eye(3), n_neighbors=3), "from 1 to 2"),
        (lambda: Graph.from_points([[0.0], [np.nan], [1.0]], 1), "row 1 of the points"),
        (lambda: Graph.from_hyperedges([[0, 1], [1, 7]], n_nodes=3), "hyperedge 1 names node 7"),
        (lambda: Graph.from_hyperedges([[0, 1]], weights=[-1]), "hyperedge 0 has weight -1"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(ValueError, match=message):
        build()


@given(st.integers(0, 10**6), st.sampled_from([0, 1e-20, 0.5]))
@pytest.mark.filterwarnings("ignore:.*not symmetric")
def test_any_one_sided_entry_is_mirrored(seed, extra):
    matrix, (i, j) = awkward_matrix(seed), np.random.default_rng(seed).integers(24, size=2)
    matrix[i, j] += extra
    np.testing.assert_array_equal(Graph(matrix).adjacency.toarray(), np.maximum(matrix, matrix.T))


@given(st.integers(0, 10**6))
def test_hops_are_those_of_dijkstra(seed):
    matrix, sources = awkward_matrix(seed), np.random.default_rng(seed).integers(24, size=3)
    expected = dijkstra(matrix, indices=sources, unweighted=True, min_only=True)
    np.testing.assert_array_equal(Graph(matrix).hops_from(sources), expected)
