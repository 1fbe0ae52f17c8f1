"""What both jobs need: the command and a model on each executor, and a text in numbered lines."""

import argparse
import atexit
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from pyspark import RDD, SparkFiles
from pyspark.sql import SparkSession

Line = tuple[bytes, int]


def common_arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("file", help="a text in UTF-8, where every executor can read it")
    parser.add_argument("--hmmkit", required=True, metavar="BINARY", help="the hmmkit command")
    parser.add_argument("-m", "--model", required=True, help="a name, or a path that ends in .ron")
    parser.add_argument("-o", "--output", required=True)
    parser.add_argument("--partitions", type=int, metavar="N", help="about how many to make")
    return parser


def start(args: argparse.Namespace, scratch: Path) -> tuple[SparkSession, str]:
    """Ships the command and the model. Returns the session, and the name to `fetch` the model by."""
    binary = shutil.which(args.hmmkit) or sys.exit(f"{args.hmmkit}: no such command")
    if subprocess.run(
        [binary, "info", "-m", args.model], stdout=subprocess.DEVNULL, check=False
    ).returncode:
        sys.exit(1)
    spark = SparkSession.builder.appName("hmmkit").getOrCreate()
    atexit.register(spark.stop)
    spark.sparkContext.addPyFile(__file__)
    ship(spark, shutil.copy(binary, scratch / "hmmkit"))
    if args.partitions:
        spark.conf.set("spark.sql.files.minPartitionNum", str(args.partitions))
        spark.conf.set("spark.sql.files.openCostInBytes", "1")

    folders = filter(None, os.environ.get("HMMKIT_MODEL_PATH", "").split(os.pathsep))
    named = (Path(folder, f"{args.model}.ron") for folder in folders)
    is_path = args.model.lower().endswith(".ron")
    file = Path(args.model) if is_path else next(filter(Path.is_file, named), None)
    return spark, ship(spark, shutil.copy(file, scratch / "model.ron")) if file else args.model


def ship(spark: SparkSession, file: Path | str) -> str:
    spark.sparkContext.addFile(str(file))
    return Path(file).name


def fetch(name: str) -> str:
    """A shipped file's path on this machine, or the name of a model that is built in."""
    return SparkFiles.get(name) if name.endswith((".ron", ".txt")) else name


def command(*arguments: str) -> list[str]:
    return [SparkFiles.get("hmmkit"), "--threads", "1", *arguments]


def numbered_lines(spark: SparkSession, file: str) -> RDD[Line]:
    """Lines as bytes, since Spark's strings would hide those that are not UTF-8."""
    text = spark.read.text(file)
    lines = text.select(text.value.cast("binary")).rdd.map(lambda row: bytes(row[0]))
    if any(line.startswith((b"\xff\xfe", b"\xfe\xff")) for line in lines.take(1)):
        sys.exit(f"{file} is in UTF-16, and Spark splits only UTF-8")
    return lines.zipWithIndex().map(lambda line: (line[0], line[1] + 1))


def renumber(message: str, lines_before: int) -> str:
    """Turns the number of a line in a partition into its number in the file."""
    return re.sub(
        r"line (\d+)", lambda found: f"line {int(found[1]) + lines_before}", message, count=1
    )
