import os
from pathlib import Path

# Test files already run side by side. Two threads, so that the threaded code is what runs.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", NUMBA_NUM_THREADS="2")

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def paper_file():
    """The verified path of one of the papers' files. Tests never ask a public address for it."""
    from labelspread.datasets.download import read_sources
    from labelspread.pipeline.project import project_root

    def find(name):
        path = Path(os.environ.get("LABELSPREAD_MIRROR") or project_root() / "data" / "downloads") / name
        if not read_sources(project_root() / "data" / "sources.yaml")[name].matches(path):
            pytest.skip(f"needs {name}: run `snakemake download`, or set LABELSPREAD_MIRROR to a folder that has it")
        return path

    return find
