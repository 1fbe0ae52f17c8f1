"""Segmenters and taggers."""

import doctest
import pickle
from pathlib import Path

import pytest

import hmmkit
from hmmkit import Segmenter, Tagger

PETS = [[("the", "DET"), ("dog", "NOUN"), ("barks", "VERB")], [("a", "DET"), ("cat", "NOUN")]]


def test_offsets_count_characters():
    segmenter = hmmkit.load("jieba-tagged")
    text = "𠮷野家 café\ud800在北京。他说：“好。”\n\n再见"
    sentences = segmenter.sentences(text, confidence=True)
    assert [sentence.text for sentence in sentences][1:] == ["他说：“好。”", "再见"]
    tokens = [token for sentence in sentences for token in sentence.tokens]
    assert [token[:4] for token in tokens] == [token[:4] for token in segmenter.tokens(text)]
    assert [text[token.start : token.end] for token in tokens] == segmenter.cut(text)
    assert "".join(segmenter.cut(text)) == "".join(text.split())
    assert all(0 < token.confidence <= 1 for token in tokens)


def test_kept_strings_are_the_right_ones(news):
    segmenter = hmmkit.load("jieba")
    texts = news + [" ".join("a" * length for length in range(1, 20)), "".join(news)]
    expected = [[token.text for token in segmenter.tokens(text)] for text in texts]
    assert [segmenter.cut(text) for text in texts] == expected == segmenter.cut_batch(iter(texts))


def test_words_modes_and_keywords(tmp_path, monkeypatch):
    (tmp_path / "words.txt").write_bytes("云原生 5 n\n".encode("gbk"))
    jieba = hmmkit.load("jieba")
    own = jieba.with_words(tmp_path / "words.txt", encoding="gbk").with_words(
        [("台中", 0), "剧本杀"]
    )
    own.save(tmp_path / "own.ron")
    monkeypatch.setenv("HMMKIT_MODEL_PATH", str(tmp_path))
    assert len(pickle.dumps(own)) < 300
    for copy in (own, pickle.loads(pickle.dumps(own)), hmmkit.load("own")):
        assert copy.cut("台中云原生剧本杀") == ["台", "中", "云原生", "剧本杀"]
    assert "北京大学" not in jieba.with_words({"北京大学": 0}).cut("北京大学")
    assert jieba.cut("科学院", "search") == ["科学", "学院", "科学院"]
    assert jieba.keywords("今天纽约的天气真好，纽约的烤鸭也好", 1)[0][0] == "纽约"
    assert hmmkit.load("jieba-seg", Segmenter).cut("去北京") == ["去", "北京"]
    with pytest.raises(ValueError, match="encoding="):
        jieba.with_words(tmp_path / "words.txt")
    with pytest.raises(TypeError):
        jieba.cut(None)


def test_a_name_in_a_folder_is_loaded_once(tmp_path, monkeypatch):
    first, second = tmp_path / "first", tmp_path / "second"
    for folder in (first, second):
        folder.mkdir()
        Tagger.train([[("dog", folder.name)]]).save(folder / "pets.ron")
    monkeypatch.setenv("HMMKIT_MODEL_PATH", str(second))
    pets = hmmkit.load("pets", model_dir=first)
    assert (pets.tag(["dog"]), hmmkit.load("pets").tag(["dog"])) == (["first"], ["second"])

    Tagger.train([[("dog", "newer")]]).save(first / "pets.ron")
    monkeypatch.chdir(tmp_path)
    assert hmmkit.load("pets", Tagger, model_dir="first") is pets
    assert hmmkit.load(first / "pets.ron").tag(["dog"]) == ["newer"]
    assert hmmkit.load("jieba-seg") is hmmkit.load("jieba-seg", hmmkit.Model)
    assert isinstance(hmmkit.load("jieba-seg", Segmenter), Segmenter)

    with pytest.raises(ValueError, match="is a path"):
        hmmkit.load("../second/pets", model_dir=first)
    with pytest.raises(FileNotFoundError, match="not a folder"):
        hmmkit.load("pets", model_dir="third")


def test_a_treebank_gives_lemmas_and_conllu(data):
    shares = []
    trained = Segmenter.train(data / "corpus/analysed.conllu", tags=True, progress=shares.append)
    assert shares == sorted(shares) and shares[-1] == 1
    segmenter = pickle.loads(pickle.dumps(trained))
    lines = (data / "corpus/analysed.conllu").read_text(encoding="utf-8").splitlines()
    text = next(line for line in lines if line.startswith("# text = ")).removeprefix("# text = ")
    rows = [line.split("\t") for line in segmenter.conllu(text).splitlines() if line[:1].isdigit()]
    tokens = segmenter.tokens(text, lemmas=True)
    words = [word for token in tokens for word in token.words or [token]]
    assert [[w.text, w.lemma, w.tag] for w in words] == [r[1:4] for r in rows if r[0].isdigit()]
    assert segmenter.word_f1(data / "corpus/analysed.conllu") > 0.9
    assert set(segmenter.tagger.tags) >= {word.tag for word in words}


def test_batches_and_words_that_are_already_cut(data):
    segmenter = Segmenter.train(data / "corpus/analysed.conllu", tags=True)
    texts = ["The goats climbed. The cat plays.", "", "Dr. Lee walks."]
    batch = segmenter.sentences_batch(iter(texts), lemmas=True)
    assert [len(sentences) for sentences in batch] == [2, 0, 1]
    assert batch == [segmenter.sentences(text, lemmas=True) for text in texts]
    sentence = segmenter.tag_words(["The", "sea lions", "climbed", "."], lemmas=True)
    assert [token.lemma for token in sentence.tokens] == ["the", "sea lion", "climb", "."]
    assert sentence.tokens[2][:3] == ("climbed", 14, 21)
    with pytest.raises(ValueError, match="need a tagger"):
        hmmkit.load("jieba").tag_words(["北京"])


def test_an_entity_has_its_text():
    names = [[("Zoë", "B-PER"), ("King", "I-PER"), ("sings", "O")]]
    segmenter = Segmenter.train(names, tags=True)
    [entity] = pickle.loads(pickle.dumps(segmenter.entities("Zoë King sings")))
    kind, start, end, _ = entity
    assert (entity.text, kind, start, end) == ("Zoë King", "PER", 0, 8)
    assert segmenter.sentences("Zoë King sings", entities=True)[0].entities == (entity,)
    assert segmenter.tagger.entities(["Zoë", "King", "sings"])[0].text == "Zoë King"


def test_taggers(data):
    tagger = pickle.loads(pickle.dumps(Tagger.train(iter(PETS))))
    assert (
        tagger.tag_batch([["a", "dog"], []])
        == [tagger.tag(["a", "dog"]), []]
        == [["DET", "NOUN"], []]
    )
    assert (tagger.accuracy(PETS), tagger.tag_with_confidence(["the"])[0][0]) == (1, "DET")
    assert tagger.tag(["the", "\ud800"])[0] == "DET"
    for call in (lambda: tagger.tag("a dog"), lambda: Tagger.train([["an", "ox"]])):
        with pytest.raises(TypeError):
            call()

    names = [[("Ada", "B-PER"), ("King", "I-PER"), ("sings", "O")]]
    assert Tagger.train(names).entities(["Ada", "King", "sings"])[0][:3] == ("PER", 0, 2)
    entities = Segmenter.train(names, tags=True).entities("Ada King sings\n\nAda King sings")
    assert [entity[:3] for entity in entities] == [("PER", 0, 8), ("PER", 16, 24)]

    with_features = Tagger.train(data / "corpus/gazetteer.tsv", column=2, feature_columns=[3])
    assert len(with_features.tag(["Lima"], {"3": ["place"]})) == 1
    with pytest.raises(ValueError, match="2 values, for 1 words"):
        with_features.tag(["Lima"], {"3": ["a", "b"]})


def test_a_tagger_takes_a_dict_of_features_for_each_word():
    kinds = [("B-PER", {"list": "a person", "bias": 1.0}), ("B-LOC", {"place": True}), ("O", {})]
    rows = [(f"w{at}", *kinds[at % 3]) for at in range(60)]
    trained = Tagger.train(
        [[(word, tag)] for word, tag, _ in rows], features=[[own] for _, _, own in rows]
    )
    tagger = pickle.loads(pickle.dumps(trained))
    features = [[own] for _, own in kinds]
    assert tagger.tag_batch([["new"]] * 3, features) == [["B-PER"], ["B-LOC"], ["O"]]
    assert tagger.tag(["new"], features[1]) == ["B-LOC"]
    assert tagger.tag(["new"], {"list": [None], "bias": [None], "place": [True]}) == ["B-LOC"]
    with pytest.warns(UserWarning, match="plaice"):
        tagger.tag(["new"], [{"plaice": True}])
    with pytest.raises(ValueError, match="categories"):
        tagger.tag(["new"], [{"bias": 0.5}])
    with pytest.raises(ValueError, match="1 values, for 2 words"):
        tagger.tag(["new", "word"], [{}])


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/logits.md"])
def test_the_manual(page, tmp_path, monkeypatch):
    text = (Path(__file__).parents[3] / page).read_text(encoding="utf-8").replace("\n```", "\n")
    monkeypatch.chdir(tmp_path)
    outcome = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    )
    assert outcome.attempted > 0 and outcome.failed == 0
