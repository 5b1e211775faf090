"""The cases of the Counterfactual Routing Competition, as networks whose features can be edited.

The rules are the competition's: an edge is barred if it is too narrow or its curb is too high, and
is cheaper if it has the preferred type. One edit changes one of these three on one edge.
"""

import json
import pickle
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import shapely
from scipy.sparse import csr_array

from benchmarks.quality._competition_leeway import Foil
from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.worlds.arcs import Arcs
from xar_ros.worlds.groups import linked_groups
from xar_ros.worlds.lanes.network import Network

WIDTH, CURB, TYPE = "obstacle_free_width_float", "curb_height_max", "path_type"
WIDEST, CURBS, TYPES = 2.0, (0.0, 0.2), ("walk", "bike")
"""What an edit may set."""
INSIDE = 1e-6
"""Keeps a sum of floats within those bounds."""
PICKLED_TYPES = {
    "builtins": {"slice"},
    "geopandas.array": {"GeometryArray"},
    "geopandas.geodataframe": {"GeoDataFrame"},
    "numpy": {"dtype", "ndarray"},
    "numpy.core.multiarray": {"_reconstruct"},
    "numpy.core.numeric": {"_frombuffer"},
    "pandas._libs.internals": {"_unpickle_block"},
    "pandas.core.indexes.base": {"Index", "_new_Index"},
    "pandas.core.indexes.range": {"RangeIndex"},
    "pandas.core.internals.managers": {"BlockManager"},
}


class RestrictedUnpickler(pickle.Unpickler):
    """Admits only the types that the cases hold, so that a file cannot call anything else."""

    def find_class(self, module: str, name: str) -> Any:
        if name not in PICKLED_TYPES.get(module, ()):
            raise pickle.UnpicklingError(f"{module}.{name} is not a type of the competition's")
        return super().find_class(module, name)


def unpickled(path: Path) -> Any:
    """Read one of the competition's pickles."""
    with path.open("rb") as file:
        return RestrictedUnpickler(file).load()


@dataclass(frozen=True)
class Files:
    """Where one case lies: its own `folder`, and the folder of its `maps`."""

    folder: Path
    maps: Path

    @property
    def user(self) -> dict[str, Any]:
        return json.loads((self.folder / "metadata.json").read_text())["user_model"]

    @property
    def map(self) -> Path:
        return (
            self.maps / json.loads((self.folder / "metadata.json").read_text())["map"]["map_name"]
        )

    def ends(self) -> pd.DataFrame:
        """Return the table of the origin and the destination."""
        table = pd.read_csv(self.folder / "route_start_end.csv", sep=";")
        return table.assign(geometry=shapely.from_wkt(table["geometry"]))

    def foil(self) -> list[tuple[float, float]]:
        """Return the points of the route that is to become the best."""
        if (pickled := self.folder / "node_foil_route.pkl").exists():
            return unpickled(pickled)
        return [(x, y) for x, y in json.loads((self.folder / "foil_route.json").read_text())]


def cases(folder: Path, part: str) -> list[Files]:
    """Return the cases of the part "train" or "test"."""
    data = folder / "data" / part
    return [Files(file.parent, data / "maps") for file in sorted(data.glob("*/*/metadata.json"))]


class Case:
    """One map, person and foil route. Feature `kind * edges + edge` is a width, a curb or a type.

    Args:
        files: the case.
        narrowest: the least width that an edit may set.

    Attributes:
        foil: the arcs from the origin to the destination that follow the foil route. Its strays and
            leeway are the competition's route error, multiplied out.
    """

    def __init__(self, files: Files, narrowest: float) -> None:
        from pyogrio.raw import read

        self._narrowest = narrowest + INSIDE
        about, _, shapes, columns = read(files.map)
        self.table, self.user = dict(zip(about["fields"], columns, strict=True)), files.user
        self.lines = shapely.from_wkb(shapes)
        corners = [shapely.get_coordinates(shapely.get_point(self.lines, i)) for i in (0, -1)]
        spots, ends = np.unique(np.concatenate(corners) @ [1, 1j], return_inverse=True)
        ends = ends.reshape(2, -1)
        usable = np.flatnonzero(np.isfinite(self.table["length"]) & (ends[0] != ends[1]))
        two_way = usable[pd.isna(self.table["bikepath_id"])[usable]]
        arcs = Arcs(len(spots), *np.hstack([ends[:, usable], ends[::-1, two_way]]))
        edges = np.append(usable, two_way)
        network, codes = self._network(arcs, edges)

        foil = np.searchsorted(spots, np.array(files.foil()) @ [1, 1j])
        steps = np.sort([foil[:-1], foil[1:]], axis=0).T @ [len(spots), 1]
        on_foil = np.isin(np.sort(ends, axis=0).T @ [len(spots), 1], steps)
        metres, error = shapely.length(self.lines), self.user["route_error_threshold"]
        strays = (metres * np.where(on_foil, -1 - error, 1 - error))[edges]
        leeway = -(1 - error) * metres[on_foil].sum()
        origin, destination = self._snapped(files.ends(), spots, ends)
        following = (metres * np.where(on_foil, 1e-3, 1.0))[edges]
        way = arcs.search(following[None], origin).path(destination)[::-1]
        self.foil = Foil(network, codes, way, strays, leeway, self._route)
        self._ends = ends

    def _route(self, flipped: list[int]) -> Ints:
        """Break ties as the competition's planner does: by NetworkX, with the very same floats."""
        user, codes = self.user, self.foil.codes.copy()
        codes[flipped] ^= 1
        narrow, high, other_type = codes.reshape(3, -1).astype(bool)
        costs = self._lengths() * np.where(
            other_type, 1, user["walk_bike_preference_weight_factor"]
        )
        costs = np.where(narrow | high, None, costs / np.nanmax(costs)).tolist()
        origin, destination = self.foil.vertices[[0, -1]].tolist()
        _, path = nx.bidirectional_dijkstra(
            self._graph, origin, destination, lambda _, __, data: costs[data["edge"]]
        )
        arcs = self.foil.network.arcs
        return np.flatnonzero(
            np.isin(arcs.tails + 1j * arcs.heads, path[:-1] + 1j * np.array(path[1:]))
        )

    @cached_property
    def _graph(self) -> nx.DiGraph:
        graph, two_way = nx.DiGraph(), pd.isna(self.table["bikepath_id"])
        for edge, (tail, head) in enumerate(self._ends.T.tolist()):
            graph.add_edges_from([(tail, head), (head, tail)][: 1 + two_way[edge]], edge=edge)
        return graph

    def _lengths(self) -> Floats:
        """Return each edge's cost if it is not of the preferred type."""
        crosses = self.table["crossing"] == "Yes"
        return self.table["length"] * np.where(crosses, self.user["crossing_weight_factor"], 1)

    def edits(self, features: list[int]) -> list[tuple[str, tuple[int, str], Any, str]]:
        """Return the flips of some features as the competition's list of operators."""
        edits = []
        for feature in sorted(features):
            (kind, edge), lifted = divmod(feature, len(self.lines)), bool(self.foil.codes[feature])
            width, curb, path_type = (self.table[name][edge] for name in (WIDTH, CURB, TYPE))
            operator, step = [
                ("add_width", (WIDEST - INSIDE if lifted else self._narrowest) - width),
                ("add_curb_height", (CURBS[0] + INSIDE if lifted else CURBS[1] - INSIDE) - curb),
                ("modify_path_type", TYPES[path_type == TYPES[0]]),
            ][kind]
            line = shapely.to_wkt(self.lines[edge], rounding_precision=-1)
            edits.append((operator, (edge, line), step, "success"))
        return edits

    def _restricted(self) -> Bools:
        """Mark the edges that are too narrow, too high or of the other type (3, edges)."""
        table, user = self.table, self.user
        narrow, high = (
            table[WIDTH] < user["min_sidewalk_width"],
            table[CURB] > user["max_curb_height"],
        )
        return np.array([narrow, high, table[TYPE] != user["walk_bike_preference"]])

    def _network(self, arcs: Arcs, edges: Ints) -> tuple[Network, Ints]:
        table, user, restricted = self.table, self.user, self._restricted()
        narrows = np.isfinite(table[WIDTH]) & (user["min_sidewalk_width"] > self._narrowest)
        has_curb = np.isfinite(table[CURB]) & (table["crossing_type"] == "curb_height")
        raises = has_curb & ~narrows & (user["max_curb_height"] < CURBS[1] - INSIDE)
        typed, none = pd.Series(table[TYPE]).isin(TYPES).to_numpy(), np.zeros_like(narrows)

        def by_arc(*kinds: Bools) -> csr_array:
            kind, arc = np.nonzero(np.array(kinds)[:, edges])
            entries = np.ones(len(arc), np.int32), (arc, kind * len(self.lines) + edges[arc])
            return csr_array(entries, shape=(len(edges), restricted.size))

        slow = np.where(restricted[1] & ~has_curb, np.inf, self._lengths())
        fast = slow * np.where(typed, user["walk_bike_preference_weight_factor"], 1)
        guards = by_arc(narrows | restricted[0], raises | restricted[1], none)
        network = Network(arcs, fast[edges], slow[edges], guards, by_arc(none, none, typed))
        return network, restricted.ravel().astype(np.int32)

    def _snapped(self, table: pd.DataFrame, spots: Floats, ends: Ints) -> list[int]:
        """Return the nearest vertices in the two largest parts of the map that are not barred."""
        _, parts = linked_groups(len(spots), *ends[:, ~self._restricted()[:2].any(axis=0)])
        kept = np.flatnonzero(np.isin(parts, np.argsort(-np.bincount(parts))[:2]))
        points = shapely.get_coordinates(table["geometry"]) @ [1, 1j]
        return [int(kept[np.abs(spots[kept] - point).argmin()]) for point in points]
