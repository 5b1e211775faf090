"""Running trials, and keeping each change to one in the records."""

from dataclasses import dataclass
from itertools import product

from cachetools import LRUCache

from xar_ros.aliases import Goal, Value
from xar_ros.atlas import Atlas
from xar_ros.dialogue import Evidence, Plan, SimulatedUser
from xar_ros.estimation import estimator_class
from xar_ros.explanation import Explanation
from xar_ros.study import consistency
from xar_ros.study.conversation import Conversation, LocalRobot, ResultCache, Robot
from xar_ros.study.design import PRACTICE, Condition, Setup, Study, Trial
from xar_ros.study.outcomes import COMPLETED, awaited, ending, explanation
from xar_ros.study.records import Attempt, Participant, Records
from xar_ros.study.routes import RouteScorer

_RESULTS_KEPT = 20_000
_CONVERSATIONS_KEPT = 300
"""Beyond these, a dialogue is replayed from the records when it is next needed."""


@dataclass
class Round:
    """The attempt that a participant is at, with its dialogue and its part of the study file."""

    attempt: Attempt
    conversation: Conversation
    condition: Condition
    setup: Setup
    cache: ResultCache

    @property
    def awaited(self) -> Plan | None:
        """The plan that awaits the participant's answer."""
        return awaited(self.conversation.dialogue)

    @property
    def phase(self) -> str:
        """One of "plan", "check", "over", and "paused" if a restart came before a check plan."""
        if self.attempt.outcome:
            return "over"
        if (plan := self.awaited) is None:
            return "paused"
        return "plan" if plan.kind == "robot" else "check"

    @property
    def is_sealed(self) -> bool:
        """Whether its answers are final."""
        return self.conversation.dialogue.outcome is not None

    @property
    def follow_up(self) -> tuple[str, Value] | None:
        """The feature and the value that the robot asks about, once the answers are final."""
        said = self.explanation() if self.is_sealed and self.condition.follow_ups else None
        return said.follow_up if said else None

    def ending(self) -> str:
        """Return the outcome that the dialogue has come to, or "" if it goes on."""
        dialogue, cap = self.conversation.dialogue, self.condition.max_updates
        return self.conversation.cached(self.cache, ("ending", cap), lambda: ending(dialogue, cap))

    def explanation(self) -> Explanation | None:
        """Return what the robot would say now, in the condition's style."""
        dialogue, style = self.conversation.dialogue, self.condition.explanation
        return self.conversation.cached(self.cache, style, lambda: explanation(dialogue, style))

    def barred(self) -> dict[Goal, str]:
        """Return each thing on the awaited plan that the participant's map has otherwise.

        Returns:
            The feature in which it differs, by the name of the thing.
        """
        if (plan := self.awaited) is None:
            return {}
        passed = plan.model.features_on(plan.route.states, plan.route.actions)
        differing = [name for name in passed if self.setup.user_world[name] != plan.world[name]]
        return {plan.model.subject_of(name): name for name in differing}

    def about_place(self, clicked: Goal) -> Evidence | None:
        """Return what a click on a place of the participant's map says about the awaited plan.

        Off the plan, it asks "why not this way?". On a passage of the plan that their map has
        otherwise, it says "not that way: it is closed". Elsewhere on the plan it says nothing.
        """
        plan = self.awaited
        assert plan is not None
        model, route, believed = plan.model, plan.route, self.setup.user_world
        place = model.place(clicked)
        if feature := self.barred().get(place):
            return Evidence("tell", feature=feature, value=believed[feature])
        visited = route.visited(model.world(plan.world), model.state_number(plan.start))
        if model.passes(place, visited, route.actions):
            return None
        return Evidence("query_via", place=place, plan_id=plan.id)


class Rounds:
    """Begins, moves and ends the trials of a study. Call it inside a transaction of the records.

    A trial's outcome is kept with the answer that ends it. In a study that shows explanations,
    that answer also seals the trial, under every condition alike: nothing can be taken back.

    Attributes:
        setups: the scenarios, by name.
        scorers: the same for the expected routes, if the study asks for them.
    """

    def __init__(self, study: Study, records: Records, robot: Robot, atlas: Atlas) -> None:
        self._study, self._records, self._robot = study, records, robot
        for condition in study.compared.values():
            estimator_class(condition.method)
        self.setups = study.setups(atlas)
        # On a map, what the listed methods work out belongs to one robot's world, and takes long.
        self._atlases = {name: atlas.around(s.robot_world) for name, s in self.setups.items()}
        self.scorers = {
            name: RouteScorer(atlas, setup)
            for name, setup in self.setups.items()
            if study.draw_route
        }
        self._cache: ResultCache = LRUCache(_RESULTS_KEPT)
        self._conversations: LRUCache[int | None, Conversation] = LRUCache(_CONVERSATIONS_KEPT)

    def trial(self, person: Participant) -> Trial:
        """Return the trial that a participant's stage belongs to."""
        return self._study.trials(person.place)[person.trial - 1] if person.trial else PRACTICE

    def current(self, person: Participant) -> Round | None:
        """Return the round that a participant is in, or None if one has to begin."""
        attempt = next(reversed(self._records.attempts(person.name, person.trial)), None)
        if attempt is None or attempt.outcome not in ("", *COMPLETED) or not attempt.events:
            return None
        trial = self.trial(person)
        condition = self._study.condition(trial)
        kept = self._conversations.get(attempt.id)
        if kept is None or len(kept.events) != attempt.events:  # or a change was rolled back
            events = self._records.events(attempt)
            atlas = self._atlases[trial.scenario]
            if atlas.hash != events[0]["atlas"]:
                atlas = self._records.atlas(events[0]["atlas"])
            kept = Conversation.replayed(events, atlas, condition.method)
        conversation = kept if kept.dialogue.outcome else self._robot.follow(attempt, kept)
        now = Round(attempt, conversation, condition, self.setups[trial.scenario], self._cache)
        self._keep(now, attempt.outcome if len(conversation.events) == attempt.events else None)
        return now if now.attempt.outcome or now.conversation.live else None

    def begin(self, person: Participant) -> None:
        """Begin a participant's trial, perhaps once more."""
        self.end(person, "abandoned")
        attempt, trial = self._new_attempt(person), self.trial(person)
        condition, setup = self._study.condition(trial), self.setups[trial.scenario]
        about = {
            "participant": person.name,
            "condition": f"{trial.condition}/{trial.scenario}",
            "user_world": dict(setup.user_world),
            "max_updates": condition.max_updates,
        }
        conversation = self._robot.begin(self._atlases[trial.scenario], setup, condition, about)
        consistency.check_options(self._records, self._study, conversation.events[0])
        attempt = attempt._replace(log=conversation.log)
        self._keep(Round(attempt, conversation, condition, setup, self._cache))

    def answer(self, now: Round, evidence: Evidence) -> None:
        """Hear an answer to a plan, and then show the next one or end the trial."""
        now.conversation.hear(evidence)
        self.ask_on(now)

    def ask_on(self, now: Round) -> None:
        """Show the next check plan that has steps, unless the trial is over."""
        while not ((outcome := now.ending()) or now.awaited):
            now.conversation.share(self._cache)
        self._keep(now, outcome)

    def undo(self, now: Round) -> None:
        """Take back the last answer of a round that is not sealed."""
        now.conversation.undo()
        self._keep(now)

    def reply(self, now: Round, evidence: Evidence) -> None:
        """Hear the reply to a follow-up, and answer it."""
        now.conversation.hear(evidence)
        self._explain(now)
        self._keep(now)

    def leave(self, now: Round) -> None:
        """Go on from a round that is over."""
        self._seal(now, now.attempt.outcome)
        self._keep(now)
        self._conversations.pop(now.attempt.id)

    def end(self, person: Participant, outcome: str) -> bool:
        """End the open attempt at a participant's trial early; say whether there was one."""
        attempts = [a for a in self._records.attempts(person.name, person.trial) if not a.outcome]
        for attempt in attempts:
            self._records.keep_attempt(attempt._replace(outcome=outcome))
        return bool(attempts)

    def skip(self, person: Participant) -> None:
        """Pass over a participant's trial, whether it has begun or not."""
        if not self.end(person, "skipped"):
            self._records.keep_attempt(self._new_attempt(person)._replace(outcome="skipped"))

    def warm_up(self) -> None:
        """Talk each scenario through once, so that no participant waits for what is worked out."""
        kinds = {(each.method, each.explanation): each for each in self._study.compared.values()}
        for (name, setup), condition in product(self.setups.items(), kinds.values()):
            atlas = self._atlases[name]
            dialogue = LocalRobot().begin(atlas, setup, condition, {}).dialogue
            user = SimulatedUser(atlas, setup.user_world)
            assert dialogue.plan is not None
            user.answer(dialogue, dialogue.plan)
            user.answer(dialogue, dialogue.share())
            ending(dialogue, None)
            explanation(dialogue, condition.explanation)

    def forget(self) -> None:
        """Drop the dialogues that are held in memory."""
        self._conversations.clear()
        self._cache.clear()

    def _new_attempt(self, person: Participant) -> Attempt:
        trial = self.trial(person)
        number = len(self._records.attempts(person.name, person.trial)) + 1
        names = trial.condition, self._study.condition(trial).method, trial.scenario
        return Attempt(None, person.name, person.trial, number, *names)

    def _keep(self, now: Round, outcome: str | None = None) -> None:
        """Keep a round's new events and its `outcome`, which is worked out unless it is given."""
        outcome = now.ending() if outcome is None else outcome
        if outcome and self._study.explains:
            self._seal(now, outcome)
        events = now.conversation.events
        if (outcome, len(events)) != (now.attempt.outcome, now.attempt.events):
            now.attempt = self._records.keep_attempt(now.attempt._replace(outcome=outcome), events)
        self._conversations[now.attempt.id] = now.conversation

    def _seal(self, now: Round, outcome: str) -> None:
        if not now.is_sealed:
            now.conversation = now.conversation.leave()
            now.conversation.dialogue.close(outcome)
            self._explain(now)

    def _explain(self, now: Round) -> None:
        if said := now.explanation():
            now.conversation.dialogue.said(said.text, said.told)
