"""What users hold: frames, series, masked arrays, tensors, mappings, sets, generators and files."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest

import hmmkit
from hmmkit import Model, Segmenter, Tagger

S, O = ["Healthy", "Fever"], ["normal", "dizzy"]
START, MOVES, EMITS = [0.6, 0.4], [[0.9, 0.1], [0.5, 0.5]], [[0.8, 0.2], [0.3, 0.7]]
DOCTOR = Model(START, MOVES, EMITS, states=S, symbols=O)
SCORES = np.log([[0.9, 0.1], [0.01, 0.99], [0.6, 0.4]])
JIEBA = hmmkit.load("jieba-tagged")
PETS = [[("the", "DET"), ("dog", "NOUN")]]
pytestmark = pytest.mark.filterwarnings("error")


class Tensor:
    """Like torch's, it gives no array until it is detached."""

    def __init__(self, values, needs_gradient=True):
        self.values, self.needs_gradient = np.asarray(values), needs_gradient
        self.shape, self.ndim = self.values.shape, self.values.ndim

    def detach(self):
        return Tensor(self.values, False)

    def cpu(self):
        return self

    def tolist(self):
        return self.values.tolist()

    def __iter__(self):
        return (Tensor(row, self.needs_gradient) for row in self.values)

    def __array__(self):
        assert not self.needs_gradient
        return self.values


def tables(model):
    moves = [model.transition(source, target) for source in S for target in S]
    return [*map(model.start, S), *moves, *(model.emission(s, o) for s in S for o in O)]


def test_tables_are_read_by_their_labels():
    start, moves, emits = pd.Series(START, S), pd.DataFrame(MOVES, S, S), pd.DataFrame(EMITS, S, O)
    named = {"states": S, "symbols": O}
    for model in (
        Model(start, moves, emits),
        Model(start[::-1], moves.iloc[::-1], emits.iloc[:, ::-1], **named),
        Model(pd.Series(START), pd.DataFrame(MOVES), pd.DataFrame(EMITS, columns=O), **named),
        Model(Tensor(START), Tensor(MOVES), np.ma.array(EMITS), **named),
        Model(iter(START), map(iter, MOVES), EMITS, states=iter(S), symbols=pd.Series(O)),
        Model(START, MOVES, EMITS, states={"Fever": 1, "Healthy": 0}, symbols={1: O[1], 0: O[0]}),
    ):
        assert tables(model) == pytest.approx(tables(DOCTOR))


def test_scores_are_read_by_their_labels():
    frame = pd.DataFrame(SCORES, columns=S)[S[::-1]]
    rows = [row for _, row in frame.iterrows()]
    for given in (frame, rows, pd.DataFrame(SCORES), Tensor(SCORES), list(Tensor(SCORES))):
        assert DOCTOR.decode(given) == DOCTOR.decode(SCORES)
        assert DOCTOR.trellis(given) == DOCTOR.trellis(SCORES)
    assert DOCTOR.posteriors(frame)[S].to_numpy() == pytest.approx(DOCTOR.posteriors(SCORES))
    for given in (pd.Series(O, [7, 3]), pd.DataFrame({"seen": O}), np.array(O), iter(O)):
        assert DOCTOR.decode(given) == DOCTOR.decode(O)


def test_a_frame_keeps_its_labels_under_a_mask_and_in_a_batch():
    frame, mask = pd.DataFrame(SCORES, [7, 8, 9], S)[S[::-1]], [1, 0, 1]
    found = DOCTOR.posteriors(frame, mask=mask)
    assert (list(found.index), list(found.columns)) == ([7, 9], S[::-1])
    assert found[S].to_numpy() == pytest.approx(DOCTOR.posteriors(SCORES, mask=mask))
    assert DOCTOR.decode_batch([frame]) == [DOCTOR.decode(SCORES)]


def test_numbered_columns_name_states_that_are_numbers():
    model = Model(pd.Series(START)[::-1], MOVES)
    frame, expected = pd.DataFrame(SCORES), Model(START, MOVES).decode(SCORES).states
    assert model.states == [1, 0]
    assert model.decode(frame).states == model.decode(frame, mask=[1, 1, 1]).states == expected


def test_sequences_to_learn_from():
    lists = [[0, 1, 1], [1, 0, 0]]
    expected = Model.fit_random(2, lists).matrices()[1]
    for given in (np.array(lists), Tensor(lists), pd.Series(lists), map(iter, lists)):
        assert Model.fit_random(2, given).matrices()[1] == pytest.approx(expected)
    assert Model.fit_random({"b": 1, "a": 0}, lists).states == ["a", "b"]
    assert Model.estimate(Tensor([[[0, 5], [1, 6]]])).symbols == [5, 6]
    assert DOCTOR.fit([["dizzy"]], freeze="transition").emission("Fever", "dizzy") == 1


def test_a_misspelt_state_draws_a_warning_and_a_mask_does_not():
    moves = {"Healthy": {"Healthy": 0.7, "fever": 0.3}, "Fever": {"Healthy": 0.5, "Fever": 0.5}}
    for scale in (None, "probability"):
        with pytest.warns(UserWarning, match="fever"):
            Model(dict(zip(S, START)), moves, scale=scale)
    never = -np.inf
    Model([0, never, never], [[0, 0, never], [0, 0, 0], [never] * 3])


def test_unknown_symbols():
    with pytest.raises(ValueError, match="dizy"):
        DOCTOR.decode(["normal", "dizy"], unknown_symbols="reject")
    for call in (DOCTOR.decode, DOCTOR.score, DOCTOR.posteriors):
        for given in ([0, 1], np.array([0, 1])):
            with pytest.warns(UserWarning, match="knows no symbol") as caught:
                call(given)
            assert caught[0].filename == __file__
            call(given, unknown_symbols="floor")
            with pytest.raises(ValueError, match="unknown symbol"):
                call(given, unknown_symbols="reject")


def test_word_lists(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("剧本杀 20000 n\n", encoding="utf-8")
    frame = pd.DataFrame({"word": ["剧本杀"], "count": [20000.0], "tag": ["n"]})
    with open(path, encoding="utf-8") as text, open(path, "rb") as binary:
        for words in (path, text, binary, frame.itertuples(index=False), frame.to_numpy()):
            assert JIEBA.with_words(words).tokens("剧本杀")[0][:4] == ("剧本杀", 0, 3, "n")
    for words in (frame["word"], frame.set_index("word")["count"], {"剧本杀"}, iter(["剧本杀\n"])):
        assert JIEBA.with_words(words).cut("剧本杀") == ["剧本杀"]
    words = ["New York", "C++", ("iPhone 15", None)]
    assert JIEBA.with_words(words).cut("New York的iPhone 15") == ["New York", "的", "iPhone 15"]


def test_a_tag_survives_saving_and_pickling(tmp_path):
    words = [*(f"词{number}" for number in range(9)), ("雲原生", None, "nz")]
    own = JIEBA.with_words(words).with_words([("云原生", 50)])
    own.save(tmp_path / "own.ron")
    for copy in (own, hmmkit.load(tmp_path / "own.ron"), pickle.loads(pickle.dumps(own))):
        assert copy.tokens("云原生")[0].tag == "nz"


def test_corpora_texts_and_keywords(tmp_path):
    for corpus in (io.StringIO("the/DET dog/NOUN\n"), pd.Series(PETS), np.array(PETS)):
        assert Tagger.train(corpus).tag(pd.Series(["the", "dog"], [5, 2])) == ["DET", "NOUN"]
    for texts in (io.StringIO("北京\n上海\n"), pd.Series(["北京", "上海"])):
        assert JIEBA.cut_batch(texts) == [["北京"], ["上海"]]
    (tmp_path / "stop.txt").write_text("\ufeff北京\n", encoding="utf-8")
    for stops in (tmp_path / "stop.txt", io.BytesIO("北京\n".encode()), {"北京"}):
        assert [word for word, _ in JIEBA.keywords("北京和上海", stop_words=stops)] == ["上海"]
    for idf in ({"上海": 4}, pd.Series({"上海": 4}), io.StringIO("上海 4\n")):
        assert JIEBA.keywords("上海", idf=idf) == [("上海", 4)]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Model(START, MOVES, states=set(S)), "no order"),
        (lambda: Model(START, MOVES, states={"Healthy": 0, "Fever": 3}), "ids"),
        (lambda: Model(START, np.ma.masked_less(MOVES, 0.2)), "masked"),
        (lambda: Model([1], [[1]], [{"x": 1}], symbols=["y"]), "'x' is not declared"),
        (lambda: Model.fit_random(2, [[0], [1]] * 20), "no sequence has a transition"),
        (lambda: Model.fit_random(2, pd.DataFrame([[0, 1], [1, 0]])), "frame"),
        (lambda: Model.fit_random(2, {"first": [0, 1]}), "mapping"),
        (lambda: Model.estimate([["ab", "cd"]]), "one string"),
        (lambda: DOCTOR.transition("Helthy", "Fever"), "Helthy"),
        (lambda: DOCTOR.start("Helthy"), "Helthy"),
        (lambda: DOCTOR.emission("Fever", "dizy"), "dizy"),
        (lambda: DOCTOR.decode(np.ma.masked_less(SCORES, -3)), "masked"),
        (lambda: DOCTOR.decode(list(np.ma.masked_less(SCORES, -3))), "masked"),
        (lambda: DOCTOR.decode(pd.DataFrame(SCORES, columns=["Healthy", "fever"])), "fever"),
        (lambda: DOCTOR.decode(pd.DataFrame(0.0, [0], [*S, "Flu"]), mask=[1]), "Flu"),
        (lambda: DOCTOR.decode_batch([np.ma.masked_less(SCORES, -3)]), "masked"),
        (lambda: DOCTOR.decode([pd.Series(START, S[::-1])], mask=[1]), "one frame"),
        (lambda: DOCTOR.decode(set(O)), "no order"),
        (lambda: DOCTOR.decode(io.StringIO("normal\n")), "file"),
        (lambda: JIEBA.with_words(["剧本杀 20 n"]), "reads as a row"),
        (lambda: JIEBA.with_words(pd.DataFrame({"word": ["剧本杀"]})), "frame"),
        (lambda: JIEBA.with_words([("剧本杀", np.nan)]), "whole number"),
        (lambda: JIEBA.with_words(["剧本杀"], encoding="gbk"), "for a file"),
        (lambda: JIEBA.cut_batch(pd.DataFrame({"text": ["北京"]})), "frame"),
        (lambda: JIEBA.cut_batch({"id": "北京"}), "mapping"),
        (lambda: JIEBA.keywords("北京", method="textrank", idf={"北京": 1}), "tfidf"),
        (lambda: Tagger.train(PETS).tag({"the", "dog"}), "no order"),
        (lambda: Tagger.train(PETS, column=2), "for files"),
        (lambda: Tagger.train([[{"word": "a", "tag": "b"}]]), "mapping"),
        (lambda: Tagger.train(io.StringIO("a\tDET\n"), word_column=0), "from 1"),
        (lambda: Segmenter.train([(["a", "b", "c"], ["X", "Y", "Z"])]), "list of words"),
        (lambda: Segmenter.train([{"tokens": ["a"]}]), "mapping"),
    ],
)
def test_what_would_be_misread_is_refused(call, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        call()
