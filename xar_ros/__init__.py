"""A robot that estimates what a person believes about the world, and says what differs."""

from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING, Any

from xar_ros.errors import XarError

if TYPE_CHECKING:
    from xar_ros.atlas import Atlas
    from xar_ros.dialogue import Dialogue, SimulatedUser
    from xar_ros.estimation import Estimator, Person

__all__ = ["Atlas", "Dialogue", "Estimator", "Person", "SimulatedUser", "XarError"]
__version__ = "0.1.0"

# The generated messages exist only in the built package, which a source checkout would hide.
__path__ = extend_path(__path__, __name__)

_HOMES = {
    "Atlas": "atlas",
    "Dialogue": "dialogue",
    "Estimator": "estimation",
    "Person": "estimation",
    "SimulatedUser": "dialogue",
}


def __getattr__(name: str) -> Any:
    """Import the public classes on first use, so that `xar --help` loads no NumPy."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
