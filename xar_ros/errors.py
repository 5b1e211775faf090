"""The one exception that bad input raises."""


class XarError(Exception):
    """Input that xar_ros cannot use. The message names the cause, and nothing has changed."""
