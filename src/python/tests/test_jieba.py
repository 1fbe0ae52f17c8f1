"""hmmkit.jieba against the installed jieba."""

import inspect
import io
import pickle
import random
import subprocess
import sys
from pathlib import Path

import jieba as theirs
import jieba.analyse
import jieba.posseg
import pytest

import hmmkit.jieba as ours
import hmmkit.jieba.analyse
import hmmkit.jieba.posseg  # noqa: F401

ODD = [
    "",
    "  我来到北京 清华大学\r\n\t",
    "C++和c#, AT&T的T恤要37.5%的café😀𠮷野家",
    "半个\ud83d表情\udc80\ud83d\ude00，王龘去了\x00北京\ufffd",
    "我来到北京清华大学".encode(),
    "我来到北京清华大学".encode("gbk"),
]
DICTIONARY = "北京 300 ns\n大学 200 nz\n北京大学 1 nt\n台中 9 ns\n云原生 5 n\n北京 7 ns\n来 80 v\n"


@pytest.fixture(autouse=True)
def no_deleted_words():
    """jieba keeps one set of them for all its tokenizers."""
    jieba.finalseg.Force_Split_Words.clear()


def both(dictionary=None):
    return [module.posseg.POSTokenizer(module.Tokenizer(dictionary)) for module in (ours, theirs)]


def answers(tagger, text):
    tokenizer = tagger.tokenizer
    found = []
    for hmm in (True, False):
        found += [tokenizer.lcut(text, HMM=hmm), list(tokenizer.cut_for_search(text, HMM=hmm))]
        found.append([tuple(pair) for pair in tagger.cut(text, HMM=hmm)])
        if isinstance(text, str):
            found += [list(tokenizer.tokenize(text, mode, hmm)) for mode in ("default", "search")]
    return found


def test_every_mode(news):
    mine, real = both()
    for text in news[:100] + ODD + ["".join(news[:40])]:
        assert answers(mine, text) == answers(real, text)
    for text in news:
        assert ours.lcut(text, cut_all=True) == [w for w in theirs.cut(text, cut_all=True) if w]


@pytest.mark.parametrize("seed", range(4))
def test_sequences_of_changes(news, seed):
    rng = random.Random(seed)
    mine, real = pair = both()
    text = rng.choice([line for line in news if len(line) > 120])[:120] + "iPhone15和A-1型"
    for _ in range(150):
        start = rng.randrange(len(text) - 2)
        word = text[start : start + rng.randint(2, 4)]
        name, *arguments = rng.choice(
            [
                ("add_word", word),
                ("add_word", word, rng.randint(1, 10 ** rng.randint(1, 6))),
                ("add_word", word, None, "nz"),
                ("del_word", word),
                ("suggest_freq", word, rng.random() < 0.5),
                ("suggest_freq", (word[:1], word[1:]), True),
            ]
        )
        # The manual lists this as the case that differs.
        if word.isascii() and real.FREQ.get(word) == 0:
            continue
        assert getattr(mine, name)(*arguments) == getattr(real, name)(*arguments)
        if rng.random() < 0.4:
            assert answers(mine, text) == answers(real, text)
            assert (
                len({(one.total, one.FREQ.get(word), one.FREQ.get(word[:2])) for one in pair}) == 1
            )
    assert answers(pickle.loads(pickle.dumps(mine)), text) == answers(real, text)


def test_a_deleted_word_stays_split_by_the_hmm():
    text = "他来到了网易杭研的大厦"
    mine, real = pair = both()
    for tagger in pair:
        tagger.del_word("杭研")
        tagger.add_word("杭研", 1)
        tagger.add_word("杭", 10**6)
    assert "杭研" not in real.tokenizer.lcut(text)
    assert answers(mine, text) == answers(real, text)


def test_user_dictionaries(tmp_path):
    rows = (
        "\ufeff云原生 5 n\r\n\r\n剧本杀 nz\n凱特琳\nEdu Trust认证 2000\n台中 0\n云原生 9\n# 注 释\n"
    )
    path = tmp_path / "words.txt"
    path.write_bytes(rows.encode())
    text = "凱特琳在台中玩剧本杀和云原生Edu Trust认证"
    for source in (
        lambda: str(path),
        lambda: io.BytesIO(rows.encode()),
        lambda: io.StringIO(rows[1:]),
    ):
        mine, real = both()
        mine.load_userdict(source())
        real.load_userdict(source())
        assert (answers(mine, text), mine.total) == (answers(real, text), real.total)
    with pytest.raises(ValueError, match="must be utf-8"):
        mine.load_userdict(io.BytesIO(rows[1:].encode("gbk")))


def test_its_own_dictionary_as_a_user_dictionary(news):
    """Sphinx loads it so."""
    mine, real = pair = both()
    for tagger, module in zip(pair, (ours, theirs)):
        tagger.load_userdict(str(Path(module.__file__).parent / module.DEFAULT_DICT_NAME))
    assert all(mine.tokenizer.lcut(text) == real.tokenizer.lcut(text) for text in news)
    assert mine.word_tag_tab["北京"] == real.word_tag_tab["北京"]


def test_a_bad_word_loses_no_other():
    tokenizer = ours.Tokenizer()
    tokenizer.add_word("云原生")
    for bad in [("长" * 300,), ("\ud800词",), ("词", -1), ("词", 5, 7)]:
        with pytest.raises((ValueError, TypeError)):
            tokenizer.add_word(*bad)
    assert tokenizer.lcut("云原生应用") == ["云原生", "应用"]


def test_another_dictionary(tmp_path):
    path = tmp_path / "dict.txt"
    path.write_text(DICTIONARY, encoding="utf-8")
    text = "我来北京大学学云原生，去台中的剧本杀店"
    mine, real = both(str(path))
    assert (answers(mine, text), mine.total) == (answers(real, text), real.total)
    assert dict(mine.FREQ) == real.FREQ

    # A tagger keeps the tags of the dictionary that it was made with.
    mine, real = pair = both()
    for steps in (
        [("add_word", "剧本杀", 50, "nz"), ("set_dictionary", str(path))],
        [("add_word", "剧本杀"), ("add_word", "我来", 500)],
    ):
        for tagger in pair:
            for name, *arguments in steps:
                getattr(tagger, name)(*arguments)
        assert answers(mine, text) == answers(real, text)
    path.write_text("北京 many\n", encoding="utf-8")
    with pytest.raises(ValueError, match="Line 1"):
        ours.Tokenizer(path).lcut(text)


def test_frequencies_and_the_graph():
    theirs.initialize()
    text = "我来到中华人民共和国的A区"
    for word in ["北京", "中华人民共", "没这个词", "AT", "", "\ud800"]:
        assert ours.get_FREQ(word, -1) == theirs.get_FREQ(word, -1)
    assert [ours.suggest_freq(w) for w in ("AT", "龘")] == [
        theirs.suggest_freq(w) for w in ("AT", "龘")
    ]
    routes = [{}, {}]
    for module, route in zip((ours, theirs), routes):
        module.calc(text, module.get_DAG(text), route)
    assert (routes[0], ours.dt.total) == (routes[1], theirs.dt.total)


@pytest.mark.parametrize("name", ["TFIDF", "TextRank"])
def test_keywords(news, name, tmp_path):
    (tmp_path / "stop.txt").write_text("中国\nGDP\n", encoding="utf-8")
    (tmp_path / "idf.txt").write_text("发展 1.5\n人民 9\n世界 4\n", encoding="utf-8")
    pair = [getattr(module.analyse, name)() for module in (ours, theirs)]
    text = "".join(news[:25]) + "GDP和GDP"
    for change in range(3):
        for options in (
            {},
            {"topK": None},
            {"topK": -3, "allowPOS": ["n", "v", "eng"]},
            {"topK": 0, "allowPOS": ("v", "vn", "n"), "withFlag": True},
            {"allowPOS": ()},
        ):
            mine, real = (one.extract_tags(text, withWeight=True, **options) for one in pair)
            assert [weight for _, weight in mine] == pytest.approx([w for _, w in real], abs=1e-9)
            # Rounding decides the order of TextRank's equal weights.
            keep = (lambda words: words) if name == "TFIDF" else (lambda words: sorted(words[:15]))
            assert keep([str(word) for word, _ in mine]) == keep([str(word) for word, _ in real])
        for one in pair:
            one.set_stop_words(str(tmp_path / "stop.txt"))
            one.span = 3
            if change and name == "TFIDF":
                one.set_idf_path(str(tmp_path / "idf.txt"))
    assert pickle.loads(pickle.dumps(pair[0])).extract_tags(text) == pair[0].extract_tags(text)


def test_names_and_arguments():
    calls = [(ours, theirs, name) for name in ours.__all__ if not name.startswith("lcut")]
    calls += [(ours.posseg, theirs.posseg, name) for name in ours.posseg.__all__]
    calls += [(ours.analyse, theirs.analyse, name) for name in ours.analyse.__all__]
    for mine, real, name in calls:
        if callable(getattr(real, name)):
            arguments = [inspect.signature(getattr(one, name)).parameters for one in (mine, real)]
            own, wanted = ([(p.name, p.default) for p in one.values()] for one in arguments)
            assert own == wanted, name
    for module, names in (("posseg", ours.posseg._PATTERNS), ("finalseg", ours.finalseg._PATTERNS)):
        for name in names:
            assert getattr(getattr(ours, module), name) == getattr(getattr(theirs, module), name)
    for name in ("re_eng", "re_han_default", "re_skip_default", "re_userdict", "__version__"):
        assert getattr(ours, name) == getattr(theirs, name)


def test_it_stands_in_for_jieba():
    program = """
import sys, hmmkit.jieba, hmmkit.jieba.posseg
sys.modules["jieba"] = hmmkit.jieba
import jieba.analyse, jieba.posseg as pseg
from jieba.analyse.textrank import TextRank
from jieba.analyse.analyzer import ChineseAnalyzer
from hmmkit.jieba import analyse
assert pseg is sys.modules["hmmkit.jieba.posseg"] and jieba.analyse is analyse is sys.modules["jieba.analyse"]
jieba.setLogLevel(60), jieba.initialize(), jieba.enable_parallel(4), jieba.add_word("云原生", tag="n")
assert pseg.lcut("云原生") == [pseg.pair("云原生", "n")]
assert jieba.analyse.textrank("云原生应用需要云原生平台", 1) == ["云原生"]
assert [token.text for token in ChineseAnalyzer()("我的 Cats")] == ["我", "cat"]
"""
    subprocess.run([sys.executable, "-c", program], check=True)
