# For every job that does not need torch. The library itself comes from beside the Snakefile.
channels: [conda-forge]
dependencies:
  - python=3.14
  - filelock
  - jinja2
  - matplotlib-base>=3.11
  - networkx
  - numba>=0.65
  - numpy>=2.4
  - openpyxl
  - pandas=3
  - platformdirs
  - pyarrow
  - pydantic=2
  - pynndescent
  - pyyaml
  - requests
  - scikit-learn>=1.9
  - scipy>=1.18
  - tabulate
  - threadpoolctl
  - tqdm
