"""A digest of a module and all that it imports. It keys both compiled kernels and stored results."""

import ast
import hashlib
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import labelspread

PACKAGE = Path(labelspread.__file__).parent
INSTALLED = {Path(sysconfig.get_path(kind)) for kind in ("stdlib", "purelib", "platlib")}


def locate(module: str) -> Path | None:
    """The source file of a module, found without running it or its parents."""
    top, *rest = module.split(".")
    for root in [PACKAGE] if top == "labelspread" else [Path(folder, top) for folder in sys.path]:
        stem = root.joinpath(*rest)
        for file in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
            if file.is_file():
                return file
    return None


def home_of(name: str) -> str:
    """The module that defines a dotted name: `labelspread.NHOLS` is in `labelspread.methods.nhols`."""
    module, _, attribute = name.rpartition(".")
    if module == "labelspread" and attribute in labelspread.HOMES:
        return f"labelspread.{labelspread.HOMES[attribute]}"
    return module


def imported_by(module: str, file: Path) -> Iterator[str]:
    """Every name in the file that may be a module."""
    parents = module.split(".") + ([""] if file.name == "__init__.py" else [])
    try:
        tree = ast.parse(file.read_bytes(), file)
    except SyntaxError:
        return  # whoever runs the module will say so
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = ".".join(filter(None, [*(parents[: -node.level] if node.level else []), node.module]))
            for alias in node.names if origin else []:
                yield from (f"{origin}.{alias.name}", home_of(f"{origin}.{alias.name}"))
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "labelspread":
            yield home_of(f"labelspread.{node.attr}")


@cache
def _scan(module: str) -> tuple[bytes, frozenset[str]]:
    """A module's content and its imports that users may edit: its own package's, ours, and uninstalled files."""
    file = locate(module)
    if file is None:
        return b"", frozenset()
    followed = set()
    # The top package only lists names; adding a method to it changes no result.
    for name in set(imported_by(module, file)) - {"labelspread"}:
        top = name.partition(".")[0]
        if top not in sys.stdlib_module_names and (found := locate(name)):
            installed = any(found.is_relative_to(folder) for folder in INSTALLED) or "site-packages" in found.parts
            if top in ("labelspread", module.partition(".")[0]) or not installed:
                followed.add(name)
    return file.read_bytes(), frozenset(followed)


@cache
def source_digest(*modules: str) -> str:
    """Changes when any of the modules, or any editable module that they import at any depth, changes."""
    seen: set[str] = set()
    waiting = set(modules)
    while waiting:
        seen |= waiting
        waiting = {name for module in waiting for name in _scan(module)[1]} - seen
    return hashlib.sha256(b"".join(hashlib.sha256(_scan(name)[0]).digest() for name in sorted(seen))).hexdigest()[:16]
