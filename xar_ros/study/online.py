"""Serving a study to many participants at once, each by their own link, with no ROS."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import urlsplit

from xar_ros.atlas import Atlas
from xar_ros.io.tabular import write_csv
from xar_ros.study.conversation import LocalRobot
from xar_ros.study.design import Study
from xar_ros.study.flow import Flow, Visitor
from xar_ros.study.links import Links
from xar_ros.study.records import Records
from xar_ros.study.server import StudyServer
from xar_ros.ui.access import Access


@contextmanager
def serving(
    study: Study, atlas: Atlas, records: Records, host: str, port: int, url: str = ""
) -> Iterator[str]:
    """Serve a study from another thread, and yield a text that gives its links.

    Args:
        study: the study file.
        atlas: its worlds.
        records: its records. The links of listed participants go to `links.csv` beside them.
        host: where to listen.
        port: 0 for any that is free.
        url: the address of a proxy in front, with a slash at its end.
    """
    flow = Flow(study, records, LocalRobot(study.stop))
    flow.prepare(atlas)
    gc.freeze()  # or a full collection, which walks all that is loaded, would hold up a click
    links = Links(study, records.setting("secret"))
    access = Access.to(host, "", staff=False, names=[urlsplit(url).hostname or "localhost"])
    access = replace(access, token="", staff_token=links.experimenter)
    server = StudyServer(flow, access, port, links)
    try:
        root = url or access.address(server.port)
        lines = [
            *_invitation(study, records, links, root),
            f"The experimenter's view is at {root}{links.experimenter}/",
            *([f"The proxy must pass requests on to {access.address(server.port)}"] if url else []),
        ]
        yield "\n".join(lines)
    finally:
        server.close()


def _invitation(study: Study, records: Records, links: Links, root: str) -> list[str]:
    if study.id_parameter:
        return [f"The link for recruiting is at {root}{links.entry}/?{study.id_parameter}=ID"]
    file = records.folder / "links.csv"
    own = {name: f"{root}{links.personal(Visitor(name))}/" for name in study.participants}
    rows = ({"participant": name, "link": link} for name, link in own.items())
    write_csv(file, ["participant", "link"], rows, private=True)
    first = study.participants[0]
    return [f"Each participant's link is in {file}", f"{first}'s page is at {own[first]}"]
