from dataclasses import replace

import pytest
from rclpy.serialization import deserialize_message, serialize_message

from xar_ros.dialogue import Evidence
from xar_ros.ros import evidence as carried
from xar_ros.ros.interfaces import SERVICES

STATE = {"x": 1, "y": 2.5, "at": "room 7"}
EVERY_KIND = [
    Evidence("query", 3, "left", weight=2.0, plan_id="a"),
    Evidence("query", STATE, "left", plan_id=""),
    Evidence("query_via", place="fire door", weight=0.5, plan_id="a"),
    Evidence("query_via", place=(1.0, 2.0), plan_id="a"),
    Evidence("query_route", points=[(0.0, 1.0), (2.0, 3.0, "L2")], plan_id="a"),
    Evidence("accept", plan_id="a"),
    Evidence("observe", STATE, "pickup"),
    Evidence("tell", feature="door", value="7"),
    Evidence("tell", feature="key_x", value=7),
]


def over_the_wire(message):
    return deserialize_message(serialize_message(message), type(message))


@pytest.mark.parametrize("evidence", EVERY_KIND)
def test_a_request_gives_back_the_evidence_that_it_was_made_from(evidence):
    service, fields = carried.request_for(evidence)
    request = over_the_wire(SERVICES[service].Request(check_fields=True, **fields))
    assert getattr(carried, f"from_{service}")(request) == evidence


@pytest.mark.parametrize("evidence", EVERY_KIND[1:])
def test_an_estimate_lists_all_of_it_but_the_plans_id(evidence):
    listed = over_the_wire(carried.evidence_to_ros(evidence))
    assert carried.evidence_from_ros(listed) == replace(evidence, plan_id=None)
