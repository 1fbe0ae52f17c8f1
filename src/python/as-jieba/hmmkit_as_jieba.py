"""Makes `import jieba` give `hmmkit.jieba`.

Python imports this module at start-up, because of the `.pth` file beside it. So it only adds an
import hook, and imports nothing until a program asks for jieba.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType


class Redirect:
    """The finder and loader of `jieba`. Its submodules are then found in hmmkit's folder."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if name != "jieba":
            return None
        from importlib.machinery import ModuleSpec

        import hmmkit.jieba

        spec = ModuleSpec(name, self, origin=hmmkit.jieba.__file__)  # type: ignore[arg-type]
        spec.submodule_search_locations = list(hmmkit.jieba.__path__)
        return spec

    def create_module(self, spec: "ModuleSpec") -> None:
        """Lets Python make a placeholder, so that it changes no attribute of the real module."""

    def exec_module(self, module: "ModuleType") -> None:
        sys.modules["jieba"] = sys.modules["hmmkit.jieba"]


# It must come before the finder that would find the real jieba.
sys.meta_path.insert(0, Redirect())
