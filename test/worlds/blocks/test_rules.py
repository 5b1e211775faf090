import numpy as np
import pytest

from xar_ros import Atlas, Dialogue
from xar_ros.worlds.blocks import Blocks, optimum, rules

EMPTY = {"h0": 0, "h1": 0, "h2": 0, "h3": 0}


def test_tables_agree_with_the_rules_played_on_sets_of_cells():
    def blocks(heights):
        return {(column, row) for column, height in enumerate(heights) for row in range(height)}

    goals, boards = np.arange(4)[:, None, None], np.arange(625)[:, None]
    _, reached, rewards, _ = rules.move(goals, boards, np.arange(16))
    shapes = [blocks(shape) for shape in rules.SHAPES.values()]
    for board, action in np.ndindex(625, 16):
        column, row = cell = tuple(map(int, rules.ACTIONS[action].split("_")[1:]))
        before = after = blocks(rules.HEIGHTS[board])
        inside = outside = -1
        if cell in before and (column, row + 1) not in before:
            after, inside, outside = before - {cell}, -4, 1
        elif cell not in before and (row == 0 or (column, row - 1) in before):
            after, inside, outside = before | {cell}, 2, -1
        assert blocks(rules.HEIGHTS[reached[board, action]]) == after
        expected = [40 if after == s else inside if cell in s else outside for s in shapes]
        assert rewards[:, board, action].tolist() == expected


@pytest.mark.parametrize(
    ("discount", "honest"), [(0.8, False), (rules.DISCOUNT, True), (0.99, False)]
)
def test_only_a_middling_discount_keeps_the_optimum_from_changing_goal(discount, honest):
    choices = optimum.optimal_values(discount).argmax(axis=-1)
    assert (optimum.fewest_steps_share(lambda *seen: choices[seen]) == 1) == honest
    assert (choices < rules.FIRST_CHANGE).all() == honest


def test_the_planner_takes_the_fewest_steps_and_the_explanation_names_both_shapes():
    atlas = Atlas.from_bytes(Atlas.learn("blocks").to_bytes())
    assert [len(atlas.plan(world, EMPTY)) for world in atlas.worlds] == [6, 6, 10, 8]
    dialogue = Dialogue(atlas, method="and1")
    dialogue.observe({**EMPTY, "h3": 2}, "cell_3_2")
    assert "be building the stairs. I am building the tower" in dialogue.explain().text


def test_text_marks_missing_and_surplus_blocks():
    text = Blocks().render_text({"goal": "tower"}, {**EMPTY, "h0": 1, "h1": 2})
    assert text.splitlines() == [". . . .", ". o o .", ". # o .", "x # o ."]


def test_the_robots_own_goal_does_not_sway_the_estimate():
    dialogue = Dialogue(Atlas.cached("blocks", embedding="spectral"))
    dialogue.observe(EMPTY, "cell_3_0")
    before = dialogue.estimate().scores
    dialogue.set_goal("stairs")
    assert dialogue.estimate().scores == pytest.approx(before)
