"""The one exception that bad input raises."""

_LONGEST_LINE = 1500


class XarError(Exception):
    """Input that xar_ros cannot use. The message names the cause, and nothing has changed."""

    def __str__(self) -> str:
        """Return the message, less the middle of any line that the user's text made very long."""
        half = _LONGEST_LINE // 2
        return "\n".join(
            line if len(line) <= _LONGEST_LINE else f"{line[:half]} ... {line[-half:]}"
            for line in super().__str__().split("\n")
        )
