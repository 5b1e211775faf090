"""The node that serves the web page."""

from pathlib import Path
from typing import Any

from typing_extensions import override

from xar_ros.atlas import Atlas
from xar_ros.ros.base import XarNode
from xar_ros.ros.page_link import PageLink
from xar_ros.ros.runner import run
from xar_ros.ros.study_page import StudyPage
from xar_ros.ui.access import Access
from xar_ros.ui.controller import Controller
from xar_ros.ui.dialogue_server import DialogueServer


class UserInterface(XarNode):
    """Lets a person talk to the robot. It is a client of the other nodes and offers nothing."""

    def __init__(self, **options: Any) -> None:
        super().__init__("user_interface", **options)
        declare = self.parameter
        host = declare("host", "127.0.0.1", "Where to listen; any other address needs a token.")
        port = declare("port", 8080, "The page's port; 0 for any that is free.", (0, 65535))
        names = declare("host_names", "", "More names of this machine, separated by commas.")
        correct = declare("allow_set_world", True, "Let visitors correct the robot's world.")
        send = declare("allow_set_goal", correct, "Let visitors choose the robot's destination.")
        study = declare("study", "", "A study file; empty for one open dialogue.")
        folder = declare("folder", "", "The run's folder; the page's secrets last as long as it.")

        self._prepared = False
        self._link = PageLink(self, self._on_atlas)
        run_name = f"{self.get_namespace()} {folder} {study}"
        access = Access.to(host, run_name, staff=True, names=names.replace(",", " ").split())
        self._server: StudyPage | DialogueServer
        if study:
            self._server = StudyPage(self._link, Path(study).expanduser(), folder, access, port)
        else:
            controller = Controller(
                self._link,
                allow_set_world=correct,
                allow_set_goal=send,
                folder=Path(folder).expanduser() if folder else None,
            )
            self._server = DialogueServer(controller, access, port)
        self._link.on_message = self._server.refresh
        self._greeting = access.greeting(self._server.port, "experimenter" if study else "operator")

    @override
    def on_start(self) -> None:
        print(self._greeting, flush=True)  # not logged: /rosout would spread the secrets

    @override
    def on_stop(self) -> None:
        self._link.abandon()

    @override
    def destroy_node(self) -> None:
        self._server.close()
        super().destroy_node()

    @override
    def waiting_for(self) -> str:
        status = self._link.status()
        return ", ".join(status.missing) or (
            "" if self._prepared and status.dialogue else "the plan"
        )

    @override
    def details(self) -> dict[str, object]:
        return {"port": self._server.port}

    def _on_atlas(self, atlas: Atlas) -> None:
        if isinstance(self._server, StudyPage):
            self._server.prepare(atlas)
        self._prepared = True


def main() -> int:
    """Run the node."""
    return run(UserInterface)
