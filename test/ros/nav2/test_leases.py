"""Which goals the watchdog cancels."""

import math

import pytest
from action_msgs.msg import GoalStatus

from xar_ros.ros.nav2.leases import Leases

OURS, OTHERS = "a" * 32, "b" * 32


def test_only_a_leased_goal_is_canceled_from_the_end_of_its_lease_until_it_ends():
    leases = Leases()
    leases.hear_statuses(dict.fromkeys((OURS, OTHERS), GoalStatus.STATUS_EXECUTING))
    leases.renew(OURS, 1.0)
    leases.renew(OURS, 2.0)
    assert leases.abandoned(1.5) == []
    assert leases.abandoned(2.5) == leases.abandoned(500.0) == [OURS]
    leases.hear_statuses({OURS: GoalStatus.STATUS_CANCELED, OTHERS: GoalStatus.STATUS_EXECUTING})
    assert leases.abandoned(501.0) == []
    assert not leases


def test_a_goal_that_nav2_never_lists_is_given_up_in_the_end():
    leases = Leases()
    leases.renew(OURS, 1.0)
    assert leases.abandoned(5.0) == [OURS]
    assert leases.abandoned(60.0) == []


@pytest.mark.parametrize(
    ("key", "until"), [("0" * 32, 1), ("", 1), ("z" * 32, 1), (OURS, math.nan)]
)
def test_a_malformed_lease_cancels_nothing(key, until):
    leases = Leases()
    leases.renew(key, until)
    assert not leases
