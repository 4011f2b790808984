# For the methods marked `torch: true`.
channels: [conda-forge]
dependencies:
  - python=3.11
  - filelock
  - numba=0.68
  - numpy=2.4
  - pandas=3
  - platformdirs
  - pydantic=2
  - pyyaml
  - requests
  - scikit-learn=1.9
  - scipy=1.17
  - threadpoolctl
  - pytorch-cpu=2.13.0
  - pytorch_geometric=2.7
