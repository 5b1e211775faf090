"""Nav2's loopback simulator, as a program for `LiveNav2`.

Beyond upstream's, its scan sees whatever map comes on `real_map`, it moves by the time that has
passed even on a busy machine, and it tells the truth on `true_pose`. Under `use_sim_time` its clock
starts at 100 s.
"""

import array
import contextlib
import math
import time

import numpy as np
import rclpy
from geometry_msgs.msg import PoseWithCovarianceStamped
from nav2_loopback_sim.loopback_simulator import LoopbackSimulator
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.clock import Clock, ClockType
from rclpy.executors import ExternalShutdownException
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from rosgraph_msgs.msg import Clock as ClockMessage

from xar_ros.ros import qos
from xar_ros.ros.geometry import pose_to_ros

LONGEST_STEP = 0.25
"""Seconds. A simulator that was frozen makes no leap."""


class Simulator(LoopbackSimulator):
    def __init__(self):
        super().__init__()
        self.tf_listener.unregister()
        self.mat_base_to_laser = np.eye(4)
        self._random = np.random.default_rng(0)
        self._noise = self.declare_parameter("scan_noise", 0.0).value
        self._begun = self._stepped = time.monotonic()
        self._truth = self.create_publisher(Odometry, "true_pose", 10)
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(0.1, self._tell_truth, clock=steady)
        if self.get_parameter("use_sim_time").value:
            self._clock_topic = self.create_publisher(ClockMessage, "/clock", 10)
            self.create_timer(self.update_dur, self._tick, clock=steady)
        # The odometry begins at the robot's place on the map, so SLAM's frame is the map's too.
        self.initialPoseCallback(PoseWithCovarianceStamped())
        start = pose_to_ros(*self.declare_parameter("start", [0.0] * 3).value)
        odometry = self.t_odom_to_base_link.transform
        odometry.translation.x, odometry.translation.y = start.position.x, start.position.y
        odometry.rotation = start.orientation

    def getMap(self):  # noqa: N802
        def hear(message):
            self.map = message

        self.create_subscription(OccupancyGrid, "real_map", hear, qos.LATCHED)

    def timerCallback(self):  # noqa: N802
        before, self._stepped = self._stepped, time.monotonic()
        self.update_dur = min(self._stepped - before, LONGEST_STEP)
        super().timerCallback()

    def getLaserScan(self, num_samples):  # noqa: N802
        ranges = np.full(num_samples, np.inf)
        if self.map is not None:
            info, (x, y, yaw) = self.map.info, self.getLaserPose()
            cells = np.frombuffer(self.map.data, np.int8).reshape(info.height, info.width)
            angles = yaw + self.scan_angle_min + self.scan_angle_increment * np.arange(num_samples)
            reach = np.arange(0.01, self.scan_range_max, info.resolution / 2)
            origin = complex(x - info.origin.position.x, y - info.origin.position.y)
            rays = (origin + np.outer(np.exp(1j * angles), reach)) / info.resolution
            rows = rays.imag.astype(int).clip(0, info.height - 1)
            walls = cells[rows, rays.real.astype(int).clip(0, info.width - 1)] == 100
            ranges = np.where(walls.any(axis=1), reach[walls.argmax(axis=1)], np.inf)
        ranges += self._random.normal(0, self._noise, num_samples)
        self.scan_msg.ranges = array.array("f", ranges)

    def _tick(self):
        now = Time(seconds=100 + time.monotonic() - self._begun)
        self._clock_topic.publish(ClockMessage(clock=now.to_msg()))

    def _tell_truth(self):
        message = Odometry()
        message.pose.pose = pose_to_ros(*self.getLaserPose())
        if self.curr_cmd_vel:
            message.twist.twist.linear.x = math.fabs(self.curr_cmd_vel.linear.x)
        self._truth.publish(message)


if __name__ == "__main__":
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Simulator())
