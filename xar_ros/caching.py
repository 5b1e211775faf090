"""A bounded cache for the results of a method."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def cached_method(size: int) -> Callable[[Method], Method]:
    """Make a method remember, in each object, its results for the last `size` sets of arguments.

    Arguments must be hashable and given by position. Unlike `lru_cache` on a bound method, this
    makes no reference cycle, so an object's arrays are freed as soon as it is dropped.
    """

    def decorate(method: Method) -> Method:
        attribute = f"_{method.__name__}_results"

        @wraps(method)
        def cached(self: object, *args: object) -> object:
            if attribute not in vars(self):
                vars(self)[attribute] = lru_cache(size)(lambda *_: [])
            result = vars(self)[attribute](*args)
            if not result:
                result.append(method(self, *args))
            return result[0]

        return cast(Method, cached)

    return decorate
