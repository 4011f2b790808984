"""`make benchmark`: writes benchmarks/speed.md and benchmarks/accuracy.md. Name sections to only print those."""

import os
import sys
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", NUMBA_NUM_THREADS="2")
HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "tests"))  # for the plain versions

import accuracy
import interfaces
import numba
import peers
from tabulate import tabulate

from labelspread.experiments.provenance import environment

PAGES = {
    "speed": [peers.plain_versions, peers.libraries, interfaces.methods, interfaces.command, interfaces.threads],
    "accuracy": [accuracy.ablation, accuracy.uneven_labels, accuracy.calibration, accuracy.nhols_settings],
}


def section(measure):
    title, _, method = measure.__doc__.partition("\n\n")
    table = tabulate(measure(), "keys", "github", disable_numparse=True)
    print(text := f"## {title.rstrip('.')}\n\n{' '.join(method.split())}\n\n{table}\n", flush=True)
    return text


if __name__ == "__main__":
    numba.set_num_threads(1)
    asked, machine = set(sys.argv[1:]) or PAGES.keys(), environment()
    versions = ", ".join(f"{name} {version}" for name, version in machine["versions"].items())
    for page, measures in PAGES.items():
        sections = [section(measure) for measure in measures if {page, measure.__name__} & asked]
        if page in asked:
            top = (
                f"# Benchmarks: {page}\n\nOne run of `benchmarks/run.py {page}` on {machine['machine']}; {versions}.\n"
            )
            (HERE / f"{page}.md").write_text("\n".join([top, *sections]), encoding="utf-8")
