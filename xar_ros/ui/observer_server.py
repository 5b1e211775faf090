"""The server of an observed robot's page. The page polls it, and each request has one reply."""

from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError
from typing_extensions import override

from xar_ros.errors import XarError
from xar_ros.ui.access import Access
from xar_ros.ui.commands import plain_refusal
from xar_ros.ui.web_server import Tab, WebServer

Reply = dict[str, Any]
MOST_VISITORS = 100
"""For how many open pages the observer remembers what was last spoken of."""
_NOTHING_TO_SHOW = "I cannot show my route just now. If this lasts, tell whoever looks after me."


class Request(BaseModel):
    """What the page sends, a few times a second.

    Attributes:
        floor: the number of the map that it has; 0 for none.
        time: in a bag, the seconds from its start.
        robot: in a fleet, the robot to show.
        why: a question by its button: "stopped", "slow" or "turned".
        not_by: a question by a click on a name or a point.
        text: a question in the person's own words.
        visitor: tells the open pages apart, so that "that one" means what this person spoke of.
    """

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    floor: int = 0
    time: float = 0.0
    robot: str = ""
    why: str = ""
    not_by: str | tuple[float, float] | None = None
    text: str = ""
    visitor: int = 0


class ObserverServer(WebServer[bool]):
    """Serves the observer's page. Only the operator's view gets the message of an error.

    Args:
        respond: returns the reply to a request, or raises an `XarError`.
        access: where to listen, and who may open the page.
        port: 0 for any that is free.
    """

    def __init__(
        self, respond: Callable[[Request], Awaitable[Reply]], access: Access, port: int
    ) -> None:
        self._respond = respond
        super().__init__(access, port, "observer.html")

    @override
    async def _converse(self, tab: Tab[bool]) -> None:
        async for text in tab.commands():
            try:
                request = Request.model_validate_json(text)
                reply = await self._respond(request)
            except ValidationError as error:
                reply = {"error": f"bad request: {error.errors()[0]['msg']}"}
            except XarError as error:
                reply = {"error": str(error) if tab.who else _plain_error(request)}
            await tab.send(reply | {"operator": tab.who})


def _plain_error(request: Request) -> str:
    """Tell a visitor that a request has failed, without the cause."""
    if request.not_by is not None:
        return plain_refusal("object")
    asks = request.text or request.why
    return plain_refusal("ask") if asks else _NOTHING_TO_SHOW
