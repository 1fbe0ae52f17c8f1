"""A file, a folder or a pattern as numbered lines, in the order of the files' names."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pyspark import RDD
from pyspark.sql import SparkSession


class Line(NamedTuple):
    # Bytes, since Spark's strings would hide a line that is not UTF-8.
    text: bytes
    file: str
    number: int


class File(NamedTuple):
    name: str
    size: int
    # Hadoop's `Path`.
    path: Any


def numbered_lines(spark: SparkSession, name: str, partitions: int | None) -> RDD[Line]:
    """Each partition holds neighbouring lines of one file. Each file's lines count from 1."""
    files = [file for file in find(spark, name) if file.size]
    if not files:
        return spark.sparkContext.emptyRDD()
    share = -(-sum(file.size for file in files) // partitions) if partitions else None
    # Given several files at once, Spark would order them by size and mix them in a partition.
    parts = [read(spark, file, -(-file.size // share) if share else None) for file in files]
    names = [
        file.name
        for file, part in zip(files, parts, strict=True)
        for _ in range(part.getNumPartitions())
    ]
    texts = spark.sparkContext.union(parts)

    seen: Counter[str] = Counter()
    starts = []
    for file, (head, count) in zip(names, texts.mapPartitions(survey).collect(), strict=True):
        if not seen[file] and head in (b"\xff\xfe", b"\xfe\xff"):
            sys.exit(f"{file} is in UTF-16, and Spark splits only UTF-8")
        starts.append(seen[file] + 1)
        seen[file] += count
    return texts.mapPartitionsWithIndex(
        lambda index, partition: (
            Line(text, names[index], number) for number, text in enumerate(partition, starts[index])
        )
    )


def find(spark: SparkSession, name: str) -> list[File]:
    """A name is a pattern only if nothing has that very name."""
    context: Any = spark.sparkContext
    path = context._jvm.org.apache.hadoop.fs.Path(name)
    system = path.getFileSystem(context._jsc.hadoopConfiguration())

    def walk(status: Any, name: str) -> Iterator[File]:
        if not status.isDirectory():
            yield File(name, status.getLen(), status.getPath())
            return
        children = {
            child.getPath().getName(): child for child in system.listStatus(status.getPath())
        }
        for child_name, child in sorted(children.items()):
            full_name = f"{name.rstrip('/')}/{child_name}"
            if not is_hidden(child_name):
                yield from walk(child, full_name)
            elif child.getLen():
                print(f"skipped {full_name}: Spark hides such names", file=sys.stderr)

    if system.exists(path):
        return list(walk(system.getFileStatus(path), name))
    matches = {match.getPath().toString(): match for match in system.globStatus(path) or []}
    if not matches:
        sys.exit(f"{name}: no such file or folder")
    return [file for name, match in sorted(matches.items()) for file in walk(match, name)]


def is_hidden(name: str) -> bool:
    """Spark's readers pass over these names in silence, even when asked for one."""
    return name.startswith(("_", ".")) or name.endswith("._COPYING_")


def read(spark: SparkSession, file: File, partitions: int | None) -> RDD[bytes]:
    if is_hidden(file.path.getName()):
        uri = file.path.toUri()
        if uri.getScheme() != "file":
            sys.exit(f"{file.name}: Spark hides such names, so rename it")
        whole = spark.sparkContext.parallelize([uri.getPath()], 1).flatMap(local_lines)
        return whole.zipWithIndex().sortBy(lambda line: line[1], numPartitions=partitions).keys()
    if partitions:
        spark.conf.set("spark.sql.files.minPartitionNum", str(partitions))
        spark.conf.set("spark.sql.files.openCostInBytes", "1")
    text = spark.read.text(re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", file.path.toString()))
    return text.select(text.value.cast("binary")).rdd.map(lambda row: bytes(row[0]))


def local_lines(path: str) -> Iterator[bytes]:
    with Path(path).open("rb") as file:
        yield from file.readline().removeprefix(b"\xef\xbb\xbf").splitlines()
        for line in file:
            yield from line.splitlines()


def survey(partition: Iterable[bytes]) -> Iterator[tuple[bytes, int]]:
    """A partition's first two bytes, and how many lines it has."""
    lines = list(partition)
    yield lines[0][:2] if lines else b"", len(lines)


def renumber(message: str, lines_before: int) -> str:
    """Turns the number of a line in a partition into its number in the file."""
    return re.sub(
        r"line (\d+)", lambda found: f"line {int(found[1]) + lines_before}", message, count=1
    )
