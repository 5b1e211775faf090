"""A study in person: one participant at a time, whose trials run on the nodes."""

from pathlib import Path

from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.io.document import naming
from xar_ros.ros.folders import runs_folder
from xar_ros.ros.page_link import PageLink
from xar_ros.ros.study_robot import NodeRobot
from xar_ros.study import terms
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
        self._path, study, results = path, Study.read(path), results_folder(path)
        # Under `ros2 launch`, version 1 kept its logs in the runs' folders.
        old_runs = (
            {runs_folder(), Path(folder or results)} if (results / PROGRESS_NAME).exists() else ()
        )
        logs = [log for runs in old_runs for log in runs.rglob("*.jsonl")]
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
        study = self._flow.study
        with naming(self._path):
            self._flow.pause()
            if study.world and (changed := terms.difference(study.atlas(), atlas)):
                raise XarError(f"the nodes' world is not the study's; they differ in {changed}")
            self._flow.prepare(atlas)

    def close(self) -> None:
        super().close()
        self._flow.records.close()
