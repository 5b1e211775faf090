"""A study in person: one participant at a time, whose trials run on the nodes."""

import sys
import threading
from pathlib import Path

from typing_extensions import override

from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.io.document import naming
from xar_ros.ros.folders import runs_folder
from xar_ros.ros.page_link import PageLink
from xar_ros.ros.study_robot import NodeRobot
from xar_ros.study import consistency
from xar_ros.study.design import Study
from xar_ros.study.flow import Flow
from xar_ros.study.migration import PROGRESS_NAME
from xar_ros.study.records import Records, results_folder
from xar_ros.study.server import StudyServer
from xar_ros.ui.access import Access


class StudyPage(StudyServer):
    """Serves a study file from a node, and holds its records until `close`.

    Args:
        link: the other nodes.
        path: the study file.
        folder: `user_model`'s parameter of that name.
        access: who may open the page.
        port: 0 for any that is free.
    """

    def __init__(self, link: PageLink, path: Path, folder: str, access: Access, port: int) -> None:
        self._link, self._path = link, path
        study, results = Study.read(path), results_folder(path)
        # Under `ros2 launch`, version 1 kept its logs in the runs' folders.
        is_old, runs = (results / PROGRESS_NAME).exists(), {runs_folder(), Path(folder or results)}
        logs = [log for each in runs if is_old for log in each.rglob("*.jsonl")]
        records = Records.open(results)
        try:
            with naming(path):
                flow = Flow(study, records, NodeRobot(link, folder, results), logs, in_person=True)
            super().__init__(flow, access, port)
        except BaseException:
            records.close()
            raise

    def prepare(self, atlas: Atlas) -> None:
        """Check the study against the nodes' new atlas. No trial goes on until that succeeds."""
        flow, study = self._flow, self._flow.study
        flow.pause()
        with naming(self._path), flow.records.transaction():
            wanted = consistency.atlas_to_use(flow.records, study.atlas() if study.world else atlas)
            changed = consistency.differences(wanted, atlas)
            migrated = flow.records.setting("migrated")
            if not changed:
                flow.prepare(atlas)
            elif migrated and consistency.atlas_to_use(flow.records, atlas) is wanted:
                wanted.save(folder := flow.records.folder.resolve() / "atlas")
                threading.Thread(target=self._have_loaded, args=[folder], daemon=True).start()
            else:
                raise XarError(f"the nodes' world is not the study's ({': '.join(changed[0])})")

    def _have_loaded(self, folder: Path) -> None:
        """Put the nodes on the atlas that a study of version 1 began with. `prepare` follows."""
        try:
            self._link.learn(source=str(folder))
        except XarError as error:
            print(f"The study must go on with `world` set to {folder}: {error}", file=sys.stderr)

    @override
    def close(self) -> None:
        super().close()
        self._flow.records.close()
