"""Refusing a method's entry before any job starts."""

import importlib
from typing import Any

import labelspread
from labelspread.experiments.config import ConfigError, require_known
from labelspread.experiments.plan import Job
from labelspread.graph.sources import home_of, locate


def check_methods(jobs: list[Job], shipped: dict[str, Any]) -> None:
    """Entries that are as shipped are skipped, because importing their classes takes seconds."""
    for job in {(job.study, job.method): job for job in jobs}.values():
        as_shipped = shipped["methods"].get(job.method) == job.entry.model_dump(by_alias=True, exclude_unset=True)
        overrides = shipped["studies"].get(job.study, {}).get("overrides", {}).get(job.method, {}).get("params", {})
        if not as_shipped or job.arguments != job.entry.protocol | job.entry.arguments(overrides) | _device(job):
            _check(job, f"methods.{job.method}")


def _device(job: Job) -> dict[str, Any]:
    """The submit host need not have the device."""
    return {"device": job.arguments["device"]} if "device" in job.arguments else {}


def _check(job: Job, where: str) -> None:
    from labelspread.experiments.estimators import make_estimator, method_class
    from labelspread.methods.base import Method

    module, _, name = job.entry.class_.rpartition(".")
    if module == "labelspread":
        require_known(name, labelspread.HOMES, "class", where)
    if locate(home_of(job.entry.class_)) is None:
        raise ConfigError(
            f"{where}: there is no {module.replace('.', '/')}.py in the working directory or on Python's path"
        )
    try:
        found = vars(importlib.import_module(home_of(job.entry.class_)))
    except Exception:
        return  # it may import only in the job's environment; if not, it costs its own cells
    require_known(name, [key for key, value in found.items() if isinstance(value, type)], "class", where)
    try:
        parameters = [*method_class(job.entry.class_)._get_param_names(), *Method().get_params()]
        for key in (*job.arguments, *job.arguments.get("grid", {})):
            require_known(key, parameters, "parameter")
        estimator = make_estimator(job.entry.class_, job.arguments | dict.fromkeys(_device(job), "cpu"))
        estimator.check()
        for setting in estimator.candidates():
            estimator.with_setting(setting).check()
    except (TypeError, ValueError) as error:
        raise ConfigError(f"{where}: {error}") from None
