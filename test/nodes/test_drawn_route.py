"""A drawn route over ROS."""

import pytest

from xar_ros import XarError
from xar_ros.resources import resource_path
from xar_ros.ros.conversions import explanation_from_ros
from xar_ros.ros.evidence import evidence_from_ros

LINE = [(2.5, 5.5), (4.0, 9.0), (4.0, 10.5), (8.0, 11.0), (10.0, 14.0)]


def test_a_drawn_route_is_answered_and_kept_as_evidence(ros):
    ros.start_all(world=str(resource_path("clinic.yaml")))
    client = ros.client()
    client.plan()
    with pytest.raises(XarError, match="unknown level"):
        client.query_route([(2.5, 5.5, "L2"), (4, 9)])
    reply = client.query_route(LINE)
    said = explanation_from_ros(reply)
    assert (said.changes, said.proven) == ({"north door": "open"}, True)
    estimate = client.wait("estimate", lambda estimate: estimate.revision >= reply.revision)
    (evidence,) = estimate.evidence
    assert (evidence.kind, evidence_from_ros(evidence).points) == ("route", LINE)
