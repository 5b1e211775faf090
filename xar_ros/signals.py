"""Keeping a command or a node running until it is told to end."""

import signal
import threading


def wait_for_signal() -> None:
    """Block the main thread until Ctrl-C, SIGTERM or a hang-up, and ignore any that follow."""
    received = threading.Event()
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        signal.signal(signal.SIGHUP, lambda *_: received.set())
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: received.set())
    # A signal that lands on another thread does not interrupt an endless wait.
    while not received.wait(0.5):
        pass
    # `ros2 launch` repeats a Ctrl-C, and Python drops its handlers as it exits.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
