"""Models against jieba's Viterbi and hmmlearn."""

import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM
from jieba import finalseg, posseg

import hmmkit
from hmmkit import Model


@pytest.fixture
def pair():
    rng = np.random.default_rng(0)
    tables = [rng.dirichlet(np.ones(width), rows) for width, rows in ((5, None), (5, 5), (7, 5))]
    peer = CategoricalHMM(5, n_features=7, init_params="", n_iter=3, tol=0, random_state=0)
    peer.startprob_, peer.transmat_, peer.emissionprob_ = tables
    return Model(*tables), peer, peer.sample(300)[0]


@pytest.mark.filterwarnings("error")
def test_it_takes_the_tables_of_jiebas_viterbi():
    text = "王龘今天去北京大学"
    tables = (finalseg.start_P, finalseg.trans_P, finalseg.emit_P)
    path = Model(*tables, scale="log", end={"E": 0, "S": 0}).decode(text, floor="absorb")
    assert (path.log_prob, path.states) == finalseg.viterbi(text, "BMES", *tables)

    tables = (posseg.start_P, posseg.trans_P, posseg.emit_P)
    model = Model(*tables, scale="log", allowed=posseg.char_state_tab_P)
    _, states = posseg.viterbi(text[2:], posseg.char_state_tab_P, *tables)
    assert pickle.loads(pickle.dumps(model)).decode(text[2:], top_k=8).states == states
    assert hmmkit.load("jieba-pos").decode(text[2:]).states == ["-".join(state) for state in states]


def test_it_answers_as_hmmlearn_does(pair):
    model, peer, symbols = pair
    log_prob, states = peer.decode(symbols)
    scores = np.log(peer.emissionprob_[:, symbols[:, 0]].T)
    by_state = [dict(enumerate(row)) for row in scores]
    for given in (
        symbols,
        symbols[:, 0].astype("uint8"),
        list(symbols[:, 0]),
        scores,
        by_state,
        list(scores),
    ):
        path = model.decode(given)
        assert (path.states, path.log_prob) == (states.tolist(), pytest.approx(log_prob))
        assert model.score(given) == pytest.approx(peer.score(symbols))
    assert model.posteriors(symbols) == pytest.approx(peer.predict_proba(symbols))
    assert model.posteriors([3])[0] == pytest.approx(dict(enumerate(peer.predict_proba([[3]])[0])))

    history = []
    fitted = model.fit(
        [symbols], max_updates=3, tolerance=0, progress=lambda *step: history.append(step)
    )
    peer.fit(symbols)
    for ours, theirs in zip(
        fitted.matrices(), (peer.startprob_, peer.transmat_, peer.emissionprob_)
    ):
        assert ours == pytest.approx(theirs)
    assert history[-1] == (3, pytest.approx(peer.score(symbols)))


def test_paths_samples_pictures_and_files(tmp_path):
    model = hmmkit.load("weather")
    diary = ["walk", "shop", "clean"]
    paths = model.n_best(diary, 100)
    assert len(paths) == 8 and paths[0] == model.decode(iter(diary))
    assert np.log(sum(np.exp(path.log_prob) for path in paths)) == pytest.approx(model.score(diary))
    assert model.decode(diary, constraints={0: "Rainy"}).states[0] == "Rainy"
    assert model.decode(["walk", "swim"]).floor_hits == 1
    assert model.sample(20, seed=1) == model.sample(20, seed=1) != model.sample(20, seed=2)
    assert "<walk>" in ElementTree.fromstring(model.trellis(["<walk>"])._repr_svg_()).itertext()

    estimated = Model.estimate([[(1, "1"), ("1", 1)]])
    estimated.save(tmp_path / "own.model")
    assert hmmkit.load(str(tmp_path / "own.model")).decode(["1", 1]).states == [1, "1"]
    sequences = [[symbol for _, symbol in model.sample(30, seed=seed)] for seed in range(9)]
    assert Model.fit_random("ab", sequences, max_updates=3).states == ["a", "b"]


def test_matrices_that_do_not_sum_to_one_earn_a_warning():
    with pytest.warns(UserWarning, match="sum"):
        Model([0.5, 0.5], [[0.9, 0.9], [0.5, 0.5]], [[1], [1]])
    assert Model.fit_random(np.int64(2), [[7, 3]], freeze="start").symbols == [3, 7]


@pytest.mark.parametrize("state", ["noun", np.int64(1), ("B", "n")])
def test_one_state_of_any_type_needs_no_list(state):
    tables = [0.9, 0.1], np.eye(2), [[1], [1]]
    model = Model(*tables, states=["other", state])
    assert model.decode([0], constraints={0: state}).states == [state]
    assert Model(*tables, states=model.states, allowed={0: state}).decode([0]).states == [state]


def test_backing_off():
    model = Model({"a": 1}, {"a": {"a": 0.5}}, backoff=({"a": 0.5}, {"b": 0.8}))
    assert (model.transition("a", "a"), model.transition("a", "b")) == pytest.approx((0.5, 0.4))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (
            lambda: Model({"a": 1}, {}, {"a": {"x": 1}}).decode("xx"),
            hmmkit.NoPathError,
            "position 1",
        ),
        (lambda: Model({"a": float("nan")}, {}), ValueError, "not a number"),
        (lambda: Model({"a": 3}, {}), ValueError, "scale="),
        (lambda: Model({1.5: 1}, {}), TypeError, "a str, an int"),
        (lambda: Model({2**70: 1}, {}), ValueError, "64 bits"),
        (lambda: Model({"\ud800": 1}, {}), UnicodeEncodeError, "surrogate"),
        (lambda: Model([0.5, 0.5], [[1, 0], [1]]), ValueError, "transition.1. has 1 entries"),
        (lambda: hmmkit.load("weather").decode(np.zeros((2, 3))), ValueError, "3"),
        (lambda: hmmkit.load("weather").decode(["walk"], top_k=0), ValueError, "at least 1"),
        (
            lambda: hmmkit.load("weather").decode(["walk"], constraints={5: ["Rainy"]}),
            ValueError,
            "5",
        ),
        (lambda: hmmkit.load("weather").fit(np.zeros((9, 1), int)), TypeError, "list of sequences"),
        (lambda: hmmkit.load("weather").sample(10**15), ValueError, "memory|limit"),
        (lambda: hmmkit.load("weather").n_best(["walk"], -1), ValueError, "-1"),
        (lambda: Model(np.log([0.5, 0.5]), np.eye(2)), ValueError, "scale="),
        (lambda: hmmkit.load("weather").fit(["walk", "shop"]), TypeError, "give a list"),
        (lambda: hmmkit.load("weather").fit([["walk"]], n_iter=3), TypeError, "max_updates"),
        (lambda: hmmkit.load("nothing"), FileNotFoundError, "nothing"),
        (lambda: hmmkit.load("nothing.ron"), FileNotFoundError, "nothing.ron"),
        (lambda: hmmkit.load("weather", hmmkit.Tagger), ValueError, "wrong kind"),
    ],
)
def test_errors(call, error, cause):
    with pytest.raises(error, match=cause) as caught:
        call()
    assert type(pickle.loads(pickle.dumps(caught.value))) is type(caught.value)
