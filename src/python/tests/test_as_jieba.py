"""hmmkit-as-jieba in a clean environment, beside the real jieba and Sphinx, which depends on it."""

import os
import subprocess
import venv
from pathlib import Path

import pytest

WHEELS = os.environ.get("HMMKIT_WHEELS")

SPAWNED_POOL = """
import multiprocessing

def cut(text):
    import jieba.posseg
    return jieba.__name__, jieba.posseg.__name__, jieba.lcut(text)

if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        answers = pool.map(cut, ["我来到北京"] * 2)
    assert answers == [("hmmkit.jieba", "hmmkit.jieba.posseg", ["我", "来到", "北京"])] * 2, answers
"""

SUBMODULES = """
import sys
assert "hmmkit" not in sys.modules
from jieba.analyse.textrank import TextRank
import jieba.analyse, jieba.finalseg, jieba.posseg, hmmkit.jieba.analyse
assert jieba is hmmkit.jieba and jieba.analyse is hmmkit.jieba.analyse
assert isinstance(jieba.analyse.default_textrank, TextRank)
jieba.add_word("云原生", tag="n")
assert jieba.analyse.textrank("云原生应用需要云原生平台", 1) == ["云原生"]
"""

SPHINX = """
import sys
from sphinx.search.zh import SearchChinese
print(SearchChinese({}).split("小明毕业于中国科学院"), sys.modules["jieba"].__name__, sep="\\n")
"""


@pytest.mark.skipif(not WHEELS, reason="HMMKIT_WHEELS must name a folder with both wheels")
def test_installing_it_redirects_jieba_and_uninstalling_undoes_that(tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    python = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"

    def run(*arguments):
        return subprocess.check_output([python, *arguments], cwd=tmp_path, encoding="utf-8")

    def pip(*arguments):
        run("-m", "pip", "--quiet", "--disable-pip-version-check", *arguments)

    def jieba_files():
        folder = next((tmp_path / "env").glob("**/site-packages/jieba"))
        return {file: file.read_bytes() for file in folder.rglob("*.py")}

    pip("install", "jieba==0.42.1", "sphinx", *Path(WHEELS).glob("hmmkit-*.whl"))
    words, module = run("-c", SPHINX).splitlines()
    assert module == "jieba" and "科学院" in words
    files = jieba_files()

    pip("install", *Path(WHEELS).glob("hmmkit_as_jieba-*.whl"))
    (tmp_path / "pool.py").write_text(SPAWNED_POOL, encoding="utf-8")
    run("-W", "error", "pool.py")
    run("-W", "error", "-c", SUBMODULES)
    assert run("-c", SPHINX).splitlines() == [words, "hmmkit.jieba"]
    assert jieba_files() == files

    pip("uninstall", "--yes", "hmmkit-as-jieba")
    assert run("-c", SPHINX).splitlines() == [words, "jieba"]
