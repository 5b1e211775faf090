"""Lane graphs of any size, written as RMF's nav graphs and as Nav2's GeoJSON."""

import json

import numpy as np


def _grid(rng, side, one_way):
    """Return points about 4 m apart, and directed lanes between most neighbours."""
    points = np.indices((side, side)).reshape(2, -1).T * 4.0 + rng.uniform(-1, 1, (side**2, 2))
    numbers = np.arange(side**2).reshape(side, side)
    across = np.stack([numbers[:-1], numbers[1:]], -1).reshape(-1, 2)
    along = np.stack([numbers[:, :-1], numbers[:, 1:]], -1).reshape(-1, 2)
    pairs = rng.permuted(np.vstack([across, along]), axis=1)
    pairs = pairs[rng.random(len(pairs)) > 0.08]
    return points.round(3).tolist(), [(*pair, rng.random() > one_way) for pair in pairs.tolist()]


def nav_graph(path, side, levels=2, lifts=2, seed=0):
    """Write levels of `side` by `side` vertices, with doors, limits and lifts that serve all."""
    rng = np.random.default_rng(seed)
    content = {"building_name": "generated", "doors": {}, "levels": {}, "lifts": {}}
    landings = rng.choice(side**2, lifts, replace=False).tolist()
    for level in (f"L{number + 1}" for number in range(levels)):
        points, pairs = _grid(rng, side, one_way=0.1)
        vertices = [[x, y, {"name": ""}] for x, y in points]
        for number in rng.choice(side**2, max(2, side**2 // 50), replace=False):
            vertices[number][2]["name"] = f"{level}_room{number}"
        lanes = []
        for start, end, two_way in pairs:
            options, draw = {}, rng.random()
            if draw < 0.05:
                options["door_name"] = name = f"door{len(content['doors'])}"
                content["doors"][name] = {"endpoints": [points[start], points[end]], "map": level}
            elif draw < 0.1:
                options["speed_limit"] = 0.2
            lanes += [[start, end, options], [end, start, options]][: 1 + two_way]
        for number, landing in enumerate(landings):
            x, y = (4.0 * axis + 2 for axis in divmod(landing, side))
            content["lifts"][f"Lift{number}"] = {"dims": [1, 1], "position": [x, y, 0]}
            lanes += [[landing, len(vertices), {}], [len(vertices), landing, {}]]
            vertices.append([x, y, {"name": "", "lift": f"Lift{number}"}])
        content["levels"][level] = {"lanes": lanes, "vertices": vertices}
    path.write_text(json.dumps(content))  # JSON is YAML
    return path


def route_graph(path, side, seed=0):
    """Write a grid whose edges have speed limits, penalties and fixed costs."""
    rng = np.random.default_rng(seed)
    points, pairs = _grid(rng, side, one_way=0.25)
    features = [node(7 + 3 * number, *point) for number, point in enumerate(points)]
    extras = [{}] * 4 + [
        {"metadata": {"speed_limit": 0.5}},
        {"metadata": {"penalty": 3.0}},
        {"cost": 6.5, "overridable": False},
        {"cost": 99.0},
    ]
    for first, second, two_way in pairs:
        for start, end in [(first, second), (second, first)][: 1 + two_way]:
            extra = extras[rng.integers(len(extras))]
            features.append(edge(1000 + len(features), 7 + 3 * start, 7 + 3 * end, **extra))
    return geojson(path, features)


def node(number, x, y, **properties):
    geometry = {"type": "Point", "coordinates": [x, y]}
    return {"type": "Feature", "properties": {"id": number, **properties}, "geometry": geometry}


def edge(number, start, end, **properties):
    properties = {"id": number, "startid": start, "endid": end, **properties}
    return {"type": "Feature", "properties": properties, "geometry": {"type": "MultiLineString"}}


def geojson(path, features):
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}, indent=1))
    return path
