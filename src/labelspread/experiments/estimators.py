"""From a class's dotted name to an estimator."""

import importlib
from typing import Any

from labelspread.methods.base import Method


def method_class(name: str) -> type[Method]:
    module, _, attribute = name.rpartition(".")
    found = getattr(importlib.import_module(module), attribute)
    if not (isinstance(found, type) and issubclass(found, Method)):
        raise TypeError(f"{name} must be a subclass of labelspread.Method")
    return found


def make_estimator(name: str, arguments: dict[str, Any], **defaults: Any) -> Method:
    """The base class's parameters work even where a user's own `__init__` does not list them."""
    shared = Method().get_params().keys()
    estimator = method_class(name)(**{key: value for key, value in arguments.items() if key not in shared})
    return estimator.with_setting(defaults | {key: value for key, value in arguments.items() if key in shared})
