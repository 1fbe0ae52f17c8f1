"""Dicts, lists and numpy arrays, as the native module takes them.

An array is known by its attributes, so that only those who use numpy need it.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from hmmkit import _native


def entries(name: str, table: Any, labels: Sequence[Any] | None) -> list[tuple[Any, Any]]:
    """The items of a dict, or those of a list or an array under `labels` or their indices."""
    if hasattr(table, "items"):
        return list(table.items())
    values = table.tolist() if hasattr(table, "tolist") else list(table)
    if labels is not None and len(labels) != len(values):
        raise ValueError(f"{name} has {len(values)} entries, where {len(labels)} are needed")
    return list(zip(range(len(values)) if labels is None else labels, values))


def scale_of(rows: Iterable[list[tuple[Any, float]]]) -> str:
    # The library names the entry that is NaN or infinite.
    weights = [weight for row in rows for _, weight in row if weight < float("inf")]
    least, most = min(weights, default=0), max(weights, default=0)
    # Rounding can leave a probability just above 1.
    if most < 1e-6 and (least < 0 or most == 0):
        return "log"
    if least >= 0 and most < 1 + 1e-6:
        return "probability"
    raise ValueError(f'the weights run from {least} to {most}: give scale="probability" or "log"')


def observed(observations: Any) -> _native._Observations:
    if not hasattr(observations, "__array__"):
        return [item.tolist() if getattr(item, "ndim", 0) else item for item in observations]
    array = observations.__array__()
    if array.dtype.kind == "f" and array.ndim == 2:
        return array.astype("float64", copy=False).tobytes(), array.shape[1]
    # hmmlearn keeps a sequence as a column.
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError("an array must be 1-D for symbols, or 2-D and of floats for scores")
    if array.dtype.kind in "iub":
        return bytes(array.astype("int64", copy=False).tobytes())
    return list(array.tolist())
