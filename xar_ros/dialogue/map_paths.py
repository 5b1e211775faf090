"""Turning a path of points on a building's map into steps."""

from collections.abc import Sequence

import numpy as np

from xar_ros import checks
from xar_ros.aliases import Row, Step
from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.policies.floor_ways import exact_route
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.polylines import cells_along


def steps_along(
    atlas: Atlas, world: Row, path: Sequence[Sequence[float]]
) -> tuple[Row, list[Step]]:
    """Return the first state and the steps that follow a path of points on a building's map."""
    model = atlas.model
    if not isinstance(model, Building):
        raise XarError(f"{model.name} has no map to follow a path on; give its steps to `adopt`")
    points = [checks.place(point) for point in path]
    if not points or any(isinstance(point, str) for point in points):
        raise XarError(f"a path is one or more points (x, y); got {checks.quoted(path)}")
    if not (on_map := model.map.contains(points)).all():
        model.map.check_free(points[on_map.argmin()])
    closed = model.features.encode(world).astype(bool)
    cells = cells_along(model.site.closures, closed, np.array(points), model.goal_state)
    return model.states[int(cells[0])], exact_route(model.site.floor, cells).steps(model)
