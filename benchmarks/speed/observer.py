"""Processor time that the observer takes on a bag: `observer.py [BAG]`."""

import statistics
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from benchmarks import ROOT
from xar_ros.observation import Bag, Observer, why_not
from xar_ros.observation.feed import COSTMAP, MAP, Feed
from xar_ros.observation.frames import Frames

CLINIC = ROOT / "test/observation/bags/dither"


def seconds(call: Callable[..., object], *args: object) -> float:
    began = time.process_time()
    call(*args)
    return time.process_time() - began


def main(path: Path | str = CLINIC) -> None:
    bag, feed = Bag(path), Feed(Observer())
    print(f"Replaying {bag.duration:.0f} s: {seconds(bag.replay):.2f} s")

    handlers = bag.handlers(feed, Frames())
    with closing(bag.messages({t for t in handlers if t.endswith((MAP, COSTMAP))})) as messages:
        times = [(topic, seconds(handlers[topic], message)) for _, topic, message in messages]
    costmaps = [taken for topic, taken in times if topic.endswith(COSTMAP)]
    print(f"Taking in a costmap: {1000 * statistics.median(costmaps):.0f} ms")

    observer = bag.replay(until=bag.duration * 0.6)
    spots = [(x + 2.5, y) for x, y in observer.scene().route[::20].tolist()]
    free = [spot for spot in spots if observer.scene().map.at(spot) == 0][:5]
    answers = [seconds(why_not, observer, spot) for spot in free]
    print(f"Why not that way: {1000 * statistics.median(answers):.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
