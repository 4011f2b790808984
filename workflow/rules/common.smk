import runpy
import sys
from pathlib import Path

import psutil

ROOT = Path(workflow.basedir)
runpy.run_path(ROOT / "workflow" / "scripts" / "library_path.py")

from labelspread.experiments.remembered import remember_studies
from labelspread.pipeline.schedule import Schedule

schedule = Schedule(config, ROOT)

LOCAL_MEMORY = int(0.8 * psutil.virtual_memory().available / 2**20)

# Without a limit, `--cores 32` on a laptop would start more jobs than its memory holds. Clusters set `--jobs`.
if workflow.resource_settings.nodes is None and "mem_mb" not in workflow.resource_settings.resources:
    workflow.register_resource("mem_mb", LOCAL_MEMORY)


wildcard_constraints:
    data=r"[\w-]+\.[0-9a-f]+",


def data_of(wildcards):
    return schedule.datasets[wildcards.data]


def job_of(wildcards):
    return schedule.jobs[wildcards.job]


def environment(torch=False):
    return str(ROOT / "envs" / ("torch.yaml" if torch else "base.yaml"))


def growing(amount):
    """A resource that doubles with each retry. The amount is a number, or a function of the wildcards."""
    return lambda wildcards, attempt: (amount(wildcards) if callable(amount) else amount) * 2 ** (attempt - 1)


def memory(megabytes):
    """Like `growing`, but a local job asks for no more than the machine has, so that it can run alone."""
    wanted = growing(megabytes)
    return lambda wildcards, attempt: min(wanted(wildcards, attempt), LOCAL_MEMORY if workflow.local_exec else 2**40)


def trial_threads(wildcards):
    job = job_of(wildcards)
    if job.protocol["timed"]:
        return workflow.cores if workflow.local_exec else 1
    return job.entry.threads


def drawings(leaderboard=False):
    found = schedule.drawings(leaderboard)
    return [report(path, caption=text, category=study, labels={"file": name}) for path, study, name, text in found]


onstart:
    remember_studies(schedule.config)
    # With a limit on the rate of jobs, Snakemake 9.27 adds a timer for each finished one, until they fill a core.
    workflow.scheduler.job_rate_limiter = None


onerror:
    from labelspread.pipeline.outputs import refresh

    refresh(schedule.config, ROOT)
    print(schedule.failure_message(), file=sys.stderr)
