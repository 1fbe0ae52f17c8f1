"""Threads, processes, Spark and Ctrl-C."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading

import pytest

import hmmkit
from hmmkit import jieba
from hmmkit.jieba import posseg

TEXTS = ["云原生应用", "剧本杀"]
WORDS = [["云原生", "应用"], ["剧本", "杀"]]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pool_of_processes(method):
    segmenter = hmmkit.load("jieba").with_words(["云原生"])
    tokenizer = jieba.Tokenizer()
    tokenizer.add_word("云原生")
    model = hmmkit.load("weather")
    # The parent uses its threads first, and a child of a fork has none of them.
    assert segmenter.cut_batch(TEXTS) == WORDS
    fitted = model.fit([["walk", "shop"]])
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(segmenter.cut_batch, [TEXTS]).get(60) == [WORDS]
        assert pool.map_async(tokenizer.lcut, TEXTS).get(60) == WORDS
        assert pool.map_async(posseg.lcut, TEXTS).get(60) == [posseg.lcut(text) for text in TEXTS]
        again = pool.apply_async(model.fit, [[["walk", "shop"]]]).get(60)
    assert again.start("Sunny") == fitted.start("Sunny")


def test_a_spark_udf(monkeypatch):
    from pyspark.sql import SparkSession
    from pyspark.sql.functions import udf

    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    segmenter = hmmkit.load("jieba").with_words(["云原生"])
    tokenizer = jieba.Tokenizer()
    tokenizer.add_word("云原生")
    cuts = [lambda text: segmenter.cut(text), lambda text: tokenizer.lcut(text)]
    builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
    with builder.getOrCreate() as spark:
        table = spark.createDataFrame([[text] for text in TEXTS], "text string")
        rows = table.select(
            *[udf(cut, "array<string>", useArrow=False)("text") for cut in cuts]
        ).collect()
    assert [tuple(row) for row in rows] == [(words, words) for words in WORDS]


def test_a_long_call_lets_another_thread_run(news):
    """With so long a switch interval, the other thread runs only if a call gives up the GIL."""
    segmenter, model, text = hmmkit.load("jieba"), hmmkit.load("jieba-pos"), "".join(news) * 3
    model.decode(text[:9])
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        for call in (segmenter.cut, segmenter.sentences, segmenter.keywords, model.decode):
            go, ran = threading.Event(), threading.Event()
            thread = threading.Thread(target=lambda go=go, ran=ran: go.wait() and ran.set())
            thread.start()
            go.set()
            assert any(call(text) and ran.is_set() for _ in range(20))
            thread.join()
    finally:
        sys.setswitchinterval(interval)


def test_ctrl_c_and_exceptions_stop_training(news):
    model = hmmkit.load("weather")
    threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        model.fit([["walk", "shop", "clean"] * 1000], tolerance=0, max_updates=10**9)

    shares = []

    def interrupt(share):
        shares.append(share)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        hmmkit.Segmenter.train(hmmkit.load("jieba").cut_batch(news), progress=interrupt)
    assert len(shares) == 1 and shares[0] < 1


def test_cutting_and_decoding_import_nothing_slow():
    program = """
import sys
before = set(sys.modules)
import hmmkit.jieba
hmmkit.jieba.lcut("北京"), hmmkit.load("jieba").cut("北京")
assert not {"typing", "re", "logging"} & (set(sys.modules) - before)
hmmkit.load("weather").posteriors(["walk"])
assert "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
