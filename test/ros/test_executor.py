import threading

import pytest
from rclpy.task import Future
from std_msgs.msg import String

from ros_fixtures import eventually
from xar_ros.ros import qos
from xar_ros.ros.base import XarNode
from xar_ros.ros.runner import Runner


@pytest.fixture
def runner(ros_domain):
    with Runner() as running:
        yield running


@pytest.fixture
def node(runner, ros):
    return runner.add(XarNode, "node", namespace=ros.namespace)


def test_tasks_run_in_the_order_of_their_creation(node):
    done = []
    node.soon(lambda: [node.soon(done.append, number) for number in range(5)])
    eventually(lambda: len(done) == 5)
    assert done == list(range(5))


def test_a_task_that_renews_itself_starves_no_subscription(node):
    heard = []

    def again():
        if not heard:
            node.soon(again)

    node.soon(again)
    node.create_subscription(String, "words", heard.append, qos.LATCHED)
    node.create_publisher(String, "words", qos.LATCHED).publish(String(data="hello"))
    assert eventually(lambda: heard)[0].data == "hello"


def test_a_timer_that_an_earlier_callback_ends_does_not_fire(node):
    fired, timers, settled = [], [], threading.Event()

    def end_all():
        fired.append(1)
        timers[0].cancel()
        timers[1].cancel()
        node.destroy_timer(timers[2])
        node.soon(settled.set)

    node.soon(lambda: timers.extend(node.every(0.0, end_all) for _ in range(3)))
    assert settled.wait(30)
    assert (fired, node.fault) == ([1], "")


def test_a_destroyed_subscription_leaves_the_graph(node):
    subscription = node.create_subscription(String, "words", print, qos.EVENTS)
    eventually(node.executor.create_task(lambda: None).done)
    eventually(lambda: node.count_subscribers("words"))
    node.destroy_subscription(subscription)
    eventually(lambda: not node.count_subscribers("words"))


def test_a_coroutine_goes_on_once_its_future_is_done(node):
    future = Future()

    async def double():
        return 2 * await future

    task = node.executor.create_task(double)
    node.soon(future.set_result, 21)
    eventually(task.done)
    assert task.result() == 42


def test_an_exception_in_a_nodes_helper_is_that_nodes_fault_alone(runner, node):
    class Helper:
        _node = node

        def fail(self):
            raise ZeroDivisionError

    other, after = runner.add(XarNode, "other", namespace=node.get_namespace()), threading.Event()
    node.soon(Helper().fail)
    node.soon(after.set)
    assert after.wait(30)
    assert "ZeroDivisionError" in node.fault
    assert not other.fault
