"""What both jobs need: the command and a model on each executor, and their common options."""

import argparse
import atexit
import os
import shutil
import subprocess
import sys
from pathlib import Path

from pyspark import SparkFiles
from pyspark.sql import SparkSession


def common_arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, allow_abbrev=False)
    parser.add_argument(
        "file", help="a text in UTF-8, or a folder of them, where every executor can read it"
    )
    parser.add_argument("--hmmkit", required=True, metavar="BINARY", help="the hmmkit command")
    parser.add_argument("-m", "--model", required=True, help="a name, or a path that ends in .ron")
    parser.add_argument(
        "--model-dir",
        action="append",
        default=[],
        metavar="DIR",
        help="a folder of NAME.ron models",
    )
    parser.add_argument("-o", "--output", required=True)
    parser.add_argument("--partitions", type=int, metavar="N", help="about how many to make")
    return parser


def parse(
    parser: argparse.ArgumentParser, passed_on: list[str]
) -> tuple[argparse.Namespace, list[str]]:
    """Returns the job's arguments, and the command's options.

    `passed_on` are those of the latter that take a value, which could be mistaken for the file.
    """
    passed_on = [*passed_on, "--encoding", "--threads"]
    for option in passed_on:
        parser.add_argument(
            option, dest=option, action="append", default=[], help=argparse.SUPPRESS
        )
    args, flags = parser.parse_known_args()
    if args.partitions is not None and args.partitions < 1:
        parser.error("give at least 1 partition")
    return args, [
        f"{option}={value}" for option in passed_on for value in vars(args)[option]
    ] + flags


def start(args: argparse.Namespace, scratch: Path) -> tuple[SparkSession, str]:
    """Ships the command and the model. Returns the session, and the name to `fetch` the model by."""
    binary = shutil.which(args.hmmkit) or sys.exit(f"{args.hmmkit}: no such command")
    info = [binary, "info", "-m", args.model, *(f"--model-dir={path}" for path in args.model_dir)]
    if subprocess.run(info, stdout=subprocess.DEVNULL, check=False).returncode:
        sys.exit(1)
    spark = SparkSession.builder.appName("hmmkit").getOrCreate()
    atexit.register(spark.stop)
    spark.sparkContext.addPyFile(__file__)
    spark.sparkContext.addPyFile(str(Path(__file__).with_name("reading.py")))
    ship(spark, shutil.copy(binary, scratch / "hmmkit"))

    folders = [*args.model_dir, *os.environ.get("HMMKIT_MODEL_PATH", "").split(os.pathsep)]
    named = (Path(folder, f"{args.model}.ron") for folder in folders if folder)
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
