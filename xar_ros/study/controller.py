"""Leading participants through a study, and keeping from them what they must not see."""

from dataclasses import asdict, replace
from pathlib import Path

from xar_ros.atlas import Atlas
from xar_ros.checks import known_name
from xar_ros.errors import XarError
from xar_ros.io.document import naming
from xar_ros.study.design import Setup, Study, Trial
from xar_ros.study.progress import Progress, results_folder
from xar_ros.ui.controller import Command, Controller, Move
from xar_ros.ui.facts import Facts, Link, Talk
from xar_ros.ui.views import View, answers_view, full_view, plan_view

_REFUSED = "That did not work. Try something else, or ask the experimenter."


class StudyController(Controller):
    """Runs the trials of a study file one after another.

    A participant's view is built up from what they may see, so a new field of the full view
    cannot leak into it. They are not told why a move failed, either: the cause may name a world.
    """

    def __init__(self, link: Link, path: Path) -> None:
        super().__init__(link, allow_set_world=False)
        self._path, self._study = path, Study.read(path)
        self._progress = Progress(self._study, results_folder(path) / "progress.json")
        self._setups: dict[str, Setup] = {}
        self._refusal = ""

    def prepare(self, atlas: Atlas) -> None:
        """Check the study against a new atlas. No trial begins until that has succeeded."""
        self._setups = {}
        with naming(self._path):
            self._setups = self._study.setups(atlas)

    def _running(self, facts: Facts) -> Talk | None:
        """Return the dialogue, if it is the one that was begun for the present trial."""
        attempt, talk = self._progress.running, facts.talk
        if not (self._setups and attempt and talk and talk.id == attempt.dialogue):
            return None
        return talk if talk.plan.world == self._setups[attempt.scenario].robot_world else None

    def _enough(self, talk: Talk) -> bool:
        return talk.finished or talk.updates >= self._study.max_updates

    def _over(self, talk: Talk) -> bool:
        return talk.answers > 0 and not talk.asking and (self._enough(talk) or not talk.objecting)

    def _phase(self, talk: Talk) -> str:
        if talk.asking:
            return "check"
        if self._over(talk):
            return "over"
        return "paused" if talk.objecting else "plan"  # a restart came before the next check plan

    def _standing(self, facts: Facts) -> object:
        return super()._standing(facts), self._progress.participant, self._progress.position

    def _view(self, facts: Facts, experimenter: bool) -> View:
        study, progress = self._study, self._progress
        about = {
            "title": study.title,
            "instructions": study.instructions,
            "participant": progress.participant,
            "position": progress.position,
            "trials": len(study.scenarios),
        }
        view = self._participant_view(facts)
        if not experimenter:
            return view | {"role": "participant", "study": about}
        trial, outcomes = progress.trial, progress.outcomes()
        setup = self._setups.get(trial.scenario) if trial else None
        about |= {
            "phase": view["phase"],
            "setup": setup and asdict(setup),
            "refusal": self._refusal,
            "cycle": study.cycle,
            "schedule": [asdict(trial) for trial in study.trials(progress.participant)],
            "participants": [(name, outcomes.get(name, [])) for name in study.participants],
        }
        seen = facts if self._running(facts) else replace(facts, talk=None)
        full = full_view(seen)
        if full["phase"] in ("turns", "built"):  # a trial is a dialogue about plans, in any family
            full["phase"] = "plan"
        return full | {"role": "experimenter", "study": about}

    def _participant_view(self, facts: Facts) -> View:
        trial, talk = self._progress.trial, self._running(facts)
        if trial is None:
            return {"phase": "done"}
        if facts.missing or facts.talk is None or not self._setups:
            return {"phase": "waiting"}
        if talk is None:
            return {"phase": "ready"}
        view = answers_view(talk) | {
            "phase": self._phase(talk),
            "world": self._setups[trial.scenario].user_world,
            "plan": plan_view(talk.asking or talk.plan),
        }
        if self._over(talk) and self._study.show_explanation and talk.explanation:
            view["explanation"] = {"text": talk.explanation.text, "differences": []}
        return view

    def _moves(self, facts: Facts, experimenter: bool) -> dict[str, Move]:
        trial, talk = self._progress.trial, self._running(facts)
        if experimenter:
            moves: dict[str, Move] = {"stop": self._stop, "choose": self._choose}
            return moves | ({"skip": self._skip} if trial else {})
        if talk is None:
            return {"begin": self._begin} if trial and self._setups and facts.talk else {}
        if self._over(talk):
            return {"undo": self._undo, "next": self._next}
        if self._phase(talk) == "paused":
            return {"undo": self._undo, "check": self._check}
        return self._answers(talk) | {"accept": self._accept}

    def _run(self, move: Move, facts: Facts, command: Command, experimenter: bool) -> None:
        self._refusal = ""
        try:
            move(facts, command)
        except XarError as error:
            if experimenter:
                raise
            self._refusal = str(error)
            raise XarError(_REFUSED) from None

    def _trial(self) -> Trial:
        if self._progress.trial is None:
            raise XarError("this participant has no trial left")
        return self._progress.trial

    def _begin(self, *_: object) -> None:
        trial = self._trial()
        setup = self._setups[trial.scenario]
        begun = self.link.reset_dialogue(
            setup.robot_world,
            setup.start if self._study.scenarios[trial.scenario].start else None,
            method=trial.method,
            seed=setup.seed,
            participant=self._progress.participant,
            condition=f"{trial.method}/{trial.scenario}",
            user_world=setup.user_world,
            unheard=True,
        )
        self._progress.begin(trial, begun.dialogue)

    def _next(self, *_: object) -> None:
        self.link.respond("finish")
        self._progress.end(self._trial(), "done")
        if self._progress.trial:
            self._begin()

    def _skip(self, *_: object) -> None:
        self._progress.end(self._trial(), "skipped")

    def _choose(self, _: Facts, command: Command) -> None:
        names = self._study.participants
        self._progress.choose(known_name(command.participant, names, "participant"))
