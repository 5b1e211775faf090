"""Following a page's view from the messages on its WebSocket, as the page's script does."""


def followed(view, message):
    """Return the view that results from a message, without the keys whose values are null."""
    if "view" in message:
        return _patched({}, message["view"])
    return _patched(view, message["patch"]) if "patch" in message else view


def _patched(data, patch):
    """Apply a JSON merge patch, as RFC 7386 describes."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(data) if isinstance(data, dict) else {}
    for name, value in patch.items():
        if value is None:
            merged.pop(name, None)
        else:
            merged[name] = _patched(merged.get(name), value)
    return merged
