"""A small study, and a way to take part in it without a server."""

import copy

import yaml

from xar_ros.study.command import StudyCommand
from xar_ros.study.conversation import LocalRobot
from xar_ros.study.design import Study
from xar_ros.study.experimenter import Experimenter
from xar_ros.study.flow import Flow, Visitor
from xar_ros.study.moves import act
from xar_ros.study.records import Records, results_folder
from xar_ros.study.simulated import SimulatedParticipant
from xar_ros.study.tables import Tables
from xar_ros.study.views import participant_view

PLAIN = {
    "world": "doorkey-6",
    "embedding": "spectral",
    "participants": ["ann", "bob", "cy", "dee"],
    "methods": ["bayes", "cav"],
    "scenarios": {
        "first": {
            "robot_world": {"key_x": 1, "key_y": 4, "door_x": 3, "door_y": 1},
            "user_world": {"key_y": 2},
            "start": {"x": 1, "y": 1, "dir": 1, "has_key": 0, "door_open": 0},
        },
        "second": {
            "robot_world": {"key_x": 2, "key_y": 3, "door_x": 3, "door_y": 2},
            "user_world": {"door_y": 3},
            "seed": 7,
        },
    },
}
WHOLE = {key: value for key, value in PLAIN.items() if key != "methods"} | {
    "title": "<i>Keys</i>",
    "conditions": {"terse": {"explanation": "fact"}, "wordy": {"method": "cav"}},
    "consent": "We keep your answers.",
    "practice": PLAIN["scenarios"]["second"],
    "check": {"task": {"ask": "What then?", "choices": ["Wait", "Say so"], "answer": "Say so"}},
    "draw_route": True,
    "after_trial": {"clear": {"ask": "That was clear.", "scale": 5}},
    "at_end": {"trust": {"ask": "I trust it.", "scale": 7}, "more": "Anything else?"},
}


def write_study(folder, base=PLAIN, **changes):
    file = folder / "keys.yaml"
    file.write_text(yaml.safe_dump(copy.deepcopy(base) | changes, sort_keys=False))
    return file


class Launch:
    """One launch of a study file. A visitor is a name, or a recruit's name and key."""

    def __init__(self, file, atlas=None, **options):
        self.study, self.records = Study.read(file), Records.open(results_folder(file))
        try:
            self.flow = Flow(self.study, self.records, LocalRobot(self.study.stop), **options)
            self.flow.prepare(atlas or self.study.atlas())
        except BaseException:
            self.close()
            raise
        self.experimenter, self.seen = Experimenter(self.flow), []

    def close(self):
        self.records.close()

    def view(self, *visitor):
        with self.records.transaction():
            self.seen.append(participant_view(self.flow, self.flow.standing(Visitor(*visitor))))
        return self.seen[-1]

    def do(self, who, move, **fields):
        """Make a move, and return the phase that follows."""
        visitor = (who,) if isinstance(who, str) else who
        fields = {"turn": self.view(*visitor)["turn"]} | fields
        act(self.flow, Visitor(*visitor), StudyCommand(move=move, **fields))
        return self.view(*visitor)["phase"]

    def play(self, who, until="done"):
        """Let a simulated participant who never errs go on to a phase, and return its view."""
        visitor = (who,) if isinstance(who, str) else who
        participant = SimulatedParticipant(self.study, self.flow.atlas, 0, slip=0)
        while (view := self.view(*visitor))["phase"] != until:
            act(self.flow, Visitor(*visitor), StudyCommand(**participant.command(view, {})))
        return view

    def steer(self, move, **fields):
        """Make one of the experimenter's moves."""
        with self.records.transaction():
            turn = self.experimenter.view()["turn"]
            self.experimenter.act(StudyCommand(move=move, turn=turn, **fields))

    def table(self, name, *columns):
        with Records.snapshot(self.records.folder) as records:
            rows = getattr(Tables(records, self.study), name)()
        return [tuple(row[column] for column in columns) for row in rows]
