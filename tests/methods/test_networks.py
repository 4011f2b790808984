import copy

import numpy as np
import pytest
import torch
from cases import accuracy, awkward_matrix, blocks, reveal

from labelspread import GCN, Graph, GraphSAGE
from labelspread.methods.network_layers import GCNLayers, SAGELayers
from labelspread.methods.planetoid import Classifier

FEATURES = np.random.default_rng(1).normal(size=(24, 5))
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.parametrize("features", [None, FEATURES], ids=["one-hot", "features"])
@pytest.mark.parametrize("layers", [GCNLayers, SAGELayers])
def test_the_shortcut_has_the_logits_and_gradients_of_the_plain_layers(layers, features):
    graph, nodes = Graph(awkward_matrix(1), features), np.array([0, 4, 22, 23])
    torch.manual_seed(1)
    network, results = layers(24 if features is None else 5, 8, 3, dropout=0), []
    for view in (layers.whole_graph, layers.around):
        network.zero_grad()
        logits = view(graph, True, nodes, "cpu")(network)
        logits.square().sum().backward()
        results.append([logits.detach(), *(weights.grad.clone() for weights in network.parameters())])
    torch.testing.assert_close(*results, atol=1e-5, rtol=1e-4)


@needs_gpu
@pytest.mark.parametrize("features", [None, FEATURES], ids=["one-hot", "features"])
@pytest.mark.parametrize("view", ["whole_graph", "around"])
@pytest.mark.parametrize("layers", [GCNLayers, SAGELayers])
def test_a_gpu_gives_the_logits_and_gradients_of_the_cpu(layers, view, features):
    graph, nodes = Graph(awkward_matrix(1), features), np.array([0, 4, 22, 23])
    torch.manual_seed(1)
    network, results = layers(24 if features is None else 5, 8, 3, dropout=0), []
    for device in ("cpu", "cuda"):
        placed = copy.deepcopy(network).to(device)
        logits = getattr(layers, view)(graph, True, nodes, device)(placed)
        logits.square().sum().backward()
        results.append([logits.detach().cpu(), *(weights.grad.cpu() for weights in placed.parameters())])
    torch.testing.assert_close(*results, atol=1e-5, rtol=1e-4)


@needs_gpu
@pytest.mark.parametrize("shortcut", [True, False])
@pytest.mark.parametrize("network", [GCN, GraphSAGE])
def test_a_fit_on_a_gpu_is_accurate_and_repeats_exactly(network, shortcut):
    graph, truth = blocks((150, 150, 150))
    known = reveal(truth, 40)
    first, second = (network(device="cuda", shortcut=shortcut).fit(graph, known) for _ in range(2))
    assert accuracy(first, truth, known) > 0.8
    np.testing.assert_array_equal(first.scores_, second.scores_)
    assert not torch.are_deterministic_algorithms_enabled()


def test_a_fit_leaves_torchs_own_random_state_alone():
    graph, truth = blocks()
    before = torch.get_rng_state()
    GCN(epochs=2).fit(graph, reveal(truth, 3))
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
def test_an_absent_device_is_named():
    graph, truth = blocks()
    with pytest.raises(ValueError, match="device must be one that this machine has"):
        GCN(device="cuda").fit(graph, reveal(truth, 3))


@pytest.mark.parametrize("features", [None, FEATURES], ids=["one-hot", "features"])
def test_planetoid_descends_the_gradient_that_torch_finds(features):
    rng, nodes, classes = np.random.default_rng(1), np.array([1, 4, 9, 20]), np.array([0, 2, 1, 2])
    model = Classifier(features, rng.normal(size=(24, 6)), 3, rng)
    before = [
        torch.tensor(part, requires_grad=True)
        for part in copy.deepcopy([*model.weights, model.biases, model.embedding])
    ]
    first, second, third, biases, embedding = before
    inputs = torch.tensor(np.eye(24) if features is None else features)
    logits = [inputs[nodes] @ first + biases[0], embedding[nodes] @ second + biases[1]]
    logits.append(torch.cat([part.softmax(1) for part in logits], 1) @ third + biases[2])
    sum(torch.nn.functional.cross_entropy(part, torch.tensor(classes)) for part in logits).backward()
    model.descend(nodes, classes, 0.1)
    for found, start in zip([*model.weights, model.biases, model.embedding], before, strict=True):
        np.testing.assert_allclose(found, (start - 0.1 * start.grad).detach(), atol=1e-12)
