"""The order of a participant's pages.

The stages are "consent", "trial", "check", "route", "after_trial", "at_end" and "done". The
instructions stand before the first trial. The practice round is trial 0.
"""

from typing import NamedTuple

from xar_ros.study.design import Study


class Step(NamedTuple):
    """A stage, and the trial that it belongs to, if any."""

    stage: str
    trial: int = 0


def itinerary(study: Study) -> list[Step]:
    """Return the steps that every participant goes through."""
    opening = {"consent": study.consent, "trial": study.practice, "check": study.check}
    each_trial = {"trial": True, "route": study.draw_route, "after_trial": study.after_trial}
    trials = range(1, len(study.scenarios) + 1)
    return [
        *(Step(stage) for stage, wanted in opening.items() if wanted),
        *(Step(stage, trial) for trial in trials for stage, wanted in each_trial.items() if wanted),
        *(
            Step(stage)
            for stage, wanted in {"at_end": study.at_end, "done": True}.items()
            if wanted
        ),
    ]
