"""A drop-in for jieba 0.42.1: `import hmmkit.jieba as jieba`.

For libraries that import jieba themselves, install the package `hmmkit-as-jieba`.
"""

from __future__ import annotations

import os
import sys  # noqa: F401 (programs reach it as jieba.sys)

from hmmkit.jieba import finalseg
from hmmkit.jieba._alias import warn_if_both_are_loaded
from hmmkit.jieba._hooks import watch
from hmmkit.jieba._tokenizer import Tokenizer, strdecode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__version__ = "0.42.1"
__license__ = "MIT"

DEFAULT_DICT = None
DEFAULT_DICT_NAME = "dict.txt"
pool = None

_PATTERNS = {
    "re_eng": "[a-zA-Z0-9]",
    "re_han_default": "([\u4e00-\u9fd5a-zA-Z0-9+#&\\._%\\-]+)",
    "re_skip_default": "(\r\n|\\s)",
    "re_userdict": "^(.+?)( [0-9]+)?( [a-z]+)?$",
}

dt = Tokenizer()
add_word = dt.add_word
calc = dt.calc
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
get_DAG = dt.get_DAG
get_dict_file = dt.get_dict_file
initialize = dt.initialize
lcut = dt.lcut
lcut_for_search = dt.lcut_for_search
load_userdict = dt.load_userdict
set_dictionary = dt.set_dictionary
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize
user_word_tag_tab = dt.user_word_tag_tab


def get_FREQ(k: str, d: Any = None) -> Any:
    """The frequency of the word `k`: 0 if it is only a prefix, and `d` if it is unknown."""
    return dt.FREQ.get(k, d)


def setLogLevel(log_level: int | str) -> None:
    """Does nothing, since nothing is logged."""


def enable_parallel(processnum: int | None = None) -> None:
    """Does nothing. One thread here is quicker than jieba's processes."""


def disable_parallel() -> None:
    """Does nothing."""


def enable_paddle() -> None:
    """Warns that there is no Paddle mode. `use_paddle` then does nothing, as without Paddle."""
    _warn("hmmkit.jieba has no Paddle mode, and cuts with the dictionary")


def _warn(message: str) -> None:
    import warnings

    warnings.warn(message, RuntimeWarning, stacklevel=3)


def _get_abs_path(path: str) -> str:
    return os.path.abspath(path)


def __getattr__(name: str) -> Any:
    """Makes the names that would be slow to import."""
    if name in ("logging", "re", "threading", "time"):
        return __import__(name)
    if name in ("default_logger", "log_console"):
        import logging

        globals().update(
            default_logger=logging.getLogger("jieba"), log_console=logging.StreamHandler()
        )
        return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


watch(
    __name__,
    _PATTERNS,
    harmless=("re_userdict",),
    refused=("DEFAULT_DICT", "DEFAULT_DICT_NAME"),
    advice="call set_dictionary",
)
warn_if_both_are_loaded()

__all__ = [
    "DEFAULT_DICT",
    "DEFAULT_DICT_NAME",
    "Tokenizer",
    "add_word",
    "calc",
    "cut",
    "cut_for_search",
    "del_word",
    "disable_parallel",
    "dt",
    "enable_paddle",
    "enable_parallel",
    "finalseg",
    "get_DAG",
    "get_FREQ",
    "get_dict_file",
    "initialize",
    "lcut",
    "lcut_for_search",
    "load_userdict",
    "setLogLevel",
    "set_dictionary",
    "strdecode",
    "suggest_freq",
    "tokenize",
    "user_word_tag_tab",
]
