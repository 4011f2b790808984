"""The time and memory that a run's jobs took."""

import json
from pathlib import Path
from typing import Any

from labelspread.experiments.config import Config
from labelspread.experiments.plan import Job

LEADERBOARD = "trials leaderboard"


def usage_path(output: Path) -> Path:
    return output.with_name(f".{output.name}.usage")


def summarise_usage(jobs: list[Job], config: Config) -> dict[str, Any]:
    """Totals by rule, the span from the first job to the last, and the longest chain of jobs outside timed studies.

    The leaderboard's jobs come from a command of their own, so they count as one rule, outside the span.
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
    span = max((used["end"] for used in everything), default=0) - min((used["start"] for used in everything), default=0)
    return {"rules": rules, "span_seconds": round(span), "longest_chain_seconds": round(max(chains))}
