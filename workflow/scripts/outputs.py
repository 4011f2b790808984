import library_path  # noqa: F401

from labelspread.pipeline import jobs

jobs.run(jobs.outputs, snakemake)
