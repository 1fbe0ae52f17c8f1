"""`Model.decode_batch` against pytorch-crf: first their answers, and then their speed."""

import timeit
from functools import partial

import numpy as np
import torch
from torchcrf import CRF

import hmmkit

TAGS = ["O", *(f"{mark}-{kind}" for kind in ("PER", "LOC", "ORG", "MISC") for mark in "BI")]


def check(crf: CRF, model: hmmkit.Model, logits: torch.Tensor, mask: torch.Tensor) -> None:
    """Paths, the log probability of a path, and posteriors, which are that one's gradient."""
    paths = model.decode_batch(logits, mask=mask)
    theirs = crf.decode(logits, mask)
    assert [path.states for path in paths] == [[TAGS[tag] for tag in path] for path in theirs]

    tags = torch.tensor([path + [0] * (mask.shape[1] - len(path)) for path in theirs])
    given = logits.clone().requires_grad_()
    log_probs = crf(given, tags, mask, reduction="none")
    (gradient,) = torch.autograd.grad(log_probs.sum(), given)
    posteriors = torch.nn.functional.one_hot(tags, len(TAGS)) - gradient
    for index, (scores, kept, path) in enumerate(zip(logits, mask, paths)):
        ours = path.log_prob - model.score(scores, mask=kept)
        assert abs(ours - log_probs[index].item()) < 1e-3
        assert np.allclose(model.posteriors(scores, mask=kept), posteriors[index][kept], atol=1e-3)


def compare(batch: int, time: int) -> None:
    crf = CRF(len(TAGS), batch_first=True)
    scores = crf.start_transitions, crf.transitions, crf.end_transitions
    model = hmmkit.Model.from_tags(TAGS, *scores, scheme="free")
    logits = torch.randn(batch, time, len(TAGS))
    check(crf, model, logits, torch.arange(time) < torch.randint(1, time + 1, (batch, 1)))

    mask = torch.ones(batch, time, dtype=torch.bool)
    calls = partial(model.decode_batch, logits, mask=mask), partial(crf.decode, logits, mask)
    with torch.inference_mode():
        times = [
            [min(timeit.repeat(call, number=1, repeat=3)) for call in calls] for _ in range(15)
        ]
    ours, theirs = (1e9 * min(column) / (batch * time) for column in zip(*times))
    print(
        f"{tuple(logits.shape)}: {ours:.0f} ns a row; pytorch-crf {theirs:.0f}; {theirs / ours:.0f}x"
    )


torch.set_num_threads(1)
torch.manual_seed(0)
compare(32, 128)
compare(256, 16)
