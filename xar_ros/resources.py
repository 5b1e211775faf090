"""The files that ship with the package: example worlds, parameters and the RViz configuration."""

from pathlib import Path


def resource_path(name: str) -> Path:
    """Return the path of a file in resource/, installed or in a checkout."""
    package = Path(__file__).parent
    installed = package / "resource"
    return (installed if installed.is_dir() else package.parent / "resource") / name
