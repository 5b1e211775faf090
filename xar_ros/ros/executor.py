"""An executor that keeps its wait set from one message to the next.

rclpy's own lists all entities and builds a new wait set twice for each callback, which takes longer
than most callbacks here. This one does so only when a node has gained or lost an entity.
"""

import inspect
import threading
from collections import deque
from collections.abc import Callable, Coroutine, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from rclpy.context import Context
from rclpy.exceptions import InvalidHandle
from rclpy.executors import Executor
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.task import Future
from rclpy.utilities import timeout_sec_to_nsec
from rclpy.waitable import NumberOfEntities
from typing_extensions import override

_Coroutine = Coroutine[Any, Any, None]


class CachingExecutor(Executor):
    """Runs all callbacks on the thread that spins it, and tasks in the order of their creation.

    Args:
        context: the context of its nodes.
        on_error: gets each exception that a callback raises. The other callbacks still run.
    """

    def __init__(self, context: Context, on_error: Callable[[Exception], None]) -> None:
        super().__init__(context=context)
        self._on_error = on_error
        self._queued: deque[_Coroutine] = deque()
        self._suspended: list[_Coroutine] = []
        self._wait_set: _WaitSet | None = None
        self._outdated = True
        self._spinning_thread = 0

    @override
    def add_node(self, node: Node) -> bool:
        added: bool = super().add_node(node)
        self.wake()
        return added

    @override
    def remove_node(self, node: Node) -> None:
        super().remove_node(node)
        self.wake()

    @override
    def wake(self) -> None:
        self._outdated = True  # a node calls this whenever its entities change
        super().wake()

    @override
    def create_task(self, callback: Callable[..., Any], *args: Any, **kwargs: Any) -> Future:
        future = Future(executor=self)
        self._queued.append(_resolve(future, partial(callback, *args, **kwargs)))
        if threading.get_ident() != self._spinning_thread:
            super().wake()
        return future

    @override
    def spin_once(self, timeout_sec: float | None = None) -> None:
        """Wait for work, then run the callback of each ready entity, and then the tasks."""
        self._spinning_thread = threading.get_ident()
        for kind, entity in self._wait(0.0 if self._queued else timeout_sec):
            self._step(self._handle(kind, entity))
        for _ in range(len(self._queued)):
            self._step(self._queued.popleft())
        suspended, self._suspended = self._suspended, []
        for coroutine in suspended:
            self._step(coroutine)

    @override
    def shutdown(self, timeout_sec: float | None = None) -> bool:
        if self._wait_set:
            self._wait_set.close()
        for coroutine in (*self._queued, *self._suspended):
            coroutine.close()
        return bool(super().shutdown(timeout_sec))

    def _wait(self, seconds: float | None) -> list[tuple[str, Any]]:
        try:
            if self._outdated or self._wait_set is None:
                self._outdated = False
                if self._wait_set:
                    self._wait_set.close()
                self._wait_set = _WaitSet(self.get_nodes(), self._guard, self.context)
            return self._wait_set.wait(seconds)
        except InvalidHandle:  # another thread has just destroyed an entity
            pass
        except Exception as error:  # noqa: BLE001
            self._on_error(error)
        self._outdated = True
        return []

    async def _handle(self, kind: str, entity: Any) -> None:
        if kind == "timer" and not _is_due(entity):
            return
        callback = None
        with suppress(InvalidHandle):  # an earlier callback has destroyed it
            callback = getattr(self, f"_take_{kind}")(entity)
        if callback:
            await callback()

    def _step(self, coroutine: _Coroutine) -> None:
        try:
            coroutine.send(None)
        except StopIteration:
            pass
        except Exception as error:  # noqa: BLE001
            self._on_error(error)
        else:
            self._suspended.append(coroutine)


class _WaitSet:
    """The entities that some nodes have now. None of them is freed until `close`."""

    def __init__(self, nodes: Iterable[Node], wake: Any, context: Context) -> None:
        self._in_use = ExitStack()
        self._in_use.enter_context(context.handle)
        self._wake = wake
        self._waitables: list[Any] = []
        by_kind: dict[str, list[Any]] = {
            kind: [] for kind in ("timer", "subscription", "guard_condition", "client", "service")
        }
        for node in nodes:
            self._waitables += [one for one in list(node.waitables) if self._use(one, one)]
            groups = node.timers, node.subscriptions, node.guards, node.clients, node.services
            for found, entities in zip(by_kind.values(), groups, strict=True):
                found += [one for one in list(entities) if self._use(one, one.handle)]
        own = NumberOfEntities(
            len(by_kind["subscription"]),
            len(by_kind["guard_condition"]) + 1,
            len(by_kind["timer"]),
            len(by_kind["client"]),
            len(by_kind["service"]),
        )
        count = sum((one.get_num_entities() for one in self._waitables), own)
        self._set = rclpy_implementation.WaitSet(
            count.num_subscriptions,
            count.num_guard_conditions,
            count.num_timers,
            count.num_clients,
            count.num_services,
            count.num_events,
            context.handle,
        )
        self._in_use.callback(self._set.destroy_when_not_in_use)
        self._additions = [
            partial(getattr(self._set, f"add_{kind}"), one.handle)
            for kind, entities in by_kind.items()
            for one in entities
        ]
        self._by_pointer = {
            kind: {one.handle.pointer: one for one in entities}
            for kind, entities in by_kind.items()
            if entities
        }

    def wait(self, seconds: float | None) -> list[tuple[str, Any]]:
        """Return the kind and the entity of all that is ready within some seconds, or ever."""
        wait_set = self._set
        wait_set.clear_entities()
        wait_set.add_guard_condition(self._wake.handle)
        for add in self._additions:
            add()
        for waitable in self._waitables:
            waitable.add_to_wait_set(wait_set)
        wait_set.wait(timeout_sec_to_nsec(seconds))
        ready = [("waitable", one) for one in self._waitables if one.is_ready(wait_set)]
        for kind, entities in self._by_pointer.items():
            pointers = wait_set.get_ready_entities(kind)
            ready += [(kind, entities[pointer]) for pointer in pointers if pointer in entities]
        return ready

    def close(self) -> None:
        """Let the entities be freed."""
        self._in_use.close()

    def _use(self, entity: Any, handle: Any) -> bool:
        """Hold on to an entity; return False if it is destroyed, or is not for an executor."""
        with suppress(InvalidHandle):
            if entity.callback_group.can_execute(entity):
                self._in_use.enter_context(handle)
                return True
        return False


def _is_due(timer: Any) -> bool:
    """Say whether a timer is still due: an earlier callback may have cancelled or destroyed it."""
    with suppress(InvalidHandle):
        return bool(timer.is_ready())
    return False


async def _resolve(future: Future, call: Callable[[], Any]) -> None:
    try:
        result = call()
        future.set_result(await result if inspect.iscoroutine(result) else result)
    except Exception as error:
        future.set_exception(error)
        future.exception()  # or rclpy prints that nobody has seen it
        raise
