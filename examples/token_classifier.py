"""From text to entities with a Hugging Face token classifier, under the constraints of its tags.

    python token_classifier.py "Ada Lovelace lived in London."
    python token_classifier.py --labelled test.iob2

It needs hmmkit, torch and transformers. With `--labelled` it compares the entity F1 of each word's
arg-max with that of the best legal path, on a file with a word and its BIO tag on each line.
"""

import argparse
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

import hmmkit

BATCH = 32


class Classifier:
    def __init__(self, name: str) -> None:
        self.tokenizer: Any = AutoTokenizer.from_pretrained(name)
        self.network: Any = AutoModelForTokenClassification.from_pretrained(name).eval()
        self.model = hmmkit.Model.from_tags(self.network.config.id2label)

    def run(self, texts: Sequence[str | list[str]]) -> tuple[Any, Any, list[list[bool]]]:
        """The pieces of `texts`, their logits, and a mask that keeps each word's first piece."""
        are_words = not isinstance(texts[0], str)
        pieces = self.tokenizer(
            list(texts), is_split_into_words=are_words, padding=True, return_tensors="pt"
        )
        with torch.inference_mode():
            logits = self.network(**pieces).logits
        mask = [
            [word is not None and word != before for before, word in zip([None, *ids], ids)]
            for ids in map(pieces.word_ids, range(len(texts)))
        ]
        return pieces, logits, mask


def print_entities(classifier: Classifier, texts: list[str]) -> None:
    pieces, logits, mask = classifier.run(texts)
    for index, entities in enumerate(classifier.model.entities_batch(logits, mask)):
        for entity in entities:
            first, last = (
                pieces.word_to_chars(index, pieces.token_to_word(index, piece))
                for piece in (entity.start, entity.end - 1)
            )
            print(f"{texts[index][first.start : last.end]}\t{entity.kind}\t{entity.confidence:.3f}")


def read_labelled(path: str) -> Iterator[tuple[list[str], list[str]]]:
    """Each sentence's words and tags. A first column that numbers the words is passed over."""
    with open(path, encoding="utf-8") as file:
        for block in file.read().split("\n\n"):
            rows = [line.split("\t") for line in block.splitlines() if "\t" in line]
            word = int(len(rows) > 0 and len(rows[0]) > 2 and rows[0][0] == "1")
            if rows:
                yield [row[word] for row in rows], [row[word + 1] for row in rows]


def spans(tags: list[str]) -> set[tuple[str, int, int]]:
    """Entities as conlleval reads them, so that a stray I-X starts one."""
    found: list[tuple[str, int, int]] = []
    for at, tag in enumerate(tags):
        if tag.startswith("I-") and found and found[-1][::2] == (tag[2:], at):
            found[-1] = (tag[2:], found[-1][1], at + 1)
        elif tag != "O":
            found.append((tag[2:], at, at + 1))
    return set(found)


def compare(classifier: Classifier, path: str) -> None:
    sentences = sorted(read_labelled(path), key=lambda sentence: len(sentence[0]))
    gold = [spans(tags) for _, tags in sentences]
    kinds = {kind for entities in gold for kind, _, _ in entities}
    model, tags = classifier.model, classifier.model.states
    answers: dict[str, list[list[str]]] = {"arg-max": [], "best legal path": []}
    for start in range(0, len(sentences), BATCH):
        _, logits, mask = classifier.run([words for words, _ in sentences[start : start + BATCH]])
        for best, kept in zip(logits.argmax(-1), mask):
            answers["arg-max"].append([tags[tag] for tag in best[kept]])
        answers["best legal path"] += [path.states for path in model.decode_batch(logits, mask)]
    for name, paths in answers.items():
        found = [{span for span in spans(path) if span[0] in kinds} for path in paths]
        right = sum(len(ours & theirs) for ours, theirs in zip(found, gold))
        f1 = 2 * right / sum(map(len, found + gold))
        illegal = sum(
            any(model.transition(*step) == 0 for step in zip(["O", *path], path)) for path in paths
        )
        print(f"{name}: F1 {100 * f1:.2f}, and {illegal} of {len(paths)} sequences are illegal")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="dslim/bert-base-NER")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("texts", nargs="*", default=[])
    source.add_argument("--labelled", metavar="FILE")
    arguments = parser.parse_args()
    classifier = Classifier(arguments.model)
    if arguments.labelled:
        compare(classifier, arguments.labelled)
    else:
        print_entities(classifier, arguments.texts)


if __name__ == "__main__":
    main()
