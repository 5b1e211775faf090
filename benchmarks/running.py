"""Finding and running the modules in `speed`."""

import importlib
import pkgutil

from benchmarks import speed
from benchmarks.table import Row


def names() -> list[str]:
    """Return the names of the benchmarks. A module whose name starts with `_` is a helper."""
    modules = pkgutil.iter_modules(speed.__path__)
    return [module.name for module in modules if not module.name.startswith("_")]


def rows_of(name: str) -> list[Row]:
    """Run the benchmark of that name, and return its rows."""
    return list(importlib.import_module(f"{speed.__name__}.{name}").rows())
