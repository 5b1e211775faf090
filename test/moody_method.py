"""An estimator that a test can keep busy or break, by files in the folder that MOODS names."""

import os
from pathlib import Path

import numpy as np

from xar_ros import Estimator, XarError


class Moody(Estimator):
    def scores(self, answers):
        folder = Path(os.environ["MOODS"])
        while (folder / "busy").exists():
            (folder / "at work").touch()
        if (folder / "broken").exists():
            raise ZeroDivisionError("a bug")
        if (folder / "sulking").exists():
            raise XarError("a bug")
        return np.zeros(len(self.atlas.worlds))


def with_moods(folder):
    """Return the arguments of `Graph.start` for a `user_model` that uses the estimator."""
    path = os.pathsep.join([str(Path(__file__).parent), os.environ.get("PYTHONPATH", "")])
    return {
        "prefix": ["env", f"MOODS={folder}", f"PYTHONPATH={path}"],
        "method": f"{__name__}:Moody",
    }
