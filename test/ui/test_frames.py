import io
import json
from urllib.parse import urljoin

import gymnasium
import numpy as np
from PIL import Image

from xar_ros import Atlas


def make(world):
    rows = ["SH", "FG"] if world["hole"] == "east" else ["SF", "HG"]
    return gymnasium.make("FrozenLake-v1", desc=rows, is_slippery=False, render_mode="rgb_array")


def test_the_page_shows_the_environments_own_picture_of_each_step(play, tmp_path):
    moves = ["left", "down", "right", "up"]
    Atlas.from_env(make, {"hole": ["east", "south"]}, actions=moves, tries=1).save(tmp_path / "a")
    tab = play(tmp_path / "a", vectors=False)
    tab.reach("plan")
    tab.press("Step 2: right")
    fetch, large = tab.page.request.get, tab.page.locator(".canvas .frame")
    shown = fetch(urljoin(tab.page.url, large.get_attribute("src"))).body()
    (env := make({"hole": "east"})).reset()
    env.step(1)
    assert (
        np.abs(np.array(Image.open(io.BytesIO(shown)).convert("RGB"), int) - env.render()).mean()
        < 4
    )
    assert large.evaluate("image => image.decode().then(() => image.naturalWidth)") == 128
    for world in ("[", json.dumps({"hole": "west"})):
        assert fetch(urljoin(tab.page.url, "frame"), params={"world": world}).status == 400
