"""test65's engines, and how well the default one chooses between the others."""

from collections.abc import Mapping

ENGINE_OPTIONS = {"jit": ["--engine", "jit"], "auto": [], "interp": ["--engine", "interp"]}


def auto_share(seconds: Mapping[str, float]) -> float:
    """The default engine's speed as a share of the better of jit's and interp's."""
    return min(seconds["jit"], seconds["interp"]) / seconds["auto"]
