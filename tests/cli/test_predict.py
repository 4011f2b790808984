"""`labelspread predict`, and the pitfalls that lie in files."""

import csv
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from cases import blocks, clique_edges, path_edges, reveal
from sklearn.datasets import load_digits, make_blobs

from labelspread.cli import predictions
from labelspread.cli.main import main

GRAPH, TRUTH = blocks()
EDGES = list(zip(*GRAPH.adjacency.nonzero(), strict=True))


def write(name, rows):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return name


def sheet(known):
    return [(node, name) for node, name in enumerate(known) if name >= 0]


@pytest.fixture
def predict(tmp_path, monkeypatch, capsys):
    """Returns each node's label, or its status if it has none, and what the command printed."""
    monkeypatch.chdir(tmp_path)

    def run(rows, labels, *more, kind="--edges"):
        main(["predict", kind, write("in.csv", rows), "--labels", write("y.csv", labels), "--out", "out.csv", *more])
        header, *found = csv.reader(Path("out.csv").read_text().splitlines())
        assert header == ["node", "label", "confidence", "status"]
        return {node: label or status for node, label, _, status in found}, capsys.readouterr().out

    return run


def share_right(found, truth):
    return np.mean([found[str(node)] == str(name) for node, name in enumerate(truth)])


def test_the_account_and_the_estimate(predict):
    found, said = predict(EDGES, sheet(reveal(TRUTH, 10)))
    assert share_right(found, TRUTH) == 1
    assert "120 nodes in 1 component(s)" in said and "30 labels in 3 classes" in said
    assert "estimated accuracy 100% (90% interval" in said and "chance level 33%" in said
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert {row["confidence"] for row in rows if row["status"] == "given"} == {"1.0"}
    assert all(0.8 < float(row["confidence"]) < 1 for row in rows if row["status"] == "predicted")


def test_ids_are_verbatim_text(predict):
    rows = [("source", "target"), ("007", "NA"), ("7", "C#"), ("C#", "nan")]
    assert predict(rows, [("007", "01"), ("7", "1")])[0] == {"007": "01", "NA": "01", "7": "1", "C#": "1", "nan": "1"}


def test_only_named_nodes_exist(predict):
    found, _ = predict([("from", "to"), (1, 2), (5_000_000, 9)], [(1, 10), (9, 20)])
    assert found == {"1": "10", "2": "10", "9": "20", "5000000": "20"}


def test_unreachable_isolated_zero_weight_and_tied_nodes_get_their_reason(predict):
    rows = [(0, 1, 1), (1, 2, 1), (2, 3, 0), (4, 5, 1), (6, 6, 1)]
    found, said = predict(rows, [(0, "a"), (2, "b"), (1, ""), (5, -1)])
    assert list(found.values()) == ["a", "undecided", "b", *["unreachable"] * 4]
    assert "4 component(s)" in said and "1 of weight zero" in said


def test_two_triangles_keep_their_own_classes(predict):
    found, _ = predict(clique_edges([0, 1, 2]) + clique_edges([3, 4, 5]), [(0, "b"), (3, "a")])
    assert "".join(found.values()) == "bbbaaa"


def test_on_a_long_path_the_nearer_end_wins(predict):
    assert list(predict(path_edges(2000), [(0, "a"), (1999, "b")])[0].values()) == ["a"] * 1000 + ["b"] * 1000


def test_direction_repeats_and_unit_weights_change_nothing_and_are_counted(predict):
    one_way, labels = [(a, b) for a, b in EDGES if a < b], sheet(reveal(TRUTH, 2))
    predict(EDGES, labels)
    expected = Path("out.csv").read_text()
    _, said = predict([(*edge, 1) for edge in [*one_way, *one_way[:7], (3, 3)]], labels)
    assert Path("out.csv").read_text() == expected
    assert (
        f"7 repeated (the largest weight counts), {len(one_way):,} listed one way only (made symmetric), 1 self-"
        in said
    )


def test_a_label_that_matches_no_node_is_reported(predict):
    assert "1 label(s) match no node, such as '04'" in predict(path_edges(6), [(0, "a"), (5, "b"), ("04", "a")])[1]


def test_a_hub_follows_its_majority_and_given_labels_stay(predict):
    names = ["b"] * 60 + ["a"] * 20
    assert list(predict([(0, k + 1) for k in range(80)], enumerate(names, 1))[0].values()) == ["b", *names]


def test_uneven_labels_do_not_swamp_a_class(predict):
    graph, truth = blocks((150, 150), 0.1, 8)
    assert (
        share_right(predict(zip(*graph.adjacency.nonzero(), strict=True), sheet(reveal(truth, [20, 2])))[0], truth)
        >= 0.98
    )


def test_a_collapse_to_one_class_is_reported(predict):
    _, said = predict([(0, k) for k in range(1, 60)], [(0, "a"), (1, "b")], "--method", "ls")
    assert "nearly every prediction is 'a'" in said


def test_a_graph_with_no_structure_gets_a_warning(predict):
    graph, truth = blocks((300, 300), 0.02, 1)
    assert "do not show that" in predict(zip(*graph.adjacency.nonzero(), strict=True), sheet(reveal(truth, 50)))[1]


def test_layers_are_weighed(predict):
    noise = [
        write(f"{seed}.csv", zip(*blocks(ratio=1, seed=seed)[0].adjacency.nonzero(), strict=True)) for seed in (2, 3)
    ]
    found, said = predict(EDGES, sheet(reveal(TRUTH, 5)), "--edges", noise[0], "--edges", noise[1])
    assert share_right(found, TRUTH) > 0.98
    assert float(said.partition("layer weights: ")[2][:4]) > 0.7


def test_huge_hyperedges_do_not_drown_small_ones(predict):
    rng = np.random.default_rng(1)
    rows = [rng.choice(np.flatnonzero(k % 3 == TRUTH), 3) for k in range(400)] + [rng.permutation(120)[:100]] * 4
    assert share_right(predict(rows, sheet(reveal(TRUTH, 5)), kind="--hyperedges")[0], TRUTH) > 0.95


def test_points_with_one_label_a_class_and_copies(predict):
    points, truth = load_digits(return_X_y=True)
    known = reveal(truth, 1)
    points = np.vstack([points, [points[np.argmax(known == 3)]] * 30])
    found, _ = predict([(node, *row) for node, row in enumerate(points)], sheet(known), kind="--points")
    assert share_right(found, truth) > 0.85 and list(found.values())[-30:] == ["3"] * 30


def test_embeddings_in_npy_and_a_rerun_on_other_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in (1, 2):
        points, truth = make_blobs(10_000, 32, centers=10, cluster_std=4, random_state=seed)
        np.save("x.npy", points)
        main(["predict", "--points", "x.npy", "--labels", write("y.csv", sheet(reveal(truth, 3))), "--out", "out.tsv"])
        assert (np.loadtxt("out.tsv", usecols=1, skiprows=1) == truth).mean() > 0.98


def test_too_many_triangles_are_refused_by_nhols_alone(predict):
    rows, labels = [*clique_edges(range(600)), (600, 601)], [(0, "a"), (601, "b")]
    with pytest.raises(SystemExit, match="more than 20,000,000 triangles"):
        predict(rows, labels, "--method", "nhols-max")
    assert predict(rows, labels)[0]["599"] == "a"


@pytest.mark.parametrize(
    ("rows", "more", "message"),
    [
        ([(0, 1, 1), (1, 2, "nan")], [], "in.csv, row 2"),
        ([(0, 1, 1), (1, 2, -3)], [], "in.csv, row 2"),
        (path_edges(3), ["--method", "nhols_max"], "did you mean 'nhols-max'"),
        (path_edges(3), ["--out", "y.csv"], "would overwrite an input"),
        (path_edges(3), ["--points", "in.csv"], "exactly one of"),
    ],
)
def test_an_error_is_one_line_and_keeps_the_old_output(predict, rows, more, message):
    Path("out.csv").write_text("old")
    with pytest.raises(SystemExit, match=message) as raised:
        predict(rows, [(0, "a"), (2, "b")], *more)
    assert "\n" not in raised.value.code and Path("out.csv").read_text() == "old"


def test_an_interrupted_write_leaves_nothing(tmp_path):
    with pytest.raises(ValueError, match="shorter"):
        predictions.write_predictions(tmp_path / "out.csv", ["a", "b"], ["x"], np.ones(2), ["given"] * 2, False)
    assert not list(tmp_path.iterdir())


def test_text_stays_text_in_a_spreadsheet(predict):
    rows, labels = [("source", "target"), ("=1+1", "-5"), ("@ada", "z")], [("=1+1", "=cmd()"), ("z", "b")]
    assert predict(rows, labels)[0] == {"'=1+1": "'=cmd()", "-5": "'=cmd()", "@ada": "b", "z": "b"}
    assert predict(rows, labels, "--verbatim")[0]["=1+1"] == "=cmd()"
    predict(rows, labels, "--out", "out.xlsx")
    assert ("=1+1", "s") in [(cell.value, cell.data_type) for cell in openpyxl.load_workbook("out.xlsx").active["A"]]


def test_help_loads_no_numerical_library():
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "labelspread", "predict", "--help"], capture_output=True, text=True
    )
    assert "--hyperedges" in ran.stdout and "numpy" not in ran.stderr
