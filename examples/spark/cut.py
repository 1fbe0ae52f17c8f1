"""Cuts or tags a text on Spark. Options that are not listed here go to `hmmkit cut` or `hmmkit tag`.

The output is a new folder of JSON lines, in the text's order: {"file", "line", "text", "tokens"}.
A bad line has "error" in place of "tokens".
"""

import json
import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from pyspark import Accumulator
from reading import Line, numbered_lines, renumber
from shipping import command, common_arguments, fetch, parse, ship, start


def answer(
    options: list[str],
    model: str,
    words: list[str],
    failures: Accumulator[int],
    partition: Iterable[Line],
) -> Iterator[str]:
    """One process answers the whole partition, a line for a line."""
    lines = list(partition)
    if not lines:
        return
    lists = [f"--words={fetch(name)}" for name in words]
    with TemporaryFile() as text, TemporaryFile() as notes:
        # After a blank line, no bad line can pass for a byte-order mark.
        text.writelines([b"\n", *(line.text + b"\n" for line in lines)])
        text.seek(0)
        arguments = command(*options, *lists, "--json", "-m", fetch(model))
        results = subprocess.run(
            arguments, stdin=text, stdout=subprocess.PIPE, stderr=notes, check=False
        ).stdout
        if results.count(b"\n") != len(lines) + 1:
            notes.seek(0)
            raise RuntimeError(f"hmmkit stopped early: {notes.read().decode()}")
    for line, result in zip(lines, map(json.loads, results.splitlines()[1:]), strict=True):
        record = {
            "file": line.file,
            "line": line.number,
            "text": line.text.decode(errors="backslashreplace"),
        }
        if isinstance(result, list):
            record["tokens"] = result
        else:
            record["error"] = renumber(result["error"], lines[0].number - 2)
            failures.add(1)
        yield json.dumps(record, ensure_ascii=False)


def main(scratch: Path) -> None:
    parser = common_arguments(__doc__)
    parser.add_argument("--tag", action="store_true", help="tag words that white space separates")
    parser.add_argument("--words", action="append", default=[], metavar="FILE", help="a word list")
    args, options = parse(parser, ["--top-k", "--beam", "--floor", "--column", "--words-encoding"])
    spark, model = start(args, scratch)
    words = []
    for index, file in enumerate(args.words):
        (copy := scratch / f"words-{index}.txt").write_bytes(Path(file).read_bytes())
        words.append(ship(spark, copy))

    options = ["tag", "--format", "words", *options] if args.tag else ["cut", *options]
    failures = spark.sparkContext.accumulator(0)
    records = numbered_lines(spark, args.file, args.partitions).mapPartitions(
        partial(answer, options, model, words, failures)
    )
    records.saveAsTextFile(args.output)
    if failures.value:
        print(f'bad lines: {failures.value}; see "error" in {args.output}', file=sys.stderr)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
