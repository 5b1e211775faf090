"""Caches that are freed together with the objects that they are about."""

import weakref
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])
Argument = TypeVar("Argument")
Result = TypeVar("Result")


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


def cached_by(
    part_of: Callable[[Argument], object],
) -> Callable[[Callable[[Argument], Result]], Callable[[Argument], Result]]:
    """Make a function remember one result for all arguments that share the very same part.

    `part_of` gives that part, such as the features that all goals of a world model share. A result
    is kept until its part is dropped, so it must not refer to that part.
    """

    def decorate(function: Callable[[Argument], Result]) -> Callable[[Argument], Result]:
        results: dict[int, Result] = {}

        @wraps(function)
        def cached(argument: Argument) -> Result:
            if (key := id(part := part_of(argument))) not in results:
                results[key] = function(argument)
                weakref.finalize(part, results.pop, key, None)
            return results[key]

        return cached

    return decorate
