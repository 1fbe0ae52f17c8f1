"""Writes the licence files that the wheel ships: the repository's own, and those of every crate
that it links. With `--check` it changes nothing, and fails if any is out of date.
"""

import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
HEADING = "The hmmkit wheel links these Rust crates, each under the licence that follows its name.\n"


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=HERE, encoding="utf-8")


def linked_crates() -> list[tuple[str, Path]]:
    """The name and the folder of each crate in the wheel, on Linux, macOS or Windows."""
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", *targets, "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines() if line}
    return sorted(
        (package["name"], Path(package["manifest_path"]).parent)
        for package in json.loads(cargo("metadata", "--format-version=1"))["packages"]
        if package["source"] and (package["name"], f"v{package['version']}") in linked
    )


def notices(folder: Path) -> list[str]:
    """A crate's licence texts. Where it offers MIT as a choice, the other choices are left out."""
    files = sorted(
        file
        for file in folder.iterdir()
        if file.is_file() and file.name.upper().startswith(("LICEN", "COPYING"))
    )
    if any("MIT" in file.name.upper() for file in files):
        files = [file for file in files if not any(n in file.name.upper() for n in ("APACHE", "ZLIB"))]
    if not files:
        sys.exit(f"{folder.name} has no licence file")
    return [file.read_text(encoding="utf-8").strip() for file in files]


def third_party() -> str:
    crates_by_text: dict[str, dict[str, None]] = {}
    for name, folder in linked_crates():
        for text in notices(folder):
            crates_by_text.setdefault(text, {})[name] = None
    return HEADING + "".join(
        f"\n---- {', '.join(names)} ----\n\n{text}\n" for text, names in crates_by_text.items()
    )


def main() -> None:
    own = {file.name: file.read_text(encoding="utf-8") for file in HERE.parents[1].glob("LICENSE*")}
    for name, text in (own | {"LICENSE-third-party": third_party()}).items():
        file = HERE / name
        if "--check" not in sys.argv:
            file.write_text(text, encoding="utf-8")
        elif not file.exists() or file.read_text(encoding="utf-8") != text:
            sys.exit(f"{file} is out of date: run {Path(__file__).name}")


if __name__ == "__main__":
    main()
