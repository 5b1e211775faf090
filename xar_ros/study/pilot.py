"""Running simulated participants through a study, into records of their own."""

from pathlib import Path

from xar_ros.aliases import Progress, Row, silent
from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.study.command import StudyCommand
from xar_ros.study.conversation import LocalRobot
from xar_ros.study.design import MOST_PARTICIPANTS, Study
from xar_ros.study.flow import Flow, Standing, Visitor
from xar_ros.study.moves import act
from xar_ros.study.records import Records
from xar_ros.study.simulated import RECALL, SLIP, SimulatedParticipant
from xar_ros.study.views import participant_view

_ENOUGH = 40
"""By default a pilot has this many participants, rounded up to whole cycles."""


def pilot_folder(study_file: Path) -> Path:
    """Return where a study's pilot is kept: beside its file, and apart from its real records."""
    return study_file.with_name(f"{study_file.stem}-pilot")


def run_pilot(
    study: Study,
    atlas: Atlas,
    records: Records,
    count: int | None = None,
    *,
    seed: int = 0,
    slip: float = SLIP,
    recall: float = RECALL,
    progress: Progress = silent,
) -> None:
    """Replace any earlier pilot in some records with a new one. Real records are refused.

    Args:
        study: the study file.
        atlas: its worlds.
        records: where the pilot is kept.
        count: how many participants to simulate.
        seed: decides their choices.
        slip: see `SimulatedParticipant`.
        recall: see `SimulatedParticipant`.
        progress: is told how many are through.
    """
    count = count or min(-(-_ENOUGH // study.cycle) * study.cycle, MOST_PARTICIPANTS)
    names = [f"simulated-{number:03}" for number in range(1, count + 1)]
    study = study.model_copy(update={"participants": names, "id_parameter": ""})
    with records.transaction():
        if records.participants() and not records.setting("simulated"):
            raise XarError(f"{records.folder}: holds real participants, so it takes no pilot")
        for person in records.participants():
            records.erase(person.name)
        records.set("simulated", True)
        flow = Flow(study, records, LocalRobot(study.stop), simulated=True)
        flow.prepare(atlas)
        for number, name in enumerate(names):
            progress("pilot", number / count)
            own_seed = seed * MOST_PARTICIPANTS + number
            _take_part(flow, name, SimulatedParticipant(study, atlas, own_seed, slip, recall))


def _take_part(flow: Flow, name: str, participant: SimulatedParticipant) -> None:
    while True:
        standing = flow.standing(Visitor(name))
        command = participant.command(participant_view(flow, standing), _told(flow, standing))
        if command is None:
            return
        try:
            act(flow, Visitor(name), StudyCommand(**command))
        except XarError as error:
            cause = flow.refusals.get(name, error)
            raise XarError(f"{name}, trial {standing.person.trial}: {cause}") from error


def _told(flow: Flow, standing: Standing) -> Row:
    """Return the facts that the explanations of a participant's trial gave, once they draw."""
    if standing.phase != "route":
        return {}
    attempt = flow.records.attempts(standing.person.name, standing.person.trial)[-1]
    events = flow.records.events(attempt)
    return {name: value for event in events for name, value in event.get("told", {}).items()}
