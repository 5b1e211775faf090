import os
from unittest import mock

import pytest

from xar_ros.resources import resource_path
from xar_ros.ros.discovery import choose_profile, keep_discovery_local

RANGE, PROFILE = "ROS_AUTOMATIC_DISCOVERY_RANGE", "FASTRTPS_DEFAULT_PROFILES_FILE"
PROMPT, PATIENT = (str(resource_path(name)) for name in ("fastdds.xml", "fastdds_patient.xml"))


@pytest.mark.parametrize(
    ("environment", "used"),
    [
        ({}, "LOCALHOST"),
        ({RANGE: "OFF"}, "OFF"),
        ({RANGE: "SUBNET"}, "SUBNET"),
        ({RANGE: "SUBNET", "ROS_DISTRO": "jazzy"}, "LOCALHOST"),
        ({RANGE: "SUBNET", "ROS_DISTRO": "jazzy", "XAR_DISCOVERY_RANGE": "SUBNET"}, "SUBNET"),
    ],
)
def test_discovery_stays_local_unless_the_user_chose_a_range(environment, used):
    with mock.patch.dict(os.environ, environment, clear=True):
        keep_discovery_local()
        assert os.environ[RANGE] == used


@pytest.mark.parametrize(
    ("found", "patient", "used"),
    [
        ("", False, PROMPT),
        (PROMPT, True, PATIENT),
        (PATIENT, False, PROMPT),
        ("mine/fastdds.xml", True, "mine/fastdds.xml"),
    ],
    ids=["none", "from a client", "from a node", "the user's"],
)
def test_only_a_profile_of_the_users_own_is_kept(found, patient, used):
    with mock.patch.dict(os.environ, {PROFILE: found}):
        choose_profile(patient=patient)
        assert os.environ[PROFILE] == used
