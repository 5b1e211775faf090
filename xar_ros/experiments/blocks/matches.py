"""One seed of the cooperation phase: every kind of agent, with every pair and partner."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

import numpy as np

from xar_ros.aliases import Floats
from xar_ros.atlas import Atlas
from xar_ros.cooperation.agents import Agent, Estimating, Learned, Unyielding
from xar_ros.cooperation.game import STARTS, Game, Quirks, play
from xar_ros.cooperation.giving_way import patience
from xar_ros.cooperation.model_of_others import ModelOfOthers
from xar_ros.cooperation.paper_scheme import Pair, learn_together
from xar_ros.experiments.results import Record
from xar_ros.policies.dqn import Dqn
from xar_ros.worlds.blocks import rules
from xar_ros.worlds.blocks.pair_env import BlocksPairEnv

NEVER, PAPER, ESTIMATE = "never adapt", "paper's scheme", "goal estimate"
STEADY, STRANGER = "steady", "never adapts"
QUIRKS = {STEADY: Quirks(), "slips": Quirks(slip=0.2), "switches": Quirks(switch_after=3)}
PARTNERS = (*QUIRKS, STRANGER)
WATCHED = 10
"""How many of the partner's turns the goal accuracy covers."""

_Makers = Sequence[Callable[[], Agent]]


def one_seed(seed: int, pairs: Sequence[Pair], rounds: int) -> tuple[list[Record], list[Record]]:
    """Train two networks, and let each kind of agent play with each pair and each partner.

    Returns:
        A record of the means over all starts for each of those; and a record of how often the
        model of others is right, for each partner, method and turn.
    """
    atlases = [Atlas.cached("blocks", "dqn", "spectral", 2 * seed + agent) for agent in (0, 1)]
    unyielding = [partial(Unyielding, atlas) for atlas in atlases]

    def means(makers: _Makers, partner: str) -> Record:
        makers = [makers[0], unyielding[1]] if partner == STRANGER else makers
        return _means(_games(makers, QUIRKS.get(partner, Quirks()), seed))

    rows: list[Record] = []

    def note(agents: str, pair: Pair, partner: str, outcome: Record, **more: object) -> None:
        setting = {"seed": seed, "agents": agents, "partner": partner, "rounds": 0, **more}
        for agent, one in enumerate(pair):
            setting |= {f"alpha {agent}": one.alpha, f"penalty {agent}": one.penalty}
        rows.append({**setting, "willing": bool(min(map(patience, pair)) < np.inf), **outcome})

    for partner in PARTNERS:
        never, alike = means(unyielding, partner), {}
        for pair in pairs:
            key = tuple(map(patience, pair))  # nothing else of a personality bears on these agents
            if key not in alike:
                makers = [partial(Estimating, *each) for each in zip(atlases, pair, strict=True)]
                alike[key] = means(makers, partner)
            note(NEVER, pair, partner, never)
            note(ESTIMATE, pair, partner, alike[key])
    networks = [cast(Dqn, atlas.policy).weights for atlas in atlases]
    for stage in learn_together(networks, pairs, rounds, seed):
        for pair, choices, episodes in zip(pairs, stage.choices, stage.episodes, strict=True):
            for partner in PARTNERS if stage.rounds == rounds else [STEADY]:
                outcome = means([partial(Learned, own) for own in choices], partner)
                note(PAPER, pair, partner, outcome, rounds=stage.rounds, episodes=int(episodes))
    return rows, _accuracy(atlases[0], unyielding, seed)


def _games(makers: _Makers, quirks: Quirks, seed: int) -> list[Game]:
    env, rng = BlocksPairEnv(), np.random.default_rng(seed)
    return [play(env, [make() for make in makers], start, rng, quirks) for start in STARTS]


def _means(games: Sequence[Game]) -> Record:
    measures: dict[str, Callable[[Game], float]] = {
        "finished": lambda game: game.finished,
        "steps": lambda game: len(game.moves),
        "wasted moves": lambda game: game.wasted,
        "goal changes": lambda game: game.changes,
        "first gives way": lambda game: game.gave_way(0) > game.gave_way(1),
        "second gives way": lambda game: game.gave_way(1) > game.gave_way(0),
        "both give way": lambda game: game.gave_way(0) and game.gave_way(1),
    }
    return {name: float(np.mean([of(game) for game in games])) for name, of in measures.items()}


def _accuracy(atlas: Atlas, makers: _Makers, seed: int) -> list[Record]:
    """Let both methods watch the second agent in the same games. Ties share the credit."""
    exact = Atlas.cached("blocks", "planner", "spectral")
    methods = {"own network": (atlas, "bayes"), "elimination": (exact, "and1")}
    rows = []
    for partner, quirks in QUIRKS.items():
        games = _games(makers, quirks, seed)
        for name, method in methods.items():
            hits = np.array([_watch(ModelOfOthers(*method), game) for game in games])
            for turn, scores in enumerate(hits.swapaxes(0, 1), 1):
                goal, move = np.ma.masked_invalid(scores).mean(axis=0).filled(np.nan).tolist()
                setting = {"seed": seed, "partner": partner, "method": name, "turn": turn}
                rows.append({**setting, "goal": goal, "next move": move})
    return rows


def _watch(model: ModelOfOthers, game: Game) -> Floats:
    """Score the goal after each of the partner's turns, and the move predicted before it."""
    hits = np.full((WATCHED, 2), np.nan)
    for hit, move in zip(hits, (move for move in game.moves if move.mover), strict=False):
        goal = move.action - rules.FIRST_CHANGE
        if goal < 0:
            goal, hit[1] = move.goal, _credit(model.next_move(move.board), move.action)
            model.see(move.board, move.action)
        hit[0] = _credit(model.goals(), goal)
    return hits


def _credit(chances: Floats, truth: int) -> float:
    best = np.isclose(chances, chances.max())
    return float(best[truth] / best.sum())
