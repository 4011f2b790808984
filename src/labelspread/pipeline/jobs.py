"""The body of each rule. Heavy libraries are imported only after the job's thread limits are set."""

import gc
import os
import resource
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from labelspread.datasets.download import Unavailable, fetch
from labelspread.datasets.inputs import InputError
from labelspread.experiments.config import parse_config
from labelspread.experiments.parts import run_job, write_json
from labelspread.experiments.plan import Data, Plan
from labelspread.experiments.usage import usage_path
from labelspread.pipeline.project import RARE_COLLECTIONS, project_root

THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
)
CHANGED = "the code or an input file changed after this run was planned; run it again"


class JobError(RuntimeError):
    """A failure whose message says all that is needed."""


def run(body: Callable[[Any, Plan], Any], rule: Any) -> None:
    """Run a rule's body, with its output in the rule's log, and note the time and memory that it took."""
    start = time.time()
    with Path(rule.log[0]).open("w") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    limit_threads(max(rule.threads, 1))
    gc.set_threshold(RARE_COLLECTIONS)
    sys.path.append(str(Path.cwd()))  # for users' own methods
    plan = Plan(parse_config(rule.config), project_root())
    try:
        noted = body(rule, plan)
    except (JobError, InputError, Unavailable) as error:
        sys.exit(str(error))
    except Exception:
        sys.exit(traceback.format_exc())
    if noted:
        own, children = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        usage = {
            "start": start,
            "end": time.time(),
            "cpu_seconds": own.ru_utime + own.ru_stime + children.ru_utime + children.ru_stime,
            "peak_mb": max(own.ru_maxrss, children.ru_maxrss) / (2**20 if sys.platform == "darwin" else 2**10),
        }
        write_json(usage_path(noted), usage)


def limit_threads(count: int) -> None:
    os.environ.update(dict.fromkeys(THREAD_LIMITS, str(count)))


def download(rule: Any, plan: Plan) -> None:
    config = plan.config
    fetch(plan.sources[rule.wildcards.file], config.downloads, config.mirror, config.download_timeout)
    Path(rule.output[0]).touch()


def graph(rule: Any, plan: Plan) -> Path:
    from labelspread.experiments.building import build_graph

    config, data = plan.config, _planned_data(rule, plan)
    files = [fetch(source, config.downloads, config.mirror, config.download_timeout) for source in data.sources]
    for outdated in data.graph_path.parent.glob(f"{data.key.partition('.')[0]}.*"):
        outdated.unlink()
    build_graph(data.entry, files, data.graph_path)
    return data.graph_path


def triangles(rule: Any, plan: Plan) -> Path:
    from labelspread.experiments.building import build_triangles

    data = _planned_data(rule, plan)
    build_triangles(data.graph_path, data.triangles_path)
    return data.triangles_path


def trials(rule: Any, plan: Plan) -> Path:
    study, dataset, method = rule.params.place
    job = next((job for job in plan.jobs_of(study, [dataset], [method]) if job.key == rule.wildcards.job), None)
    if job is None:
        raise JobError(CHANGED)
    if job.protocol["timed"]:
        limit_threads(1)
    if problems := run_job(job):
        raise JobError(f"{len(problems)} of {len(job.trials)} trials did not succeed: {problems[0]}")
    return job.path


def outputs(rule: Any, plan: Plan) -> None:
    from labelspread.pipeline.outputs import refresh

    refresh(plan.config, plan.root, rule.params.stamp)


def recorded(rule: Any, plan: Plan) -> None:
    from labelspread.pipeline.outputs import redraw_recorded

    redraw_recorded(plan.config, plan.root)


def record(rule: Any, plan: Plan) -> None:
    from labelspread.pipeline.outputs import keep_as_recorded

    keep_as_recorded(plan.config, plan.root)


def _planned_data(rule: Any, plan: Plan) -> Data:
    if (data := plan.data(rule.params.dataset)).key != rule.wildcards.data:
        raise JobError(CHANGED)
    return data
