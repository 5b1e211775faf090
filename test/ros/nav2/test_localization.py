import math

import pytest

from xar_ros.ros.nav2.localization import Localization, Pose


@pytest.fixture
def localization():
    """The odometry's frame is turned by a right angle against the map's."""
    localization = Localization(timeout=0.7, max_error=1.0)
    localization.hear_odometry(Pose(10, 0, 0), 0)
    localization.hear_pose(Pose(1 + 1j, math.pi / 2, 0), 0.01)
    return localization


def test_a_robot_that_stands_still_keeps_its_pose(localization):
    localization.hear_odometry(Pose(10.1, 0, 3600), 3600)
    assert not localization.trouble(3600.5)
    assert localization.point == pytest.approx((1, 1.1))
    assert "odometry" in localization.trouble(3601)


def test_a_robot_that_moves_without_a_new_pose_loses_it(localization):
    for now in (1, 1.5):
        localization.hear_odometry(Pose(10.4, 0, now), now)
    assert not localization.trouble(1.6)
    assert "AMCL" in localization.trouble(1.8)
    localization.hear_pose(Pose(1 + 1.4j, math.pi / 2, 1.5), 0.01)
    assert not localization.trouble(1.8)


@pytest.mark.parametrize("heard_before", [0, 1, 2])
def test_a_pose_is_carried_on_from_its_scan_whenever_it_arrives(localization, heard_before):
    odometry = [Pose(10.2, 0, 1), Pose(10.3, 0, 2)]
    for pose in odometry[:heard_before]:
        localization.hear_odometry(pose, 2)
    localization.hear_pose(Pose(5, 0, 1), 0.01)
    for pose in odometry[heard_before:]:
        localization.hear_odometry(pose, 2)
    assert localization.point == pytest.approx((5.1, 0))


@pytest.mark.parametrize(("x", "variance"), [(math.nan, 0), (0, math.nan), (0, -1), (0, 4)])
def test_a_pose_that_is_no_number_or_too_vague_is_lost(localization, x, variance):
    localization.hear_pose(Pose(x, 0, 0), variance)
    assert localization.trouble(0)
    assert localization.point is None
