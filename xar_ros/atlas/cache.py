"""Where learned atlases are kept for the next run."""

from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from xar_ros.atlas.storage import digest
from xar_ros.worlds import WorldModel
from xar_ros.worlds.sources import store_model


def cache_folder(model: WorldModel, policy: str, embedding: str, seed: int) -> Path:
    """Name a folder after all that decides an atlas, the code that learns it included."""
    kind, spec, arrays = store_model(model)
    package = Path(__file__).parent.parent
    sources = (
        path for part in ("worlds", "policies", "atlas") for path in (package / part).rglob("*.py")
    )
    code = np.frombuffer(b"".join(path.read_bytes() for path in sorted(sources)), np.uint8)
    recipe = {"family": [kind, spec], "options": [policy, embedding, seed]}
    return user_cache_path("xar_ros") / "atlases" / digest(recipe, {**arrays, "/code": code})
