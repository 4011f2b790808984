import gzip
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

from labelspread.datasets.inputs import InputError, Inputs
from labelspread.datasets.reader import read_user_data

EDGES = "source,target,weight\n0,1,1.5\n1,2,2\n2,3,0.25\n"
LABELS = "node,class\n0,red\n3,dark blue\n"
MATRIX = np.array([[0, 1.5, 0, 0], [1.5, 0, 2, 0], [0, 2, 0, 0.25], [0, 0, 0.25, 0]])
POINTS = "id,x,y\n0,1.5,2\n1,3,-4\n2,5,6\n3,7,1e3\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(**options):
    """Text that holds a line break stands for a file with that content."""
    options = {"labels": LABELS} | ({} if options.keys() & {"points", "hyperedges"} else {"edges": EDGES}) | options
    for name, value in options.items():
        if isinstance(value, str) and "\n" in value:
            options[name] = Path(f"{name}.csv")
            options[name].write_text(value, encoding="utf-8", newline="")
    return read_user_data(Inputs(**options))


def assert_clean(found):
    assert found.ids == ["0", "1", "2", "3"]
    assert (found.classes, found.codes.tolist()) == (["red", "dark blue"], [0, -1, -1, 1])
    np.testing.assert_array_equal(found.data.adjacency.toarray(), MATRIX)


SAVED_AS = {
    "clean": lambda text: text,
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: text.replace("dark blue", '"dark blue"').replace(",", "  "),
    "padded": lambda text: text.replace(",", " , "),
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no header": lambda text: text.partition("\n")[2],
    "capitals": lambda text: text.partition("\n")[0].upper() + "\n" + text.partition("\n")[2],
    "a title": lambda text: "Exported from the survey\n\n" + text,
    "comments": lambda text: "# made by a script, 2020\n% more\n" + text,
    "blank rows": lambda text: text.replace("\n", "\n\n,,\n"),
    "trailing commas": lambda text: text.replace("\n", ",,\n"),
    "quoted": lambda text: "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines()),
    "columns reversed": lambda text: "".join(",".join(line.split(",")[::-1]) + "\n" for line in text.splitlines()),
    "a row index": lambda text: "".join(f"{k or ''},{line}\n" for k, line in enumerate(text.splitlines())),
    "joined to itself": lambda text: text + text,
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_as_people_save_them(form):
    assert_clean(read(edges=SAVED_AS[form](EDGES), labels=SAVED_AS[form](LABELS)))


@pytest.mark.parametrize("form", ["clean", "semicolons and decimal commas", "no header", "a title", "a row index"])
def test_points_as_people_save_them(form):
    assert read(points=SAVED_AS[form](POINTS)).data.tolist() == [[1.5, 2], [3, -4], [5, 6], [7, 1000]]


WRITERS = {
    "e.csv.gz": lambda name: Path(name).write_bytes(gzip.compress(EDGES.encode())),
    "e.xlsx": lambda name: nx.to_pandas_edgelist(nx.Graph(MATRIX)).to_excel(name, index=False),
    "e.npy": lambda name: np.save(name, MATRIX),
    "e.npz": lambda name: sp.save_npz(name, sp.csr_matrix(MATRIX)),
    "e.mtx": lambda name: scipy.io.mmwrite(name, sp.coo_array(MATRIX)),
    "e.mat": lambda name: scipy.io.savemat(name, {"A": sp.csc_array(MATRIX), "year": 2005}),
    "e.gml": lambda name: nx.write_gml(nx.Graph(MATRIX), name),
    "e.graphml": lambda name: nx.write_graphml(nx.Graph(MATRIX), name),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format(name):
    WRITERS[name](name)
    assert_clean(read(edges=name))


def test_a_bare_column_of_labels_follows_the_first_id():
    assert_clean(read(labels="class\nred\n\n-1\ndark blue\n", first_id=0))
    np.save("e.npy", MATRIX)
    np.save("y.npy", [7, -1, -1, 8])
    assert read(edges="e.npy", labels="y.npy").codes.tolist() == [0, -1, -1, 1]


def test_classes_may_be_a_column_of_the_points():
    found = read(points="a,1,2\nb,3,4\n,5,6\n", labels=None, label_column=1, id_column="none")
    assert (found.data.tolist(), found.codes.tolist()) == ([[1, 2], [3, 4], [5, 6]], [0, 1, -1])


def test_layers_share_their_nodes_by_id():
    Path("more.csv").write_text("3,4\n")
    Path("first.csv").write_text(EDGES)
    found = read(edges=["first.csv", "more.csv"])
    assert [layer.nonzero()[0].tolist() for layer in found.data.layers] == [[0, 1, 1, 2, 2, 3], [3, 4]]


@pytest.mark.parametrize("rows", ["0;1;1,250.5\n1;3;2,000\n", "0;1;1.250,5\n1;3;2.000\n"])
def test_a_number_with_both_marks_settles_the_others(rows):
    assert read(edges=rows).data.adjacency.toarray()[1].tolist() == [1250.5, 0, 2000]


def test_ids_that_are_nearly_the_same_stay_apart_with_a_warning():
    found = read(edges=EDGES + "0,Cy,1\n3,CY.,1\n")
    assert len(found.ids) == 6 and "such as 'CY.' and 'Cy'; they are separate nodes" in "".join(found.account)


def test_hyperedges_are_rows_of_any_length():
    members = read(hyperedges="0,1,2,2\n3\n2,3\n").data.hyperedges.members
    assert members.toarray().tolist() == [[1, 1, 1, 0], [0, 0, 1, 1]]


@given(st.lists(st.text("07aN ,;\"é'|", min_size=1).map(str.strip).filter(bool), min_size=4, max_size=4, unique=True))
def test_any_ids_come_back_verbatim(ids):
    pd.DataFrame({"source": ids[:-1], "target": ids[1:]}).to_csv("e.csv", index=False)
    pd.DataFrame({"node": ids[::3], "class": ["x", "y"]}).to_csv("y.csv", index=False)
    found = read(edges="e.csv", labels="y.csv")
    assert sorted(found.ids) == sorted(ids)
    assert [found.codes[found.ids.index(node)] for node in ids] == [0, -1, -1, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": LABELS + "0,green\n"}, "labels.csv, row 4: node '0' is 'green' here, but 'red' in row 2"),
        ({"labels": LABELS + "1,Red\n"}, "labels.csv, row 4: is 'Red' the class 'red' of row 2"),
        ({"labels": "node,class\n0,red\n1,red\n"}, "labels.csv, row 2: the only class is 'red'"),
        ({"labels": "node,class\nx,red\ny,blue\n"}, "labels.csv, row 2: no label matches a node"),
        ({"labels": "1\n2\n"}, "labels.csv, row 1: there are classes but no ids"),
        ({"labels": "\n"}, "labels.csv, row 1: the file is empty"),
        ({"edges": "source,target\n"}, "edges.csv, row 1: the file is empty below its header"),
        ({"edges": EDGES + "1,3,NaN\n"}, "edges.csv, row 5: 'NaN' in column 3 is not a finite number"),
        ({"edges": EDGES + "\n1,3,-2\n"}, "edges.csv, row 6: the weight -2 is negative"),
        ({"edges": EDGES + "1,,2\n"}, "edges.csv, row 5: column 2 has no node id"),
        ({"edges": EDGES + '1,"3\n'}, "edges.csv, row 5: a quotation mark"),
        ({"edges": "0;1;1,250\n1;3;2,500\n"}, "edges.csv, row 1: '1,250' can be read two ways"),
        ({"edges": "source,target,year\n0,3,1999\n"}, "edges.csv, row 2: is column 'year' the weight"),
        ({"edges": "ann,bob\ncy,di\n0,3\n"}, "edges.csv, row 1: .* may be a header or data"),
        ({"edges": EDGES + "0,É,1\n", "labels": LABELS + "E\u0301,red\n"}, "labels.csv, row 4: is .* the node 'É'"),
        ({"points": POINTS + "Total,16.5,1004\n"}, "points.csv, row 6: this row holds the totals"),
        ({"edges": "absent.csv"}, "absent.csv: no such file"),
        ({"points": POINTS + "3,1,1\n"}, "points.csv, row 6: the id '3' is repeated"),
        ({"points": POINTS + "4,1,\n"}, "points.csv, row 6: '' in column 3"),
    ],
)
def test_a_problem_is_one_line_that_names_the_file_and_row(options, message):
    with pytest.raises(InputError, match=message) as raised:
        read(**options)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize("name", WRITERS)
def test_a_damaged_file_is_named(name):
    Path(name).write_bytes(b"\x00\xff not this format")
    with pytest.raises(InputError, match=name):
        read(edges=name)
