"""Keeping a study the same from its first participant to its last."""

import json
from collections.abc import Iterator
from typing import Any

from xar_ros.atlas import Atlas
from xar_ros.atlas.storage import digest, unpack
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
_TRAINED = "the trained policy"
_WHERE_SET = ("person_class", "memory")
"""The options that a log's header has only if they are given."""
_ROBOT_OPTIONS = (*_WHERE_SET, "stop", "probe", "closeness", "person", "goal", "max_updates")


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


def atlas_to_use(records: Records, given: Atlas) -> Atlas:
    """Return the atlas for a study to go on with, and refuse one of another map, world or policy.

    It is the given one, unless the study began under version 1, and the two differ only in what
    that did not store, such as how a route keeps off the walls. Then it is the study's first.
    """
    first = records.setting("atlas", given.hash) if records.participants() else given.hash
    records.set("atlas", first)
    if first == given.hash:
        return given
    kept = records.atlas(first)
    changed = found = differences(kept, given)
    if found and records.setting("migrated"):
        header, arrays, _ = unpack(kept.to_bytes())
        stored = {**header["recipe"], **header["family"], "kind": header["kind"], _TRAINED: ""}
        stored |= dict.fromkeys(name.removeprefix("family/") for name in arrays)
        changed = [path for path in found if _has(stored, path)]
    if changed:
        raise _refusal(records, f"the world or its map has changed ({': '.join(changed[0])})")
    return kept if found else given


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
    logged = dict.fromkeys(_WHERE_SET) | header["options"]
    shared = {name: logged[name] for name in _ROBOT_OPTIONS if name in logged}
    return dict(json.loads(json.dumps(shared)))


def differences(one: Atlas, other: Atlas) -> list[tuple[str, ...]]:
    """Name each thing in which two atlases' worlds or their learning differ, by its path of keys.

    Vectors may differ in their last digits between machines, so only a trained policy's atlas is
    compared as a whole.
    """
    return list(_changes(_origin(one), _origin(other)))


def _origin(atlas: Atlas) -> dict[str, Any]:
    kind, spec, arrays = store_model(atlas.model)
    tables = {name: digest({}, {name: a}) for name, a in arrays.items() if name != _CANDIDATES}
    recipe = {name: atlas.recipe[name] for name in ("policy", "embedding", "seed")}
    trained = {_TRAINED: atlas.is_learned and atlas.hash}
    return {"kind": kind, **json.loads(json.dumps(spec)), **tables, **recipe, **trained}


def _changes(one: Any, other: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if isinstance(one, dict) and isinstance(other, dict):
        for name in one | other:
            yield from _changes(one.get(name), other.get(name), (*path, name))
    elif one != other:
        yield path


def _has(content: Any, path: tuple[str, ...]) -> bool:
    if not path or not isinstance(content, dict):
        return True
    return path[0] in content and _has(content[path[0]], path[1:])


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
