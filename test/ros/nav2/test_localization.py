import math

import pytest

from xar_ros.ros.nav2.localization import Localization, StampedPose


@pytest.fixture
def localization():
    localization = Localization(0.6, 1.0)
    localization.hear_pose(StampedPose(1, 2, 0, 100), 0)
    localization.hear_odometry(StampedPose(0, 0, 0, 100), 0)
    return localization


def test_there_is_no_pose_until_tf_places_the_robot():
    localization = Localization(0.6, 1.0)
    localization.hear_odometry(StampedPose(0, 0, 0, 100), 0)
    localization.hear_pose(StampedPose(math.nan, 0, 0, 100), 0)
    assert localization.point is None
    assert "initial pose" in localization.trouble(0)


def test_a_pose_is_fresh_only_while_its_stamp_changes(localization):
    assert localization.trouble(0.5) == ""
    assert "odometry" in localization.trouble(0.7)
    localization.hear_odometry(StampedPose(0, 0, 0, 101), 1)
    localization.hear_pose(StampedPose(1, 2, 0, 100), 1)
    assert "stopped placing" in localization.trouble(1)
    localization.hear_pose(StampedPose(1, 2, 0, 101), 1)
    assert localization.trouble(1) == ""


@pytest.mark.parametrize(("variance", "lost"), [(0.9, False), (4, True), (math.nan, True)])
def test_an_uncertain_pose_is_lost(localization, variance, lost):
    localization.hear_variance(variance)
    assert ("uncertain" in localization.trouble(0)) == lost


@pytest.mark.parametrize(
    ("pose", "rested"),
    [
        (StampedPose(0.002, 0, math.tau, 101), True),
        (StampedPose(0.05, 0, 0, 101), False),
        (StampedPose(0, 0, 0.1, 101), False),
        (StampedPose(0, 0, 0, 100), False),  # silence is no sign of rest
    ],
)
def test_rest_has_to_be_seen(localization, pose, rested):
    localization.hear_odometry(pose, 1)
    assert localization.has_rested(0) == rested
    assert not localization.has_rested(0.9)
