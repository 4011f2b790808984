import subprocess
import sys

DIGEST = "from labelspread.graph.sources import source_digest; print(source_digest('mine'))"


def python(code, folder):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True, check=True).stdout


def test_a_digest_follows_imports_at_any_depth_and_nothing_else(tmp_path):
    files = {"mine": "import helper", "helper": "def f():\n    from deep import x", "deep": "x = 1", "other": "x = 1"}
    for name, text in files.items():
        (tmp_path / f"{name}.py").write_text(text)
    before = python(DIGEST, tmp_path)
    (tmp_path / "other.py").write_text("x = 2")
    assert python(DIGEST, tmp_path) == before
    (tmp_path / "deep.py").write_text("x = 2")
    assert python(DIGEST, tmp_path) != before


def test_a_cached_kernel_sees_an_edit_to_one_that_it_calls(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    top = "from labelspread.graph.compiled import kernel\n"
    (tmp_path / "outer.py").write_text(f"{top}from inner import g\n@kernel\ndef f():\n    return g()\n")
    call = "from outer import f; print(f(), sum(f.stats.cache_hits.values()))"
    for value, expected in ((1, "1 0\n"), (1, "1 1\n"), (22, "22 0\n")):
        if expected.endswith("0\n"):
            (tmp_path / "inner.py").write_text(f"{top}@kernel\ndef g():\n    return {value}\n")
        assert python(call, tmp_path) == expected


def test_the_library_works_without_torch_or_snakemake(tmp_path):
    code = """
import sys, labelspread
for name, home in labelspread.HOMES.items():
    if home != "methods.networks":
        getattr(labelspread, name)
print({"torch", "snakemake", "matplotlib"} & set(sys.modules))"""
    assert python(code, tmp_path) == "set()\n"


def test_a_forked_process_can_load_kernels(tmp_path):
    program = """
import multiprocessing, numpy, labelspread
from labelspread import Graph
def count(n):
    return len(Graph(numpy.ones((n, n))).triangles)
Graph.from_points(numpy.eye(9))
print(multiprocessing.get_context("fork").Pool(1).map(count, [5]))
"""
    assert python(program, tmp_path) == "[10]\n"
