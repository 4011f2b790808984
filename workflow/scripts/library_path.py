"""Importing this makes the library that belongs to this workflow the one that is imported."""

import sys
from pathlib import Path

root = Path(__file__).resolve().parents[2]
if (root / "src" / "labelspread").is_dir():
    sys.path.insert(0, str(root / "src"))
else:
    sys.path.append(str(root.parents[1]))  # installed; last, so that a conda environment's packages come first
