"""What is true of a lane graph, by networkx. It shares no code with the package.

It reads RMF's generated nav graphs and Nav2's GeoJSON, and judges answers by their fields and text.
"""

import json
import math
import re
from collections import namedtuple
from functools import cache
from itertools import combinations, pairwise

import networkx as nx
import yaml

Edge = namedtuple("Edge", "start end cost metres name door lift needs")
"""`lift` is set for a ride, and `needs` holds all that must be usable."""


class LaneOracle:
    def __init__(self, names, edges, doors=(), lifts=(), reserved=()):
        self.names, self.doors, self.lifts = names, set(doors), set(lifts)
        self.reserved = set(reserved)
        self.own = [edge for edge in edges if edge.name not in self.reserved]
        pairs = {(edge.start, edge.end) for edge in self.own}
        against = [
            edge._replace(start=edge.end, end=edge.start, needs=edge.needs | {("way", edge.name)})
            for edge in self.own
            if (edge.end, edge.start) not in pairs
        ]
        self.one_way = {edge.name for edge in against}
        self.edges = edges + against
        self.lanes = list(dict.fromkeys(edge.name for edge in self.own))
        self.unused_lifts = self.lifts - {edge.lift for edge in edges}
        self.graph, self.search = cache(self._graph), cache(self._search)

    @classmethod
    def of_nav_graph(cls, path, speed=0.5, others=()):
        """`others` are the files of the building's other graphs, each named after its number."""
        content = yaml.load(path.read_text(), yaml.CSafeLoader)
        vertices, lanes = _flattened(content)
        edges = [_rmf_edge(vertices, *lane, speed, f"lane {i}") for i, lane in enumerate(lanes)]
        cabins = {}
        for number, (*_, options) in enumerate(vertices):
            if options.get("lift"):
                cabins.setdefault(options["lift"], []).append(number)
        for lift, stops in cabins.items():
            for low, high in pairwise(stops):
                for start, end in ((low, high), (high, low)):
                    name = f"lane {len(edges)}"
                    edges.append(
                        Edge(start, end, 1.0, 0.0, name, "", lift, frozenset({name, lift}))
                    )
        names = {i: vertex[3].get("name") or f"node {i}" for i, vertex in enumerate(vertices)}
        own = len(edges)
        for other in others:
            edges += _other_fleet(other, vertices, {edge[:2] for edge in edges}, speed)
        reserved = [edge.name for edge in edges[own:]]
        return cls(names, edges, content["doors"], content["lifts"], reserved)

    @classmethod
    def of_geojson(cls, path):
        features = json.loads(path.read_text())["features"]
        points = {
            feature["properties"]["id"]: feature["geometry"]["coordinates"][:2]
            for feature in features
            if feature["geometry"]["type"] == "Point"
        }
        edges = []
        for given in (f["properties"] for f in features if "Line" in f["geometry"]["type"]):
            start, end, name = given["startid"], given["endid"], f"lane {given['id']}"
            metres, metadata = math.dist(points[start], points[end]), given.get("metadata", {})
            cost = metres / metadata.get("speed_limit", 1) + metadata.get("penalty", 0)
            cost = cost if given.get("overridable", True) else given["cost"]
            edges.append(Edge(start, end, cost, metres, name, "", "", frozenset({name})))
        return cls({node: f"node {node}" for node in points}, edges)

    def barred(self, closed, lifted=(), turned=()):
        """To lift a closed lane opens it. It also becomes two-way only if it is `turned`."""
        two_way = {*turned, *(name for name in lifted if name not in closed)}
        barred = {*closed, *self.reserved, *(("way", name) for name in self.one_way)}
        return frozenset(barred - {*lifted, *(("way", name) for name in two_way)})

    def cost(self, start, goal, barred):
        return self.search(barred, goal, True).get(start, math.inf)

    def cost_by(self, start, goal, subject, barred):
        there, onward = self.search(barred, start, False), self.search(barred, goal, True)
        return min(
            (
                there.get(edge.start, math.inf) + edge.cost + onward.get(edge.end, math.inf)
                for edge in self.edges
                if subject in (edge.name, edge.door, edge.lift) and not edge.needs & barred
            ),
            default=math.inf,
        )

    def smallest_reopenings(self, start, goal, closed):
        for size in range(len(closed) + 1):
            sets = [set(some) for some in combinations(closed, size)]
            if good := [
                s for s in sets if self.cost(start, goal, self.barred(closed, s)) < math.inf
            ]:
                return good
        return []

    def fault(self, start, goal, closed, subject, said):
        """Say what is wrong with the answer to "why not by the subject?", if anything is."""
        planned = self.cost(start, goal, self.barred(closed))
        if said.subject != subject or _plain(subject) not in _plain(said.text):
            return "it does not name the subject"
        if subject in closed and subject not in said.blockers:
            return "it does not say that the subject is closed"
        if subject in self.unused_lifts:  # the way by it is an estimate, which nothing can check
            return None if subject in said.blockers else "the lift is not this fleet's"
        if set(said.blockers) - {*closed, *self.reserved, *self.one_way, *self.unused_lifts}:
            return "it names a blocker that is none"
        if said.extra is None or set(said.blockers) & self.unused_lifts:
            anyhow = self.cost_by(start, goal, subject, frozenset())
            return (
                None
                if anyhow == math.inf
                or (self._own_way(start, goal, subject) == math.inf and said.extra is not None)
                else "it misses a way"
            )
        lifted = self.barred(
            closed, said.blockers, said.blockers if "one-way" in said.text.split(". ")[0] else ()
        )
        cost = self.cost_by(start, goal, subject, lifted)
        if cost == math.inf or not _same(said.extra, cost - planned):
            return f"extra is {said.extra}, and should be {cost - planned}"
        if (figure := _figure(said.text)) and abs(figure - said.extra) > 0.051 * abs(figure):
            return "the text gives another figure"
        return self._other_way_meant(start, goal, closed, subject, set(said.blockers), cost)

    def _own_way(self, start, goal, subject):
        return self.cost_by(start, goal, subject, self.barred((), [subject]))

    def _other_way_meant(self, start, goal, closed, subject, blockers, cost):
        """Other blockers are due if they make the way best and beat the plan, or it needs them."""

        def by(lifted):
            return self.cost_by(
                start, goal, subject, self.barred(closed, {subject, *lifted}, [subject])
            )

        def is_best(lifted):
            best = self.cost(start, goal, self.barred(closed, {subject, *lifted}, [subject]))
            planned = self.cost(start, goal, self.barred(closed)) - 1e-4 if lifted else math.inf
            return by(lifted) < planned and _same(by(lifted), best)

        others, rest = blockers - {subject}, set(closed) - {subject}
        if cost > by(others) + 1e-4:
            return "the subject's other direction would be better"
        smaller = [set(s) for size in range(len(rest) + 1) for s in combinations(rest, size)]
        if winning := next(([lifted] for lifted in smaller if is_best(lifted)), None):
            fine = is_best(others) and len(others) == len(winning[0])
            return None if fine else f"it would be best with {winning[0]} open"
        if possible := next(([lifted] for lifted in smaller if by(lifted) < math.inf), None):
            fine = others <= rest and len(others) == len(possible[0])
            return None if fine else f"there is a way with only {possible[0]} open"
        return None

    def _graph(self, barred):
        graph = nx.MultiDiGraph()
        graph.add_nodes_from(self.names)
        usable = (edge for edge in self.edges if not edge.needs & barred)
        graph.add_weighted_edges_from((edge.start, edge.end, edge.cost) for edge in usable)
        return graph

    def _search(self, barred, source, backwards):
        graph = self.graph(barred)
        graph = graph.reverse(copy=False) if backwards else graph
        return nx.single_source_dijkstra_path_length(graph, source)


def _flattened(content):
    vertices, lanes = [], []
    for level, given in content["levels"].items():
        first = len(vertices)
        lanes += [(first + start, first + end, options) for start, end, options in given["lanes"]]
        vertices += [(level, x, y, options) for x, y, options in given["vertices"]]
    return vertices, lanes


def _rmf_edge(vertices, start, end, options, speed, name):
    metres = math.dist(vertices[start][1:3], vertices[end][1:3])
    leaves, enters = vertices[start][3].get("lift"), vertices[end][3].get("lift")
    door = options.get("door_name", "")
    wait = 4 * (bool(leaves) != bool(enters)) if leaves or enters else 8 * bool(door)
    cost = metres / min(speed, options.get("speed_limit") or speed) + wait
    cost += 5 * bool(options.get("dock_name"))
    return Edge(
        start, end, cost, metres, name, door, "", frozenset({name, door, enters} - {"", None})
    )


def _other_fleet(path, vertices, joined, speed):
    """Return another graph's lanes, and add its vertices. Those at one spot are the same."""
    theirs, lanes = _flattened(yaml.load(path.read_text(), yaml.CSafeLoader))
    spots = {vertex[:3]: number for number, vertex in enumerate(vertices)}
    for vertex in theirs:
        if spots.setdefault(vertex[:3], len(vertices)) == len(vertices):
            vertices.append(vertex)
    edges, numbers = [], {}
    for number, (start, end, options) in enumerate(lanes):
        ends = spots[theirs[start][:3]], spots[theirs[end][:3]]
        if ends not in joined:
            name = f"lane {numbers.setdefault(frozenset(ends), number)} of graph {path.stem}"
            edges.append(_rmf_edge(vertices, *ends, options, speed, name))
    return edges


def _plain(text):
    return text.replace("_", " ").lower()


def _same(first, second):
    return first == second or abs(first - second) < 1e-4


def _figure(text):
    """Return the seconds that a text says the way takes more, if it says so."""
    match = re.search(r"([\d.e-]+) s (slower|faster)|adds? ([\d.e-]+) s ", text)
    return match and float(match[1] or match[3]) * (-1 if match[2] == "faster" else 1)
