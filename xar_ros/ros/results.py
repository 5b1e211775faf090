"""Between exceptions and the `Result` message."""

from xar_ros.errors import XarError
from xar_ros.msg import Result


class ResultError(XarError):
    """A request that did not succeed. `code` is one of the constants of `xar_ros/msg/Result`."""

    def __init__(self, code: int, text: str) -> None:
        super().__init__(text)
        self.code = code


def failure(error: Exception) -> Result:
    """Return the result that reports an exception."""
    if isinstance(error, ResultError):
        code = error.code
    elif isinstance(error, XarError):
        code = Result.FAILED if isinstance(error.__cause__, OSError) else Result.INVALID
    else:
        return Result(code=Result.FAILED, text=f"{type(error).__name__}: {error}")
    return Result(code=code, text=str(error))


def check(result: Result) -> None:
    """Raise the exception that a result reports, if any."""
    if result.code != Result.OK:
        raise ResultError(result.code, result.text)


def check_plan_id(named: str, current: str) -> None:
    """Refuse a request that names a plan other than the current one."""
    if named not in ("", current):
        raise ResultError(Result.OUTDATED, f"that plan has been replaced by {current or 'none'}")
