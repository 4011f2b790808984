"""Where results came from: versions, machine and commit."""

import os
import platform
import re
import shutil
import subprocess
from importlib import metadata
from pathlib import Path
from typing import Any

PACKAGES = ("labelspread", "numpy", "scipy", "scikit-learn", "numba", "torch", "torch-geometric", "snakemake")


def environment() -> dict[str, Any]:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    processor = model[1] if model else platform.processor()
    versions = {name: found.version for name in PACKAGES for found in list(metadata.distributions(name=name))[:1]}
    return {
        "machine": f"{processor}, {os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()} {platform.machine()}",
        "versions": {"python": platform.python_version()} | versions,
    }


def commit(root: Path) -> str | None:
    """The checkout's commit, marked if tracked files have changed. None for an installed package."""
    if not (root / ".git").exists() or not shutil.which("git"):
        return None
    command = ["git", "-C", str(root), "describe", "--always", "--dirty", "--abbrev=12"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() or None
