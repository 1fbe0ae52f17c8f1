"""A network's tags, scores and masks, as the native module takes them."""

from __future__ import annotations

from hmmkit._arguments import as_list, is_mapping, plain_array
from hmmkit._tables import entries, in_state_order, labels_in_order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hmmkit import _native


def tag_names(tags: Any) -> list[str]:
    """Tags in order, from a list or from a mapping such as `id2label` or `label2id`."""
    if isinstance(tags, str):
        tags = as_list("tags", tags)
    # JSON turns the keys of `id2label` into strings.
    if is_mapping(tags) and all(isinstance(key, str) and key.isdigit() for key in tags):
        tags = {int(key): tag for key, tag in tags.items()}
    names = labels_in_order("tags", tags)
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f"tags must be names such as 'B-PER', not {names!r:.60}")
    return names


def crf_scores(tags: list[str], start: Any, transition: Any, end: Any) -> list[list[float]] | None:
    """A CRF's three tables as flat lists. What is left out has the score 0."""
    if start is None and transition is None and end is None:
        return None

    def by_tag(name: str, table: Any) -> list[Any]:
        given = {} if table is None else dict(entries(name, table, tags))
        if unknown := given.keys() - tags:
            raise ValueError(f"{name} has {unknown.pop()!r}, which is not one of the tags")
        return [given.get(tag) for tag in tags]

    def row(name: str, table: Any) -> list[float]:
        return [0.0 if score is None else score for score in by_tag(name, table)]

    rows = zip(tags, by_tag("transition", transition))
    steps = [score for tag, scores in rows for score in row(f"transition[{tag!r}]", scores)]
    return [row("start", start), steps, row("end", end)]


def score_array(logits: Any, axes: tuple[str, ...], tags: int) -> Any:
    """An array with these axes and then one of `tags`. It stays `float32` unless it is wider."""
    array = _array("logits", logits)
    if array.ndim != len(axes) + 1 or array.shape[-1] != tags:
        shape = ", ".join([*axes, str(tags)])
        raise ValueError(f"the scores must have the shape ({shape}), not {array.shape}")
    is_narrow = array.dtype.kind == "f" and array.itemsize <= 4
    return array.astype("float32" if is_narrow else "float64", copy=False)


def mask_array(mask: Any, scores: Any) -> Any:
    """Whether each position of `scores` is kept."""
    import numpy

    if mask is None:
        return numpy.ones(scores.shape[:-1], bool)
    array = _array("mask", mask)
    if array.shape != scores.shape[:-1]:
        raise ValueError(f"the mask has the shape {array.shape}, and the scores {scores.shape}")
    kept = array.astype(bool, copy=False)
    if kept is not array and (kept != array).any():
        raise ValueError("a mask must hold only True and False, or 1 and 0")
    return kept


def native_batch(logits: Any, tags: list[Any], mask: Any, lengths: Any) -> _native._Scores:
    import numpy

    if isinstance(logits, (list, tuple)):
        logits = [_array("logits", in_state_order(sequence, tags)) for sequence in logits]
    scores = score_array(logits, ("batch", "time"), len(tags))
    if lengths is not None:
        if mask is not None:
            raise TypeError("give a mask or lengths, not both")
        lengths, time = _array("lengths", lengths), scores.shape[1]
        if lengths.shape != scores.shape[:1]:
            raise ValueError(
                f"lengths has the shape {lengths.shape}, and the scores {scores.shape}"
            )
        if not numpy.isin(lengths, numpy.arange(time + 1)).all() or lengths.dtype.kind == "b":
            raise ValueError(f"each length must be a whole number from 0 to {time}")
        mask = numpy.arange(time) < lengths[:, None]
    return scores.tobytes(), scores.itemsize, scores.shape, mask_array(mask, scores).tobytes()


def _array(name: str, values: Any) -> Any:
    import numpy

    values = plain_array(name, values)
    # numpy has no bfloat16.
    if str(getattr(values, "dtype", "")) == "torch.bfloat16":
        values = values.float()
    array = numpy.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be an array or a tensor of numbers")
    return array
