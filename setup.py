"""The pip build: it drives the same CMakeLists.txt as colcon."""

from pathlib import Path
from xml.etree import ElementTree as ET

from skbuild import setup

ROOT = Path(__file__).parent


def requirements(*names: str) -> list[str]:
    """Read files of the requirements folder."""
    texts = [(ROOT / "requirements" / f"{name}.txt").read_text() for name in names]
    return [line for text in texts for line in text.splitlines() if not line.startswith("#")]


setup(
    version=ET.parse(ROOT / "package.xml").findtext("version"),
    packages=[],
    # ament describes the package as an egg too, which would hide the wheel's own metadata.
    cmake_process_manifest_hook=lambda files: [file for file in files if ".egg-info" not in file],
    setup_requires=requirements("ros-build", "ros-run"),
    install_requires=requirements("run", "ros-run"),
    extras_require={extra: requirements(extra) for extra in ("experiments", "rl", "ui")},
)
