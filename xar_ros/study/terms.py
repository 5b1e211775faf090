"""Keeping a study the same from its first participant to its last."""

import json
from typing import Any

from xar_ros.atlas import Atlas
from xar_ros.atlas.storage import digest
from xar_ros.checks import quoted
from xar_ros.dialogue.log import Event
from xar_ros.errors import XarError
from xar_ros.study.design import Study
from xar_ros.study.records import Records
from xar_ros.worlds.sources import store_model

_FREE = {"title", "participants", "idle_minutes", "completion_code", "completion_url"}
"""The keys of a study file that may change at any time."""
_OF_THE_ATLAS = {"world", "policy", "embedding"}
"""These may be spelt otherwise, as long as they give the same atlas."""
_ORDERED = {"conditions", "scenarios", "check", "after_trial", "at_end"}
"""The mappings whose order matters, too."""
_CANDIDATES = "closed"
"""The array in which a map's atlas of version 1 lists candidates that follow from the rest."""
_ROBOT_OPTIONS = ("person_class", "stop", "probe", "closeness", "person", "goal", "max_updates")


def check_file(records: Records, study: Study) -> None:
    """Refuse a study file that would treat later participants otherwise than earlier ones."""
    given = study.model_dump(mode="json", exclude=_FREE | _OF_THE_ATLAS, exclude_defaults=True)
    terms = given | {key: [*map(list, given[key].items())] for key in _ORDERED & given.keys()}
    begun = records.participants()
    if begun:
        _compare(records, records.setting("file", terms), terms, "the study file's")
    records.set("file", terms)
    for participant in () if study.id_parameter else begun:
        if participant.name not in study.participants:
            raise _refusal(records, f"{quoted(participant.name)} has left the study file's list")


def check_atlas(records: Records, atlas: Atlas) -> None:
    """Refuse an atlas of another map or world, or with another policy, and else keep it."""
    first = records.setting("atlas", atlas.hash) if records.participants() else atlas.hash
    if first != atlas.hash and (changed := difference(records.atlas(first), atlas)):
        raise _refusal(records, f"the world or its map has changed ({changed})")
    records.set("atlas", first)
    records.keep_atlas(atlas)


def check_options(records: Records, study: Study, header: Event) -> None:
    """Refuse a dialogue, given its log's header, whose options are not those of the earlier ones.

    On ROS they are parameters of `user_model`, which no study file governs.
    """
    options = options_of(header)
    if study.stop not in (None, options["stop"]):
        raise XarError(f"the study has `stop: {study.stop}`; give user_model the same `stop`")
    if (earlier := records.setting("options")) is None:
        records.set("options", options)
    else:
        _compare(records, options | earlier, options, "the dialogue's")


def options_of(header: Event) -> dict[str, Any]:
    """Return, as JSON data, the options in a log's header that all of a study's dialogues share."""
    logged = json.loads(json.dumps(header["options"]))
    logged.setdefault("person_class", None)
    return {name: logged[name] for name in _ROBOT_OPTIONS if name in logged}


def difference(one: Atlas, other: Atlas) -> str:
    """Name the first thing in which two atlases' worlds or their learning differ, or return "".

    Vectors may differ in their last digits between machines, so only a trained policy's atlas is
    compared as a whole.
    """
    if one.is_learned and one.hash != other.hash:
        return "the trained policy"
    return _first_change(_origin(one), _origin(other))


def _origin(atlas: Atlas) -> dict[str, Any]:
    kind, spec, arrays = store_model(atlas.model)
    tables = {name: digest({}, {name: a}) for name, a in arrays.items() if name != _CANDIDATES}
    recipe = {name: atlas.recipe[name] for name in ("policy", "embedding", "seed")}
    return {"kind": kind, **json.loads(json.dumps(spec)), **tables, **recipe}


def _first_change(one: dict[str, Any], other: dict[str, Any]) -> str:
    name = next((name for name in one | other if one.get(name) != other.get(name)), "")
    if isinstance(one.get(name), dict) and isinstance(other.get(name), dict):
        return f"{name}: {_first_change(one[name], other[name])}"
    return name


def _compare(records: Records, earlier: dict[str, Any], now: dict[str, Any], whose: str) -> None:
    changed = [name for name in {**earlier, **now} if earlier.get(name) != now.get(name)]
    if changed:
        names = " and ".join(f"`{name}`" for name in changed)
        before = earlier.get(changed[0])
        plain = len(changed) == 1 and isinstance(before, int | float | str)
        raise _refusal(records, f"{whose} {names} changed" + f" from {quoted(before)}" * plain)


def _refusal(records: Records, change: str) -> XarError:
    return XarError(
        f"{change} since the study began; restore that, or move {records.folder} away to begin "
        "afresh"
    )
