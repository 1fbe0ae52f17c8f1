"""A network's scores, against enumeration."""

import itertools
import pickle

import numpy as np
import pytest
from test_arguments import Tensor

import hmmkit

TAGS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]


def legal_paths(scores, start, transition, end):
    for path in itertools.product(range(5), repeat=len(scores)):
        if all(b in (0, 1, 3) or a in (b - 1, b) for a, b in zip((0, *path), path)):
            steps = sum(transition[a, b] for a, b in itertools.pairwise(path))
            own = sum(float(row[tag]) for row, tag in zip(scores, path))
            yield start[path[0]] + steps + own + end[path[-1]], [TAGS[tag] for tag in path]


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_every_answer_is_that_of_enumeration(dtype):
    rng = np.random.default_rng(0)
    crf = rng.normal(size=5), rng.normal(size=(5, 5)), rng.normal(size=5)
    model = hmmkit.Model.from_tags(dict(enumerate(TAGS)), *map(Tensor, crf))
    logits = rng.normal(size=(5, 8, 5)).astype(dtype).transpose(1, 0, 2)
    mask = rng.random((8, 5)) < 0.6
    mask[:, 2] = True
    paths = model.decode_batch(Tensor(logits), mask=Tensor(mask.astype(int)))
    for scores, kept, found in zip(logits, mask, paths, strict=True):
        ranked = sorted(legal_paths(scores[kept], *crf), reverse=True)
        partition = np.logaddexp.reduce([score for score, _ in ranked])
        assert (found.states, found.log_prob) == (ranked[0][1], pytest.approx(ranked[0][0]))
        assert [p.states for p in model.n_best(scores, 3, mask=kept)] == [p for _, p in ranked[:3]]
        assert model.score(scores, mask=kept) == pytest.approx(partition)
        assert model.score_path(scores, ranked[-1][1], mask=kept) == pytest.approx(ranked[-1][0])
        first_is_outside = sum(np.exp(s - partition) for s, path in ranked if path[0] == "O")
        assert model.posteriors(scores, mask=kept)[0, 0] == pytest.approx(first_is_outside)


def test_lengths_and_entities_count_the_positions_of_the_input(tmp_path):
    config = {str(index): tag for index, tag in reversed(list(enumerate(TAGS)))}
    hmmkit.Model.from_tags(config).save(tmp_path / "ner.ron")
    model = pickle.loads(pickle.dumps(hmmkit.load(tmp_path / "ner.ron")))
    logits = 9 * np.eye(5, dtype="float32")[[[0, 1, 0, 2, 0, 3]] * 2]
    paths = model.decode_batch(logits, lengths=[2, 0])
    assert [path.states for path in paths] == [["O", "B-PER"], []]
    entities = model.entities_batch(logits[:1], [[0, 1, 0, 1, 1, 1]])[0]
    assert [entity[:3] for entity in entities] == [("PER", 1, 4), ("LOC", 5, 6)]
    assert model.decode_batch(logits[:0]) == []
    assert [path.states for path in model.decode_batch(logits[:, :0])] == [[], []]


def test_a_scheme_may_be_named():
    logits = np.eye(5)[[[2, 1]]]
    for scheme in ["iob1", "free"]:
        model = hmmkit.Model.from_tags(TAGS, scheme=scheme)
        assert model.decode_batch(logits)[0].states == ["I-PER", "B-PER"]
    assert hmmkit.Model.from_tags(TAGS).decode_batch(logits)[0].states[0] != "I-PER"


def test_a_mask_does_not_make_an_impossible_path_an_error():
    logits = np.full((1, 5), -np.inf)
    assert hmmkit.Model.from_tags(TAGS).score_path(logits, ["O"], mask=[1]) == -np.inf


def test_bad_input_is_refused_with_its_shape_or_position():
    model, logits = hmmkit.Model.from_tags(TAGS), np.zeros((2, 3, 5), "float32")
    logits[1, 2, 0] = np.nan
    for call, words in [
        (lambda: model.decode_batch(logits[0]), r"\(batch, time, 5\), not \(3, 5\)"),
        (lambda: model.decode_batch(logits[:, :, :4]), r"not \(2, 3, 4\)"),
        (lambda: model.decode_batch(logits, mask=np.ones((3, 2))), r"\(3, 2\).*\(2, 3, 5\)"),
        (lambda: model.decode_batch(logits, mask=np.full((2, 3), -100)), "1 and 0"),
        (lambda: model.decode_batch(logits, lengths=[1, 4]), "from 0 to 3"),
        (lambda: model.decode_batch(logits), "sequence 1.*position 2"),
        (lambda: model.score(logits[1], mask=[0, 1, 1]), "position 2"),
        (lambda: hmmkit.Model.from_tags(TAGS, transition=np.zeros((4, 5))), "4 entries"),
        (lambda: hmmkit.Model.from_tags(TAGS, start={"B-per": 1.0}), "B-per"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()
    assert len(model.decode_batch(logits, lengths=[3, 2])[1].states) == 2
