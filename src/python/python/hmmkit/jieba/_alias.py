"""Keeping one copy of each module where this package stands in `sys.modules` as `jieba`."""

import sys


def share(name: str) -> None:
    """Makes the module `name`, such as `jieba.posseg`, the one under `hmmkit.jieba`.

    Python would otherwise run its file twice, and each copy would have defaults of its own.
    """
    if name.startswith("hmmkit."):
        return
    own = "hmmkit.jieba." + name.rpartition(".")[2]
    __import__(own)
    for other, module in list(sys.modules.items()):
        if other == own or other.startswith(own + "."):
            sys.modules[name + other.removeprefix(own)] = module
