"""Pickles that a process unpacks only once.

A pool of processes pickles a model again for every task. So an object keeps its pickled state, and
the receiver keeps the last few objects that it made from one.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any


@lru_cache(maxsize=8)
def restored(make: Callable[..., Any], *state: object) -> Any:
    return make(*state)
