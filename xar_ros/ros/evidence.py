"""What a person said or did, between `Evidence` and the requests and messages that carry it."""

from collections.abc import Iterable, Mapping
from typing import Any

from xar_ros import checks, msg, srv
from xar_ros.aliases import Point
from xar_ros.dialogue import Evidence
from xar_ros.dialogue.evidence import FIELDS
from xar_ros.errors import XarError
from xar_ros.ros.conversions import (
    place_from_ros,
    place_to_ros,
    row_from_ros,
    row_to_ros,
    value_from_ros,
    value_to_ros,
)

_MESSAGE_KINDS = {
    "query": msg.Evidence.QUERY,
    "query_via": msg.Evidence.VIA,
    "query_route": msg.Evidence.ROUTE,
    "accept": msg.Evidence.ACCEPT,
    "observe": msg.Evidence.OBSERVE,
    "tell": msg.Evidence.TELL,
}
_KINDS = {name: kind for kind, name in _MESSAGE_KINDS.items()}


def request_for(evidence: Evidence) -> tuple[str, dict[str, Any]]:
    """Return the name of the service that takes some evidence, and the fields of its request."""
    kind = checks.known_name(evidence.kind, FIELDS, "kind of evidence")
    fields: dict[str, Any] = {}
    for name in FIELDS[kind]:
        match name, getattr(evidence, name):
            case "state", Mapping() as state:
                fields["state"] = row_to_ros(state)
            case "state", step:
                fields["step"] = checks.whole_number(step, "step")
            case "place", place:
                via = place_to_ros(place)
                fields |= {"via": via.name, "via_point": via.point}
            case "points", points:
                fields["route"] = _line_to_ros(points)
            case "weight", weight:
                fields["weight"] = checks.number(weight, "weight")
            case "value", value:
                fields["value"] = value_to_ros(value)
            case _, text:
                fields[name] = "" if text is None else str(text)
    return "query" if kind.startswith("query") else kind, fields


def from_query(request: srv.Ask.Request) -> Evidence:
    """Read a request to the service `query`, which names one step, state, place or line."""
    via = place_from_ros(msg.Place(name=request.via, point=request.via_point))
    given = [request.step != -1, bool(request.state), via is not None, bool(request.route)]
    if given.count(True) != 1:
        raise XarError("give exactly one of step, state, via, via_point and route")
    about = {"weight": request.weight, "plan_id": request.plan_id}
    if via is None and not request.route:
        at = row_from_ros(request.state) or request.step
        return Evidence("query", at, request.action, **about)
    if request.action:
        raise XarError("a via takes no action, and nor does a route")
    if via is None:
        return Evidence("query_route", points=_line_from_ros(request.route), **about)
    return Evidence("query_via", place=via, **about)


def from_observe(request: srv.Observe.Request) -> Evidence:
    """Read a request to the service `observe`."""
    return Evidence("observe", row_from_ros(request.state), request.action)


def from_tell(request: srv.Tell.Request) -> Evidence:
    """Read a request to the service `tell`."""
    return Evidence("tell", feature=request.feature, value=value_from_ros(request.value))


def from_accept(request: srv.Respond.Request) -> Evidence:
    """Read a request to the service `accept`."""
    return Evidence("accept", plan_id=request.plan_id)


def evidence_to_ros(evidence: Evidence) -> msg.Evidence:
    """Write evidence that a dialogue has taken in, as an estimate lists it."""
    return msg.Evidence(
        kind=_MESSAGE_KINDS[evidence.kind],
        state=row_to_ros(evidence.state) if isinstance(evidence.state, Mapping) else [],
        action=str(evidence.action),
        via=place_to_ros(evidence.place),
        route=_line_to_ros(evidence.points),
        feature=str(evidence.feature),
        value=value_to_ros(evidence.value) if evidence.feature else "",
        weight=float(evidence.weight),
    )


def evidence_from_ros(message: msg.Evidence) -> Evidence:
    """Read evidence as an estimate lists it, which is without the id of the plan it answered."""
    return Evidence(
        _KINDS[message.kind],
        state=row_from_ros(message.state) or None,
        action=message.action,
        place=place_from_ros(message.via) or "",
        points=_line_from_ros(message.route) or (),
        feature=message.feature,
        value=value_from_ros(message.value),
        weight=message.weight,
    )


def _line_to_ros(line: Iterable[Point]) -> list[msg.Waypoint]:
    return [msg.Waypoint(x=float(x), y=float(y), level="".join(level)) for x, y, *level in line]


def _line_from_ros(line: Iterable[msg.Waypoint]) -> list[Point]:
    return [(at.x, at.y, at.level) if at.level else (at.x, at.y) for at in line]
