"""Worlds that are small enough to work out on paper, and atlases that tests share."""

from functools import cache

import numpy as np

from xar_ros import Atlas
from xar_ros.worlds import Family, Space

NONE = [-1, -1]


class Tables(Family):
    """Worlds named by a `layout` number. States are `at` 0, 1, ..., and the last is the goal."""

    kind = name = "tables"
    actions = ("a", "b")
    default_robot = default_start = 0

    def __init__(self, tables, costs=(1.0, 1.0)):
        self.tables, self._costs = np.array(tables), np.array(costs)
        self.worlds = Space("world", ["layout"], [(i,) for i in range(len(tables))])
        self.states = Space("state", ["at"], [(i,) for i in range(len(tables[0]))])

    def _successors(self, worlds, states):
        return self.tables[worlds, states]

    def _has(self, worlds, states):
        return (self.tables[worlds, states] >= 0).any(axis=-1) | self.is_goal(worlds, states)

    def is_goal(self, worlds, states):
        return (np.asarray(states) == len(self.states) - 1) & (np.asarray(worlds) >= 0)

    def costs(self, worlds, states):
        return self._costs

    def stored(self):
        return {}, {"tables": self.tables}

    @classmethod
    def restore(cls, spec, arrays):
        return cls(arrays["tables"])


def fork():
    """From state 0, `a` is best in world 0, `b` in world 1 and either in 2; world 3 lacks it."""
    family = Tables(
        [
            [[1, 2], [3, -1], [1, -1], NONE],
            [[1, 2], [2, -1], [3, -1], NONE],
            [[1, 2], [3, -1], [3, -1], NONE],
            [NONE, [3, -1], NONE, NONE],
        ]
    )
    vectors = np.array([[0.0, 0.0], [4.0, 0.0], [0.0, 3.0], [-6.0, 8.0]])
    return Atlas(family, vectors, {"policy": "planner", "embedding": "graph2vec", "seed": 0}, {})


@cache
def doorkey(name="doorkey", embedding="graph2vec"):
    return Atlas.learn(name, embedding=embedding)


def world(key, door):
    return {"key_x": key[0], "key_y": key[1], "door_x": door[0], "door_y": door[1]}


def state(x, y, heading, has_key=0, door_open=0):
    return {"x": x, "y": y, "dir": heading, "has_key": has_key, "door_open": door_open}


def scores(dialogue):
    """Return the scores in the atlas's order."""
    return dialogue.estimate().scores.tolist()
