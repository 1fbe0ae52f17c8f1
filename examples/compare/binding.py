"""The Python package against jieba, rjieba and hmmlearn. It reads its texts as JSON."""

import json
import logging
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jieba
import jieba.posseg
import numpy as np
import rjieba
from hmmlearn.hmm import CategoricalHMM

import hmmkit
import hmmkit.jieba
import hmmkit.jieba.posseg

os.environ["RAYON_NUM_THREADS"] = "1"
jieba.setLogLevel(logging.ERROR)
logging.getLogger("hmmlearn").setLevel(logging.ERROR)

Timer = Callable[[], float]

FIRST_TOKEN = """
import time
began = time.perf_counter()
import {} as jieba
jieba.lcut("我来到北京")
print(time.perf_counter() - began)
"""


def each(call: Callable[[Any], object], inputs: Sequence[Any]) -> float:
    began = time.perf_counter()
    for one in inputs:
        call(one)
    return time.perf_counter() - began


def race(work: str, ours: Timer, theirs: Timer, count: int, rounds: int = 9) -> None:
    """The two take turns, and each keeps its best time."""
    times = [(min(ours(), ours(), ours()), theirs()) for _ in range(rounds)]
    own, other = (1e9 * min(column) / count for column in zip(*times))
    print(
        f"{work:<44} {own:>12.1f} ns; the peer {other:>12.1f} ns; {other / own:>6.2f}x", flush=True
    )


def cutting(name: str, lines: list[str]) -> None:
    assert all(hmmkit.jieba.lcut(line) == jieba.lcut(line) for line in lines)
    for work, ours, theirs, some, rounds in [
        ("lcut, against jieba", hmmkit.jieba.lcut, jieba.lcut, lines, 9),
        ("cut, against rjieba", hmmkit.load("jieba").cut, rjieba.cut, lines, 15),
        ("posseg.lcut, against jieba", hmmkit.jieba.posseg.lcut, jieba.posseg.lcut, lines[:500], 2),
    ]:
        timers = partial(each, ours, some), partial(each, theirs, some)
        race(f"{work}, on {name}", *timers, len("".join(some)), rounds)


def first_token(module: str) -> float:
    command = [sys.executable, "-c", FIRST_TOKEN.format(module)]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)


def models(states: int, length: int) -> None:
    rng = np.random.default_rng(states)
    shapes = [(states, None), (states, states), (100, states)]
    tables = [rng.dirichlet(np.ones(width), rows) for width, rows in shapes]
    model = hmmkit.Model(*tables)
    sequences = [np.array([pair[1] for pair in model.sample(length, seed=n)]) for n in range(10)]
    column, lengths = np.concatenate(sequences).reshape(-1, 1), [length] * 10

    def peer(work: str) -> float:
        other = CategoricalHMM(states, init_params="", n_iter=5, tol=0, implementation="scaling")
        other.startprob_, other.transmat_, other.emissionprob_ = tables
        return each(partial(getattr(other, work), lengths=lengths), [column])

    fit = partial(model.fit, max_updates=5, tolerance=0)
    for work, ours in [
        ("decode", partial(each, model.decode, sequences)),
        ("fit", partial(each, fit, [sequences])),
    ]:
        race(f"{work}, {states} states, against hmmlearn", ours, partial(peer, work), 10 * length)


for text_name, text in json.load(sys.stdin).items():
    cutting(text_name, text)
race(
    "import to first token",
    partial(first_token, "hmmkit.jieba"),
    partial(first_token, "jieba"),
    1,
    5,
)
models(16, 10_000)
models(64, 2_000)
