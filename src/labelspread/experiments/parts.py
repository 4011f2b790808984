"""Parts: the files in which jobs store their trials, and the watch kept over a job while it runs."""

import json
import multiprocessing
import traceback
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from labelspread.datasets.files import replacing
from labelspread.experiments.plan import Job, Trial, slug
from labelspread.experiments.provenance import environment

Row = dict[str, Any]


def stored_rows(job: Job) -> dict[Trial, Row]:
    """Every stored trial with the job's fingerprint, from whichever batch. A success wins over a failure."""
    rows: dict[Trial, Row] = {}
    for path in sorted(job.path.parent.glob(f"{slug(job.method)}.{job.fingerprint}.*.json")):
        part = json.loads(path.read_bytes())
        for row in part["rows"]:
            trial = (row["setting"], row["percent_labeled"], row["trial"])
            if rows.get(trial, {}).get("status") != "ok":
                rows[trial] = row | {"environment": part["environment"]}
    return rows


def run_job(job: Job) -> list[str]:
    """Run the trials that are not stored yet, write the part, and return what went wrong.

    A part with failures gets another name, so Snakemake sees the job as still to do, and the report sees the gap.
    """
    rows = {trial: row for trial, row in stored_rows(job).items() if row["status"] == "ok"}
    for trial, result in _watched(job, [trial for trial in job.trials if trial not in rows]):
        rows[trial] = dict(zip(("setting", "percent_labeled", "trial"), trial, strict=True)) | result
    problems = [rows[trial]["error"] for trial in job.trials if rows[trial]["status"] != "ok"]
    failed = job.path.with_suffix(".failed.json")
    kept = [{key: value for key, value in rows[trial].items() if key != "environment"} for trial in job.trials]
    write_json(failed if problems else job.path, {"environment": environment(), "rows": kept})
    if not problems:
        failed.unlink(missing_ok=True)
    return problems


def write_json(path: Path, content: Any, indent: int | None = None) -> None:
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(content, indent=indent) + "\n")


def _watched(job: Job, waiting: list[Trial]) -> Iterator[tuple[Trial, Row]]:
    """Trials run in a child process, so that one which hangs or crashes can be ended, and costs only itself."""
    while waiting:
        receiver, sender = multiprocessing.Pipe(duplex=False)
        child = multiprocessing.get_context("fork").Process(target=_work, args=(job, waiting, receiver, sender))
        child.start()
        sender.close()
        try:
            receiver.recv()  # start-up does not count against the first trial
            while waiting and receiver.poll(job.timeout):
                result = json.loads(receiver.recv())
                yield waiting.pop(0), result
            if waiting:
                yield waiting.pop(0), {"status": "timeout", "error": f"no result after {job.timeout:g} seconds"}
        except EOFError:
            child.join()
            yield waiting.pop(0), {"status": "failed", "error": f"the process died with exit code {child.exitcode}"}
        finally:
            child.kill()
            child.join()


def _work(job: Job, trials: list[Trial], receiver: Connection, sender: Connection) -> None:
    from labelspread.experiments.trials import Runner

    receiver.close()  # so that this process ends with its next result if the job is killed
    runner = Runner(job)
    sender.send("ready")
    for trial in trials:
        try:
            result = json.dumps(runner.run(*trial) | {"status": "ok"}, default=lambda array: array.tolist())
        except Exception as error:
            traceback.print_exc()
            result = json.dumps({"status": "failed", "error": f"{type(error).__name__}: {error}"})
        sender.send(result)
