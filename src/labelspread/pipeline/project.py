"""Where the workflow's files are: in a checkout, or inside the installed package."""

from pathlib import Path

import labelspread

# For gc.set_threshold. At the default, collecting garbage takes a third of the time of the imports.
RARE_COLLECTIONS = 50_000


def project_root() -> Path:
    package = Path(labelspread.__file__).parent
    return package / "project" if (package / "project" / "Snakefile").exists() else package.parents[1]
