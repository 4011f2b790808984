"""Where the workflow's files are: in a checkout, or inside the installed package."""

from pathlib import Path

import labelspread


def project_root() -> Path:
    package = Path(labelspread.__file__).parent
    return package / "project" if (package / "project" / "Snakefile").exists() else package.parents[1]
