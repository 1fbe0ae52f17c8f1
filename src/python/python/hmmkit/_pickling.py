"""Pickles that a process unpacks only once.

A pool of processes pickles a model again for every task. So an object keeps its pickled state, and
the receiver keeps the last few objects that it made from one.
"""

import pickle
import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any


@lru_cache(maxsize=8)
def restored(make: Callable[..., Any], *state: object) -> Any:
    return make(*state)


def packed(value: object) -> bytes:
    """A compressed pickle, since sending it is most of what each task still costs."""
    return zlib.compress(pickle.dumps(value))


def unpacked(data: bytes) -> Any:
    return pickle.loads(zlib.decompress(data))
