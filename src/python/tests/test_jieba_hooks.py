"""What a program sets or overrides in hmmkit.jieba, against the same program on jieba."""

import io
import re
import subprocess
import sys

import jieba as theirs
import pytest
from test_jieba import DICTIONARY, ODD, answers, both

import hmmkit.jieba as ours

MODULES = (ours, theirs)
TEXT = "我在北京买了macbook pro，他来到了网易杭研大厦，龘a用3.5%的C++"


@pytest.fixture(autouse=True)
def no_forced_splits():
    yield
    for module in MODULES:
        module.finalseg.Force_Split_Words.clear()


def test_patterns(news, monkeypatch):
    wide = re.compile("([\u4e00-\u9fd5a-zA-Z0-9+#&._% -]+)")
    mine, real = pair = both()
    for module, tagger in zip(MODULES, pair):
        monkeypatch.setattr(module, "re_han_default", wide)
        monkeypatch.setattr(module.posseg, "re_han_internal", wide)
        tagger.add_word("macbook pro", tag="nz")
        tagger.del_word("杭研")
    assert "macbook pro" in mine.tokenizer.lcut(TEXT)
    for text in [TEXT, *news[:15], *ODD]:
        assert answers(mine, text) == answers(real, text)
        all_words = [word for word in real.tokenizer.cut(text, True) if word]
        assert mine.tokenizer.lcut(text, True) == all_words
    monkeypatch.undo()
    assert not mine.tokenizer._is_customised()


def test_subclasses_and_patched_methods():
    def results(module):
        class Upper(module.Tokenizer):
            def cut(self, sentence, *args, **kwargs):
                return (word.upper() for word in super().cut(sentence, *args, **kwargs))

        class Singles(module.Tokenizer):
            def get_DAG(self, sentence):
                return {at: ends[:1] for at, ends in super().get_DAG(sentence).items()}

        patched = module.Tokenizer()
        patched.initialize()
        patched.cut = lambda sentence, **_: iter(sentence.split("，"))
        tokenizers = (Upper(), Singles(), patched)
        return [answers(module.posseg.POSTokenizer(one), TEXT) for one in tokenizers]

    assert results(ours) == results(theirs)


def test_a_dictionary_from_a_subclass(tmp_path):
    rows = (DICTIONARY + '群發 1 Nb，VD\n" 3 x\n# 4 n\n').encode()
    found = []
    for module in MODULES:

        class Own(module.Tokenizer):
            def get_dict_file(self):
                return io.BytesIO(rows)

        tokenizer = Own()
        tokenizer.tmp_dir = str(tmp_path)
        found += [answers(module.posseg.POSTokenizer(tokenizer), TEXT + "群發")]
        found[-1].append(module.Tokenizer.gen_pfdict(io.BytesIO(rows)))
    assert found[0] == found[1]


def test_tables_of_tags():
    mine, real = pair = both()
    for change in (
        lambda tagger: None,
        lambda tagger: tagger.tokenizer.user_word_tag_tab.update({"北京": "LOC", "杭研": "ORG"}),
        lambda tagger: tagger.word_tag_tab.__setitem__("我", "ME"),
    ):
        for tagger in pair:
            change(tagger)
        assert answers(mine, TEXT) == answers(real, TEXT)
    mine, real = pair = both()
    for tagger in pair:
        tagger.word_tag_tab = {"大厦": "HOUSE"}
    assert answers(mine, TEXT) == answers(real, TEXT)


def test_finalseg():
    mine, real = both()
    for module in MODULES:
        module.finalseg.add_force_split("杭研")
    assert list(ours.finalseg.cut(TEXT)) == list(theirs.finalseg.cut(TEXT))
    assert answers(mine, TEXT) == answers(real, TEXT)


def test_keywords(news):
    text = "".join(news[:8]) + " the the GDP"

    class Commas:
        def cut(self, sentence):
            return sentence.split("，")

    def results(analyse):
        class Picky(analyse.TextRank):
            def pairfilter(self, wp):
                return super().pairfilter(wp) and "国" not in wp.word

        found = [Picky().textrank(text, 10, True), Picky().textrank(text, 5, True, withFlag=True)]
        for change in (
            lambda one: setattr(one, "idf_freq", {"发展": 99.0}),
            lambda one: one.idf_freq.update({"发展": 99.0}),
            lambda one: setattr(one, "median_idf", one.median_idf * 9),
            lambda one: setattr(one, "tokenizer", Commas()),
            lambda one: one.stop_words.discard("the"),
            lambda one: one.stop_words.update(["ｇｄｐ", float("nan")]),
        ):
            change(tfidf := analyse.TFIDF())
            found.append(tfidf.extract_tags(text, None, True))
        found.append(tfidf.extract_tags(text, 9, True, ["n"], True))
        return [(str(word), weight) for words in found for word, weight in words]

    mine, real = (zip(*results(module.analyse)) for module in MODULES)
    assert next(mine) == next(real) and next(mine) == pytest.approx(next(real))


def test_other_names_work_or_raise():
    ours.setLogLevel(ours.logging.INFO)
    assert ours._get_abs_path("a/../b") == theirs._get_abs_path("a/../b")
    assert ours.analyse.TextRank().pos_filt == theirs.analyse.TextRank().pos_filt
    for owner, name in [(ours, "DEFAULT_DICT"), (ours.finalseg, "emit_P"), (ours.dt, "FREQ")]:
        with pytest.raises(AttributeError, match=name):
            setattr(owner, name, {})


@pytest.mark.parametrize(
    "program",
    ["import hmmkit.jieba as jieba; import jieba.posseg", "import jieba, hmmkit.jieba"],
)
def test_importing_both_draws_a_warning(program):
    run = subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)
    assert b"both jieba and hmmkit.jieba" in run.stderr
