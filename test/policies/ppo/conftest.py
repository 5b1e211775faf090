import dataclasses

import pytest


@pytest.fixture
def brief(monkeypatch, tmp_path):
    """Train for six small rounds, with an empty cache. Returns a function that empties it again."""
    from xar_ros.policies.ppo.recipe import Recipe

    sized = Recipe.sized
    settings = {"rounds": 6, "episodes": 32, "horizon": 4, "carried": 0.5}
    monkeypatch.setattr(Recipe, "sized", lambda *a: dataclasses.replace(sized(*a), **settings))
    folders = (tmp_path / f"cache{number}" for number in range(100))

    def empty_cache():
        folder = next(folders)
        monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
        return folder

    empty_cache()
    return empty_cache


@pytest.fixture
def detour(tmp_path):
    """A costly short cut, a cheap long way, a pit, and actions that are not available."""
    from xar_ros.worlds import load_model

    path = tmp_path / "detour.csv"
    path.write_text(
        "world,room,action,next_room,reached_goal,cost\n"
        "wet,hall,north,lab,true,6\n"
        "wet,hall,east,yard,false,1\n"
        "wet,hall,down,pit,false,1\n"
        "wet,yard,north,lab,true,2\n"
        "wet,yard,east,hall,false,1\n"
        "dry,hall,north,lab,true,1\n"
        "dry,hall,east,yard,false,1\n"
        "dry,yard,north,lab,true,2\n"
    )
    return load_model(path)
