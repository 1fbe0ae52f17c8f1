"""Threads, processes, Spark and Ctrl-C."""

import multiprocessing
import os
import pickle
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
    pytest.importorskip("pyspark")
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
    # A shell's background job starts with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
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


def test_ctrl_c_stops_a_long_text(news):
    segmenter, text = hmmkit.load("jieba-tagged"), "\n\n".join(news) * 200
    calls = []

    def interrupt(*_):
        # A handler that waited for the call to return would run only once.
        calls.append(None)
        if len(calls) == 2:
            raise KeyboardInterrupt

    previous = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    try:
        with pytest.raises(KeyboardInterrupt):
            segmenter.conllu(text)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_a_fork_while_another_thread_cuts():
    tokenizer, stop = jieba.Tokenizer(), threading.Event()

    def keep_cutting():
        while not stop.is_set():
            tokenizer.add_word("云原生")
            tokenizer.lcut(TEXTS[0], HMM=False)

    thread = threading.Thread(target=keep_cutting)
    thread.start()
    try:
        for _ in range(20):
            context = multiprocessing.get_context("fork")
            child = context.Process(target=tokenizer.lcut, args=(TEXTS[0], False, False))
            child.start()
            child.join(60)
            child.kill()
            assert child.exitcode == 0
    finally:
        stop.set()
        thread.join()


def test_a_process_adds_pickled_words_once_and_copies_stay_apart():
    tokenizer = jieba.Tokenizer()
    tokenizer.add_word("云原生", tag="n")
    first, second = (pickle.loads(pickle.dumps(tokenizer)) for _ in range(2))
    assert first._segmenter(HMM=True) is second._segmenter(HMM=True)
    first.add_word("剧本杀", tag="n")
    assert (second.lcut("剧本杀"), second.user_word_tag_tab) == (WORDS[1], {"云原生": "n"})
    pickled = pickle.dumps(hmmkit.load("jieba").with_words(["云原生"]))
    assert pickle.loads(pickled)._inner is pickle.loads(pickled)._inner


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a limit on address space")
def test_too_many_tokens_are_a_memory_error():
    program = """
import resource, hmmkit.jieba
resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))
for call in (hmmkit.jieba.lcut, hmmkit.load("jieba").tokens):
    try:
        call("," * 5_000_000)
    except MemoryError:
        continue
    raise SystemExit("it had the memory")
"""
    subprocess.run([sys.executable, "-c", program], check=True)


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
