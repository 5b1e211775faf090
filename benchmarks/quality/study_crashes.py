"""What `xar study FILE` keeps when it is killed at random moments, or its files cannot grow.

Each time, the records are compared with what was acknowledged to the simulated participants.
"""

import asyncio

from study_crowd import Crowd, with_full_disk, with_kills

from benchmarks.speed.study import DOORKEY, serving

KILLS = 50


def verdict(crowd: Crowd) -> str:
    return (
        f"{len(crowd.waits)} clicks, {crowd.repeated} repeated and {crowd.unsaved} refused; "
        f"participants with an answer lost or doubled: {len(crowd.mismatches())}"
    )


def main() -> None:
    with serving(DOORKEY, 50) as server:
        asyncio.run(with_kills(server, crowd := Crowd(server), KILLS, apart=10))
        print(f"{KILLS} kills: {verdict(crowd)}")
    with serving(DOORKEY, 20) as server:
        asyncio.run(with_full_disk(crowd := Crowd(server), server.take_room, server.give_room))
        print(f"no room: {verdict(crowd)}")


if __name__ == "__main__":
    main()
