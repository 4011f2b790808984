"""Arguments and exit codes. Each command imports what it needs only when it runs, so that `--help` answers at once."""

import argparse
import gc
import os
import sys
from pathlib import Path

from pydantic import ValidationError

from labelspread.datasets.inputs import InputError, Inputs
from labelspread.pipeline.project import RARE_COLLECTIONS, project_root


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="labelspread", description="Semi-supervised learning on graphs, layers, hypergraphs and points."
    )
    commands = top.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "run", help="run the workflow in this folder; all further arguments go to Snakemake", add_help=False
    )
    predict = commands.add_parser(
        "predict", help="label your own data", description="Label the nodes of a graph from a few known labels."
    )
    predict.add_argument("--out", type=Path, required=True, metavar="FILE", help="the predictions: .csv, .tsv or .xlsx")
    predict.add_argument("--method", default="auto", help="a method of config.yaml, or module.Class (default: auto)")
    predict.add_argument("--seed", type=int, default=0, help="of every random choice (default: 0)")
    predict.add_argument(
        "--verbatim", action="store_true", help="write even text that a spreadsheet would run as a formula unchanged"
    )
    inputs = predict.add_argument_group("input")
    for name, field in Inputs.model_fields.items():
        flag, text = f"--{name.replace('_', '-')}", (field.description or "").replace("%", "%%")
        if field.annotation in (bool, bool | None):
            inputs.add_argument(flag, action=argparse.BooleanOptionalAction, help=text)
        else:
            kind = "FILE" if name in ("edges", "points", "hyperedges", "labels") else name.rpartition("_")[2].upper()
            inputs.add_argument(flag, action="append" if name == "edges" else "store", metavar=kind, help=text)
    return top


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] == ["run"]:
        return run_workflow(arguments[1:])
    options = parser().parse_args(arguments)
    gc.set_threshold(RARE_COLLECTIONS)
    from labelspread.experiments.config import explain

    try:
        inputs = Inputs(
            **{name: value for name in Inputs.model_fields if (value := getattr(options, name)) is not None}
        )
        from labelspread.cli.predict import predict

        predict(inputs, options.out, options.method, options.seed, options.verbatim)
    except ValidationError as error:
        sys.exit(f"labelspread: {explain(error)}")
    except (InputError, ValueError, OSError, ImportError) as error:
        sys.exit(f"labelspread: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def run_workflow(arguments: list[str]) -> None:
    """Become Snakemake. The shipped profiles and the demo's config are found from any folder."""
    from importlib.util import find_spec

    if not find_spec("snakemake"):
        sys.exit('labelspread: `run` needs the workflow extra: pip install ".[workflow]" in a clone')
    root = project_root()

    def shipped(argument: str) -> str:
        flag, _, path = argument.rpartition("=")
        ours = path.startswith(("profiles/", "workflow/")) and not Path(path).exists() and (root / path).exists()
        return f"{flag}{'=' * bool(flag)}{root / path}" if ours else argument

    os.execv(
        sys.executable,
        [sys.executable, "-m", "snakemake", "--snakefile", str(root / "Snakefile"), *map(shipped, arguments)],
    )
