"""The papers' data and draws, against the authors' own counts and means."""

import numpy as np
import pytest
import scipy.sparse as sp

from labelspread import GMM, MULTI, NHOLS, Graph, MeanPropagation
from labelspread.datasets import generators, papers
from labelspread.datasets.generators import Draw
from labelspread.experiments.draws import multilayer_draw, nhols_draw
from labelspread.experiments.reproduction import read_published
from labelspread.methods.matching import greedy_matches
from labelspread.pipeline.project import project_root

PUBLISHED = read_published(project_root() / "data" / "published").set_index(
    ["dataset", "setting", "percent_labeled", "method"]
)


def draw(number=0):
    return Draw(0, number, np.random.default_rng(number))


def matched(model, graph, truth, known):
    predicted = model.fit(graph, known).transduction_
    return greedy_matches(truth[known < 0], predicted[known < 0], truth.max() + 1)[0] / (known < 0).sum()


@pytest.mark.parametrize(("school", "counts"), [("Caltech36", (590, 12_822, 8)), ("Rice31", (3560, 158_914, 9))])
def test_schools_have_the_authors_nodes_edges_and_dorms(paper_file, school, counts):
    graph, dorms = papers.facebook100(paper_file(f"facebook100/{school}.mat"))
    assert (graph.n_nodes, graph.adjacency.nnz // 2, dorms.max() + 1) == counts


def test_nhols_is_near_its_published_accuracy_on_optdigits(paper_file):
    points, truth = papers.uci(paper_file("uci/optdigits.csv"))
    graph, draws = Graph.from_points(points), [nhols_draw(truth, 1.3, np.random.default_rng(k)) for k in range(5)]
    ours = [(NHOLS(mixing="l2", max_iter=40).fit(graph, y).transduction_ == truth)[y < 0].mean() for y in draws]
    assert np.mean(ours) == pytest.approx(PUBLISHED.published["optdigits", "original", 1.3, "nhols-l2"], abs=0.015)


@pytest.mark.parametrize(
    ("name", "model", "tolerance"),
    [
        ("aggr", MeanPropagation(), 1e-6),
        ("union", MeanPropagation(mean="max"), 1e-6),
        ("multi", MULTI(), 1e-3),
        ("gmm", GMM(), 0.01),
    ],
)
def test_the_published_means_on_3sources(paper_file, name, model, tolerance):
    graph, truth = papers.multilayer(paper_file("multilayer/3sources.mat"))
    ours = np.mean([matched(model, graph, truth, multilayer_draw(truth, 10, 0, trial)) for trial in range(5)])
    assert ours == pytest.approx(PUBLISHED.published["3sources", "original", 10, name], abs=tolerance)


def test_the_informative_generator_gives_the_published_mean():
    instances = [generators.informative(draw(k), 1200, 6).interleaved(draw().rng) for k in range(5)]
    ours = [matched(MeanPropagation(), it.graph, it.truth, multilayer_draw(it.truth, 20, 0, 0)) for it in instances]
    assert np.mean(ours) == pytest.approx(PUBLISHED.published["informative", "std=6", 20, "aggr"], abs=1e-5)


def test_the_block_model_has_its_densities():
    dataset = generators.block_model(draw(), [100, 200, 400], 0.1, 4)
    members, sizes = sp.csr_array(np.eye(3)[dataset.truth]), np.array([100, 200, 400])
    density = (members.T @ dataset.graph.adjacency @ members).toarray() / (np.outer(sizes, sizes) - np.diag(sizes))
    np.testing.assert_allclose(density, 0.025 + 0.075 * np.eye(3), rtol=0.12)


def test_interleaving_hides_the_classes_and_keeps_the_graph():
    ordered = generators.block_model(draw(), [100, 200, 400], 0.1, 4)
    mixed = ordered.interleaved(draw().rng)
    back = np.argsort(mixed.truth, kind="stable")
    assert abs(np.corrcoef(mixed.truth, np.arange(700))[0, 1]) < 0.1
    assert not (mixed.graph.adjacency[back][:, back] != ordered.graph.adjacency).nnz


def test_label_counts_follow_each_papers_rule():
    truth = np.repeat([0, 1, 2], [6000, 1001, 1])
    assert np.bincount(nhols_draw(truth, 0.1, draw().rng) + 1)[1:].tolist() == [6, 2, 1]
    assert np.bincount(multilayer_draw(truth, 0.1, 0, 0) + 1)[1:].tolist() == [6, 2, 1]
    assert (multilayer_draw(truth, 10, 0, 0) != multilayer_draw(truth, 10, 1, 0)).any()
