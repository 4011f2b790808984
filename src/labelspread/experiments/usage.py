"""The time and memory that a run's jobs took."""

import json
from pathlib import Path
from typing import Any

from labelspread.experiments.config import Config
from labelspread.experiments.plan import Job

LEADERBOARD = "trials leaderboard"
PAUSE = 15  # seconds with no job running; a longer gap lies between two commands


def usage_path(output: Path) -> Path:
    return output.with_name(f".{output.name}.usage")


def summarise_usage(jobs: list[Job], config: Config) -> dict[str, Any]:
    """Totals by rule, the wall time, and the longest chain of jobs outside timed studies.

    The leaderboard's jobs come from a command of their own, so they count as one rule, outside the wall time.
    """
    by_rule: dict[str, dict[Path, dict[str, float]]] = {}
    chains = [0.0]
    for job in jobs:
        own = job.method in config.studies[job.study].methods
        steps = [(f"trials {job.study}" if own else LEADERBOARD, job.path), ("graph", job.data.graph_path)]
        steps += [("triangles", job.data.triangles_path)] * job.uses_triangles
        chain = 0.0
        for rule, output in steps:
            if usage_path(output).exists():
                used = by_rule.setdefault(rule, {})[output] = json.loads(usage_path(output).read_bytes())
                chain += used["end"] - used["start"]
        chains.append(0.0 if job.protocol["timed"] else chain)
    everything = [used for rule, outputs in by_rule.items() if rule != LEADERBOARD for used in outputs.values()]
    rules = {
        rule: {
            "jobs": len(outputs),
            "cpu_seconds": round(sum(used["cpu_seconds"] for used in outputs.values())),
            "longest_seconds": round(max(used["end"] - used["start"] for used in outputs.values())),
            "peak_mb": round(max(used["peak_mb"] for used in outputs.values())),
        }
        for rule, outputs in by_rule.items()
    }
    return {"rules": rules, "wall_seconds": _wall_seconds(everything), "longest_chain_seconds": round(max(chains))}


def _wall_seconds(jobs: list[dict[str, float]]) -> int:
    """From the first job to the last, less the pauses of a run that was resumed."""
    total = busy_until = 0.0
    for start, end in sorted((used["start"], used["end"]) for used in jobs):
        total += max(0, end - (start if start > busy_until + PAUSE else busy_until))
        busy_until = max(busy_until, end)
    return round(total)
