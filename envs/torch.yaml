# For the methods marked `torch: true`.
channels: [conda-forge]
dependencies:
  - python=3.14
  - filelock
  - numba>=0.65
  - numpy>=2.4
  - pandas=3
  - platformdirs
  - pydantic=2
  - pyyaml
  - requests
  - scikit-learn>=1.9
  - scipy>=1.18
  - threadpoolctl
  - pytorch-cpu>=2.10,<2.16
  - pytorch_geometric>=2.7
