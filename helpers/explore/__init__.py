"""The lessons' widgets and pictures. Call one on the last line of a cell to show it.

`explore.name` is the function of that name in `charts`, `diagrams` or a module `lesson_NN`. Those
are imported on demand and in order, so a hand-out can leave the later lessons out.
"""

import pkgutil
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

_MODULES = sorted(module.name for module in pkgutil.iter_modules(__path__))
_WITH_FIGURES = [name for name in _MODULES if name.startswith(("charts", "diagrams", "lesson_"))]


def _figures() -> Iterator[tuple[str, Callable[..., Any]]]:
    for module_name in _WITH_FIGURES:
        module = import_module(f"{__name__}.{module_name}")
        for name, value in vars(module).items():
            defined_there = getattr(value, "__module__", None) == module.__name__
            if defined_there and not name.startswith("_"):
                yield name, value


def __getattr__(name: str) -> Any:
    if name not in _MODULES and not name.startswith("_"):
        for candidate, figure in _figures():
            if candidate == name:
                return figure
    raise AttributeError(f"There is no figure called {name!r} in these lessons.")


def __dir__() -> list[str]:
    return [name for name, _ in _figures()]
