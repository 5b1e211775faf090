"""Simulated visitors, who think with the oracle and do not share the robot's model of a person.

They misjudge the size of rooms, dislike some doors, ask out of curiosity and sometimes give a
wrong reply.

    visitor = draw_visitor(oracle, seed=1, mistakes=2, hidden=True)
    dialogue = Dialogue(atlas, start=visitor.start, goal=visitor.goal)
    summarise([visit(dialogue, visitor, STRICT)])
"""

import math
import random
from dataclasses import dataclass, field

import numpy as np
from floor_oracle import Way, mentions

# With these, ways on a grid of rooms exceed the shortest about as often as walks through mazes do
# (Ho et al. 2022): 22% at all, 7.8% by over a tenth, 1.8% by over a fifth, 0.5% by over 3 tenths.
SPREAD = 0.55  # the mean over people of the deviation of a room's log size
DISLIKED_SHARE = 0.1
DISLIKE = (1.0, 5.0)  # metres
WRONG_REPLY = 0.02


@dataclass(frozen=True)
class Protocol:
    """The most questions, follow-ups, and both together that a visit may have.

    With `wanders`, a visitor who disagrees may spend the first question on mere curiosity.
    """

    questions: int
    follow_ups: int
    turns: int
    wanders: bool


LENIENT = Protocol(questions=4, follow_ups=2, turns=6, wanders=True)
STRICT = Protocol(questions=3, follow_ups=2, turns=3, wanders=False)


@dataclass
class Visit:
    """What happened in one visit.

    Attributes:
        mistakes: The visitor's wrong beliefs at the start, {passage: believed value}.
        hidden: Those of them that mattered only once another was corrected.
        best_before, best_after: Whether the plan was the best in the visitor's world.
        left: The mistakes that were never corrected.
        questions, follow_ups: How many the visitor asked, and how many they replied to.
        wrong_replies: How many of those replies were wrong.
        accused: Whether any text had "You seem to".
        corrected: Whether any answer had differences.
        confidences: (confidence, was it right, had differences) for each answer.
        transcript: (what the visitor did, the robot's text) for each answer.
    """

    mistakes: dict
    hidden: tuple
    best_before: bool
    best_after: bool = False
    left: tuple = ()
    questions: int = 0
    follow_ups: int = 0
    wrong_replies: int = 0
    accused: bool = False
    corrected: bool = False
    confidences: list = field(default_factory=list)
    transcript: list = field(default_factory=list)


def is_best(oracle, path, closed):
    """Return whether a path is open and the cheapest, to 0.5 m or 1%, with `closed` closed."""
    if set(oracle.crossed(path)) & set(closed):
        return False
    best = oracle.shortest(path[0], path[-1], closed).cost
    return oracle.costs[oracle.moves_of(path)].sum() <= best + max(0.5, 0.01 * best)


class Visitor:
    """One simulated person on one trip. `visit` resets them, so they may come again.

    Args:
        oracle: The building's Oracle.
        start: A spot. The attribute is {"x": x, "y": y} of its cell.
        goal: A place's name.
        wrong: The passages that they are wrong about.
        seed: Gives their judgement, tastes and choices.
        world: The robot's world, where it differs from the file.
        spread: How far people misjudge rooms.
    """

    def __init__(self, oracle, start, goal, wrong=(), seed=0, world=None, spread=SPREAD):
        self.oracle, self.goal, self.seed = oracle, goal, seed
        self.start = dict(zip("xy", oracle.points[oracle.cell(start)].tolist(), strict=True))
        self.truly_closed = oracle.closed_in(world)
        self.first_closed = self.truly_closed ^ frozenset(wrong)
        self.mistakes = {name: self.believed(name) for name in sorted(wrong)}
        self.hidden = hidden_mistakes(oracle, start, goal, self.truly_closed, wrong)
        chance = np.random.default_rng(seed)
        self.curiosity = chance.uniform(0, 0.5)
        sizes = chance.lognormal(0, spread * chance.uniform(0.5, 1.5), oracle.rooms.max() + 1)
        self.costs = oracle.lengths * sizes[oracle.rooms[oracle.tails]]
        for gate in oracle.gates.values():
            if chance.random() < DISLIKED_SHARE:
                self.costs[gate] += chance.uniform(*DISLIKE)
        self.reset()

    def reset(self):
        """Forget all that was said."""
        self.closed = self.first_closed
        self.asked = set()
        self.random = random.Random(f"choices {self.seed}")
        self._ways = {}

    def believed(self, passage):
        """Return what they thought of a passage before the visit."""
        return "closed" if passage in self.first_closed else "open"

    def own_way(self):
        """Return the Way that they would take now, with its true cost."""
        if self.closed not in self._ways:
            way = self.oracle.cheapest(self.start, self.goal, self.closed, self.costs)
            if way:  # they choose the doors by feel, and walk straight between them
                costs = self.oracle.lengths.copy()
                for name in self.oracle.passages.keys() - set(self.oracle.crossed(way.path)):
                    costs[self.oracle.gates[name]] = np.inf
                way = self.oracle.cheapest(self.start, self.goal, self.closed, costs)
            self._ways[self.closed] = way or Way()
        return self._ways[self.closed]

    def felt_cost(self, path):
        """Return how long a path seems to them."""
        moves = self.oracle.moves_of(path)
        lengths = np.hypot(*np.diff(np.array(path), axis=0).T)
        return np.where(moves >= 0, self.costs[moves], lengths).sum()

    def disagrees(self, path):
        """Return whether a plan seems barred to them, or clearly worse than their own way."""
        crossed, own = set(self.oracle.crossed(path)), self.own_way()
        if crossed & self.closed:
            return True
        if not own or set(self.oracle.crossed(own.path)) == crossed:
            return False
        return self.felt_cost(path) > self.felt_cost(own.path) + 0.5

    def objection(self, path):
        """Return a new name on their own way and off the plan, or None if they have no wish.

        Failing that, it is a passage of the plan that they think closed.
        """
        if not self.disagrees(path):
            return None
        own = self.own_way()
        names = self._along(own.path) - self._along(path) - self.asked if own else set()
        names = names or set(self.oracle.crossed(path)) & self.closed - self.asked
        return self.random.choice(sorted(names)) if names else None

    def idle_question(self, path):
        """Return a passage or place that they are merely curious about, or None. Near ones win."""
        if self.random.random() >= self.curiosity:
            return None
        spots = {name: area.mean(0) for name, area in self.oracle.passages.items()}
        spots |= self.oracle.places
        names = sorted(spots.keys() - self.asked - {self.goal})
        points = np.array(path)
        weights = [1 / (3 + np.hypot(*(points - spots[name]).T).min()) ** 2 for name in names]
        return self.random.choices(names, weights)[0] if names else None

    def reply(self, passage):
        """Return what they say they believed of a passage, which is now and then wrong."""
        slip = self.random.random() < WRONG_REPLY
        return "closed" if (passage in self.first_closed) != slip else "open"

    def hear(self, told, text, path):
        """Learn {passage: value}, each of which must be true and named in the text.

        "Everything on my route" names the passages that they see the plan's `path` cross.
        """
        in_view = self.oracle.crossed(path) if "Everything on my route is open" in text else ()
        for name, value in told.items():
            if name not in in_view and in_view and not mentions(text, name):
                continue  # the route only brushes past it
            assert name in in_view or mentions(text, name), (
                f"{name} counts as told, but the text is: {text}"
            )
            assert value == ("closed" if name in self.truly_closed else "open"), (name, value)
            self.closed = self.closed | {name} if value == "closed" else self.closed - {name}

    def _along(self, path):
        return {*self.oracle.crossed(path), *self.oracle.places_passed(path)}


def hidden_mistakes(oracle, start, goal, closed, wrong):
    """Return the mistakes that spoil the plan by themselves, but do not show behind the others."""
    if len(wrong) < 2:
        return ()
    plan, theirs = oracle.shortest(start, goal, closed), closed ^ frozenset(wrong)
    cost = oracle.shortest(start, goal, theirs).cost
    return tuple(
        name
        for name in sorted(wrong)
        if math.isclose(oracle.shortest(start, goal, theirs ^ {name}).cost, cost, abs_tol=0.01)
        and not is_best(oracle, plan.path, closed ^ {name})
    )


def draw_mistakes(oracle, start, goal, closed, count, chance, hidden=False):
    """Return `count` passages to be wrong about, all of which matter, or None if none were found.

    Each either spoils the plan by itself or changes the length of the person's way. Together they
    spoil it, and leave the person a way. With `hidden`, one at least hides behind another.
    `chance` is a `random.Random`.
    """
    plan = oracle.shortest(start, goal, closed)
    for _ in range(4):
        wrong = []
        while len(wrong) < count:
            hide = hidden and len(wrong) == count - 1
            names = _mistakes_that_matter(oracle, plan, closed, wrong, chance)
            name = next(
                (
                    name
                    for name in names
                    if not hide or hidden_mistakes(oracle, start, goal, closed, [*wrong, name])
                ),
                None,
            )
            if name is None:
                break
            wrong.append(name)
        else:
            return wrong
        if not wrong:
            break
    return None


def _mistakes_that_matter(oracle, plan, closed, wrong, chance):
    """Yield in random order the passages that would be one more mistake that matters."""
    trip, theirs = (plan.path[0], plan.path[-1]), closed ^ frozenset(wrong)
    own = oracle.shortest(*trip, theirs)
    names = {*oracle.crossed(plan.path), *oracle.crossed(own.path)}
    for name in closed:
        middle = oracle.passages[name].mean(0)
        if sum(math.dist(middle, end) for end in trip) < max(own.cost, plan.cost) + 2:
            names.add(name)
    names = sorted(names - set(wrong))
    for name in chance.sample(names, len(names)):
        way = oracle.shortest(*trip, theirs ^ {name})
        if not way or is_best(oracle, plan.path, theirs ^ {name}):
            continue
        if abs(way.cost - own.cost) > 0.5 or not is_best(oracle, plan.path, closed ^ {name}):
            yield name


def draw_visitor(oracle, seed, mistakes=0, hidden=False, irrelevant=0, world=None):
    """Return a Visitor on a random trip of over 5 m between two places.

    Args:
        oracle: The building's Oracle.
        seed: The same seed gives the same visitor.
        mistakes: How many mistakes matter; see `draw_mistakes`.
        hidden: Whether one of them must hide behind another. It takes two mistakes at least.
        irrelevant: How many further mistakes change neither their way nor their view of the plan.
        world: The robot's world, where it differs from the file.

    Raises:
        LookupError: If 100 trips gave no such visitor.
    """
    chance, closed = random.Random(seed), oracle.closed_in(world)
    for _ in range(100):
        trip = chance.sample(sorted(oracle.places), 2)
        plan = oracle.shortest(*trip, closed)
        if not plan or plan.cost <= 5:
            continue
        wrong = draw_mistakes(oracle, *trip, closed, mistakes, chance, hidden and mistakes > 1)
        if wrong is None:
            continue
        cost = oracle.shortest(*trip, closed ^ set(wrong)).cost
        for name in chance.sample(sorted(oracle.passages), len(oracle.passages)):
            if (
                len(wrong) < mistakes + irrelevant
                and name not in wrong
                and is_best(oracle, plan.path, closed ^ {name})
                and math.isclose(oracle.shortest(*trip, closed ^ {*wrong, name}).cost, cost)
            ):
                wrong.append(name)
        if len(wrong) == mistakes + irrelevant:
            return Visitor(oracle, *trip, wrong, seed, world)
    raise LookupError(f"No trip on this floor allows {mistakes} such mistakes.")


def visit(dialogue, visitor, protocol=LENIENT):
    """Run one visit in a new dialogue on the visitor's trip, and return its Visit.

    A follow-up is replied to first, while the protocol allows. Then the visitor objects, or asks
    out of curiosity, or accepts the plan, which ends the visit unless a follow-up comes of it.
    To accept takes a turn only as the opening move. A follow-up that the protocol has no room
    for teaches the visitor nothing.
    """
    visitor.reset()
    oracle, path = visitor.oracle, dialogue.share().path
    record = Visit(visitor.mistakes, visitor.hidden, is_best(oracle, path, visitor.closed))
    turns, follow_up, accepted = 0, None, False
    while turns < protocol.turns:
        if follow_up is not None:
            value = visitor.reply(follow_up[0])
            dialogue.tell(follow_up[0], value)
            record.follow_ups += 1
            record.wrong_replies += value != visitor.believed(follow_up[0])
            move = f"I thought {follow_up[0]} was {value}"
        elif name := _next_question(visitor, path, protocol, record, accepted):
            dialogue.query_via(name)
            visitor.asked.add(name)
            record.questions += 1
            move, accepted = f"why not {name}?", False
        elif accepted or (record.transcript and visitor.disagrees(path)):
            break
        else:
            dialogue.accept()
            move, accepted = "yes", True
        turns += move != "yes" or turns == 0
        room = turns < protocol.turns and record.follow_ups < protocol.follow_ups
        follow_up = _listen(dialogue.explain(), visitor, path, record, move, room)
    record.best_after = is_best(oracle, path, visitor.closed)
    record.left = tuple(sorted(visitor.closed ^ visitor.truly_closed))
    return record


def _next_question(visitor, path, protocol, record, accepted):
    if record.questions >= protocol.questions:
        return None
    if protocol.wanders and not record.transcript:
        return visitor.idle_question(path) or visitor.objection(path)
    return visitor.objection(path) or (None if accepted else visitor.idle_question(path))


def _listen(answer, visitor, path, record, move, room):
    """Let the visitor hear an answer, record it, and return the follow-up to reply to, if any.

    Differences are right if the visitor came with them all. An answer without any is right if
    the plan is the best in the visitor's world once they have heard it.
    """
    told = dict(answer.told)
    if answer.follow_up is not None and not room:
        stated = {answer.subject, *answer.blockers, *(name for name, _, _ in answer.differences)}
        if answer.follow_up[0] not in stated:
            told.pop(answer.follow_up[0], None)
    visitor.hear(told, answer.text, path)
    if answer.differences:
        right = all(visitor.believed(name) == value for name, value, _ in answer.differences)
    else:
        right = is_best(visitor.oracle, path, visitor.closed)
    record.confidences.append((answer.confidence, right, bool(answer.differences)))
    record.accused |= "You seem to" in answer.text
    record.corrected |= bool(answer.differences)
    record.transcript.append((move, answer.text))
    return answer.follow_up if room else None


def summarise(visits):
    """Return the shares and means over some Visits, by name. One with no cases is NaN."""

    def mean(values):
        return float(np.mean(values)) if values else math.nan

    sound = [v for v in visits if not v.mistakes]
    misled = [v for v in visits if not v.best_before]
    return {
        "nothing wrong": len(sound),
        "accused": mean([v.accused for v in sound]),
        "accused, of those who asked": mean([v.accused for v in sound if v.questions]),
        "corrected": mean([v.corrected for v in sound]),
        "misled": len(misled),
        "convinced": mean([v.best_after for v in misled]),
        "convinced, of those who asked": mean([v.best_after for v in misled if v.questions]),
        "convinced, with a hidden mistake": mean([v.best_after for v in misled if v.hidden]),
        "questions": mean([v.questions for v in visits]),
        "follow-ups": mean([v.follow_ups for v in visits]),
    }


def calibration(visits, edges=(0, 0.5, 0.7, 0.8, 0.9, 0.97)):
    """Return (lower edge, answers, mean confidence, share right) for each band that has answers."""
    triples = [triple for v in visits for triple in v.confidences if triple[0] is not None]
    stated, right, _ = np.array(triples, float).reshape(-1, 3).T
    bands = np.digitize(stated, edges) - 1
    return [
        (edge, int(inside.sum()), float(stated[inside].mean()), float(right[inside].mean()))
        for band, edge in enumerate(edges)
        if (inside := bands == band).any()
    ]
