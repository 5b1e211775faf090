"""The fact for "why not this way?": all that bars that way, or how it compares with the plan."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

from xar_ros.aliases import Goal, Ints, Row
from xar_ros.atlas import Atlas
from xar_ros.explanation.explanation import Explanation
from xar_ros.explanation.phrases import Phrases, gap, verdict
from xar_ros.policies import Way
from xar_ros.policies.path_planner import TooNarrow
from xar_ros.worlds.wording import capitalised

_LATELY = 3
"""A blocker is closed "too" if one of the last so many things told was."""
_NOTICEABLE = 0.25
"""A way needs no reason for costing more than another by less than this."""


class WayFacts:
    """Sets other ways beside one plan of the robot's.

    Args:
        atlas: Has the plan's goal.
        world: The robot's world.
        start: The number of the plan's first state.
        plan: The robot's way from there, which does not exist if there is no route.
    """

    def __init__(self, atlas: Atlas, world: Row, start: int, plan: Way) -> None:
        self._atlas, self._model, self._planner = atlas, atlas.model, atlas.path_planner
        self._world, self._start, self._plan = world, start, plan
        self._wording, self._phrases = atlas.model.wording, Phrases(atlas.model, world, plan)

    @cached_property
    def visited(self) -> Ints:
        """The numbers of the plan's states, from the start to the goal."""
        return self._plan.route.visited(self._model.world(self._world), self._start)

    def by(self, place: Goal, known: Collection[str]) -> Explanation:
        """Answer for a passage, a place or a point, to a person who knows the `known` features."""
        subject = place if isinstance(place, str) else None
        name = self._wording.place(subject) if subject else "that spot"
        passage = subject if subject in self._world else None
        if self._plan.exists and self._model.passes(place, self.visited, self._plan.route.actions):
            text = f"We agree: my route passes {name}."
            if passage:
                state = self._phrases.statement(passage)
                text = f"We agree: {state}, and my route {self._wording.uses} it."
            fact = Explanation(text, "agreed", extra=0.0)
        elif not (way := self._planner.way_by(self._world, self._start, place)).exists:
            fact = self._out_of_reach(way, subject, name)
        elif way.changes:
            fact = self.barred(way, known, subject, name)
        else:
            fact = self.unbarred(way, passage, name)
        if passage and fact.kind != "fact":
            fact = replace(fact, told=self._phrases.values([passage]) | fact.told)
        return replace(fact, subject=subject)

    def barred(
        self, way: Way, known: Collection[str], subject: str | None = None, name: str = ""
    ) -> Explanation:
        """Name all that bars a way, and say what lifting it would bring.

        Whoever asks for a barred way that would be shorter is corrected by this alone, so its
        blockers are the `differences`.
        """
        world, phrases = self._world, self._phrases
        blockers = sorted(way.changes, key=lambda other: self._model.subject_of(other) != subject)
        told, text = phrases.values(blockers), phrases.barriers(*blockers)
        things = phrases.subjects(blockers)
        if subject in things or not name:
            alike = {world[other] for other in list(known)[-_LATELY:] if other not in blockers}
            if len(blockers) == 1 and world[blockers[0]] in alike and blockers[0] not in known:
                text += " too" if text.endswith(f"is {world[blockers[0]]}") else ", too"
        elif subject is not None and subject in world:
            text = f"{phrases.statement(subject)}, but on that way {text}"
            told |= phrases.values([subject])
        else:
            text = f"on the way by {name}, {text}"
        text = f"{capitalised(text)}."
        if len(things) > 1:
            text += f" That way needs {'both' if len(things) == 2 else 'all of them'}."
        if not way.exists:
            return Explanation(text, "fact", blockers=things, told=told)
        extra, (prospect, mentioned) = gap(way.cost, self._plan.cost), self._prospect(way)
        news = [
            other
            for other in blockers
            if extra < 0 and (self._model.subject_of(other) == subject or other not in known)
        ]
        return Explanation(
            f"{text} {prospect}",
            "difference" if news else "fact",
            [(other, way.changes[other], world[other]) for other in news],
            blockers=things,
            extra=extra,
            told=told | phrases.values(mentioned),
            way=self.states_on(way),
        )

    def unbarred(self, way: Way, passage: str | None = None, name: str = "") -> Explanation:
        """Say how an open way compares with the plan, and why if not for its length."""
        fact = replace(self._compared(way, passage, name), way=self.states_on(way))
        return self.with_remarks(fact, way)

    def with_remarks(self, fact: Explanation, way: Way) -> Explanation:
        """Add to a fact about a way that costs more than the plan why it does, if not by length."""
        if not self._plan.exists or gap(way.cost, self._plan.cost) <= 0:
            return fact
        routes = ((route.states, route.actions) for route in (way.route, self._plan.route))
        text, features = self._wording.remarks(self._world, *routes)
        told = fact.told | self._phrases.values(features)
        return replace(fact, text=f"{fact.text} {text}", told=told) if text else fact

    def states_on(self, way: Way, world: Row | None = None) -> tuple[int, ...]:
        """Return the states that a way visits, once it is cleared or else in another `world`."""
        steps = self._model.world(world or {**self._world, **way.changes})
        return tuple(way.route.visited(steps, self._start).tolist())

    def landmark(self, way: Way, world: Row, *, of_plan: bool = False) -> str | None:
        """Name what tells a way in another world from the plan, or the plan from that way."""
        visited = way.route.visited(self._model.world(world), self._start)
        routes = (self.visited, visited) if of_plan else (visited, self.visited)
        return self._model.landmark(*routes)

    def _prospect(self, way: Way) -> tuple[str, list[str]]:
        """Say what a barred way would be like once cleared, and return the features that names."""
        phrases, longer = self._phrases, self._phrases.longer(way)
        supposing = self._wording.supposition(way.changes, just_named=True)
        if not self._plan.exists:
            return (
                f"I cannot get to {self._wording.destination()} now, but I could if {supposing}.",
                [],
            )
        if way.turns_back:
            return (
                f"Even if {supposing}, that way would {self._dead_end(longer, supposed=True)}.",
                [],
            )
        if longer >= 0 and (drawback := self._drawback(self._plan, way)):
            margin = phrases.compared(way, "my route")
            return (
                f"If {supposing}, I would go that way. It is {margin}, but mine will {drawback}.",
                [],
            )
        if longer >= 0:
            return (
                f"Even if {supposing}, that way would be {phrases.compared(way, 'my route')}.",
                [],
            )
        landmark = self.landmark(way, {**self._world, **way.changes}, of_plan=True)
        route = f"my route by {self._wording.place(landmark)}" if landmark else "my route"
        sentence = f"If {supposing}, that way would be {phrases.compared(way, route)}."
        if drawback := self._drawback(way, self._plan):
            sentence += f" But it would {drawback}."
        return sentence, [landmark] if landmark and landmark in self._world else []

    def _compared(self, way: Way, passage: str | None, name: str) -> Explanation:
        """Say how an open way compares with the plan."""
        phrases = self._phrases
        extra, longer = gap(way.cost, self._plan.cost), phrases.longer(way)
        margin = phrases.compared(way, "my route")
        if passage is None:
            text = f"the way by {name} is {margin}" if name else f"that way is {margin}"
        elif way.turns_back:
            text = f"{phrases.statement(passage)}, but it {self._dead_end(longer, supposed=False)}"
        else:
            joint = "but" if longer > 0 else "and"
            text = f"{phrases.statement(passage)}, {joint} that way is {margin}"
        if longer <= 0 and not way.turns_back and (drawback := self._drawback(way, self._plan)):
            text = f"{capitalised(text)}. But it would {drawback}."
            return Explanation(text, "worse", extra=extra)
        if longer < 0 <= extra:
            why = "By my planner's reckoning, it saves me nothing."
            return Explanation(f"{capitalised(text)} on foot. {why}", "just_as_good", extra=extra)
        return verdict(f"{capitalised(text)}.", longer, extra)

    def _drawback(self, way: Way, other: Way) -> str:
        """Say why one way costs noticeably more than another, if not for its length."""
        extra = gap(way.cost, other.cost)
        return self._phrases.drawback(way, other) if extra >= _NOTICEABLE else ""

    def _dead_end(self, longer: float, *, supposed: bool) -> str:
        amount = self._wording.cost(longer) if longer > 0 else "a few steps"
        return self._wording.dead_end(amount, supposed=supposed)

    def _out_of_reach(self, way: Way, subject: str | None, name: str) -> Explanation:
        """Say why no way leads by a subject, whatever is opened."""
        text = self._too_narrow(way.narrow, subject, name)
        narrow = [way.narrow.passage] if way.narrow and way.narrow.passage else []
        if way.changes:
            text = f"{capitalised(self._phrases.statement(*way.changes))}. {text}"
        told = self._phrases.values(way.changes)
        return Explanation(
            text, "fact", blockers=self._phrases.subjects([*way.changes, *narrow]), told=told
        )

    def _too_narrow(self, narrow: TooNarrow | None, subject: str | None, name: str) -> str:
        if narrow is None:
            return self._wording.out_of_reach(subject, name)
        opening = self._wording.place(narrow.passage) if narrow.passage else "a gap on the way"
        if narrow.passage is None or narrow.passage != subject:
            opening = f"I cannot get {'to' if subject else 'past'} {name}: {opening}"
        width, needed = (f"{round(metres, 2):g} m" for metres in (narrow.width, narrow.needed))
        sizes = f"It is {width} wide, and I need {needed}."
        return f"{capitalised(opening)} is too narrow for me. {sizes}"
