"""Baum-Welch on Spark. Options that are not listed here go to `hmmkit update`."""

import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from pyspark import RDD
from reading import Line, numbered_lines, renumber
from shipping import command, common_arguments, fetch, parse, ship, start

FAN_IN = 8
Shard = tuple[int, bytes]


def count(model: str, options: list[str], index: int, partition: Iterable[Line]) -> Iterator[Shard]:
    lines = list(partition)
    arguments = command("count", "-m", fetch(model), "-", "-o", "-", *options)
    done = subprocess.run(
        arguments, input=b"\n".join(line.text for line in lines), capture_output=True, check=False
    )
    if done.returncode:
        message = done.stderr.decode()
        if lines:
            message = f"{lines[0].file}: {renumber(message, lines[0].number - 1)}"
        raise RuntimeError(message)
    yield index, done.stdout


def merge(model: str, shards: Iterable[Shard]) -> bytes:
    """Adds them in the file's order, so that new symbols come as `hmmkit fit` meets them."""
    with TemporaryDirectory() as folder:
        files = []
        for index, counts in sorted(shards):
            files.append(f"{folder}/{index}.ron")
            Path(files[-1]).write_bytes(counts)
        return subprocess.check_output(command("merge", "-m", fetch(model), *files, "-o", "-"))


def expected_counts(lines: RDD[Line], model: str, options: list[str]) -> bytes:
    shards = lines.mapPartitionsWithIndex(partial(count, model, options))
    while (width := shards.getNumPartitions()) > 1:
        groups = shards.groupBy(
            lambda shard: shard[0] // FAN_IN, -(-width // FAN_IN), lambda key: key
        )
        shards = groups.mapValues(partial(merge, model))
    return b"".join(shards.values().collect())


def likelihood(counts: bytes) -> tuple[float, float]:
    log_prob, floor_hits = re.findall(rb"(?m)^ *(?:finite_log_prob|floor_hits): (.*),$", counts)
    return float(log_prob), float(floor_hits)


def main(scratch: Path) -> None:
    parser = common_arguments(__doc__)
    parser.add_argument("--iterations", type=int, default=100, metavar="N", help="the most updates")
    parser.add_argument(
        "--tolerance", type=float, default=0.001, metavar="X", help="as in `hmmkit fit`"
    )
    parser.add_argument("--chars", action="store_true", help="take each character as a symbol")
    args, rules = parse(
        parser, ["--freeze", "--pseudo-count", "--min-state-prob", "--min-emission-prob"]
    )
    output = Path(args.output)
    if (
        args.iterations < 1
        or (output.exists() and output.resolve().is_relative_to(Path(args.file).resolve()))
        or not output.parent.is_dir()
    ):
        parser.error(
            "give at least 1 iteration, and an output in a folder that exists, apart from the input"
        )
    spark, model = start(args, scratch)
    lines = numbered_lines(spark, args.file, args.partitions).cache()
    if lines.isEmpty():
        sys.exit(f"{args.file} is empty")

    before = None
    for update in range(args.iterations):
        counts = expected_counts(lines, model, ["--chars"] * args.chars)
        now = likelihood(counts)
        if before and now[1] == before[1] and abs(now[0] - before[0]) < args.tolerance:
            break
        print(f"log likelihood {now[0]:.6f} after {update} updates", file=sys.stderr)
        (scratch / "counts.ron").write_bytes(counts)
        last_update = command(
            "update", "-m", fetch(model), str(scratch / "counts.ron"), *rules, "-o"
        )
        if subprocess.call([*last_update, file := str(scratch / f"model-{update}.ron")]):
            sys.exit(1)
        model, before = ship(spark, file), now
    # The command writes its output whole, or leaves it as it was.
    sys.exit(subprocess.call([*last_update, args.output]))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
