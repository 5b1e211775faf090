"""Scoring by the competition's own code, which is imported from its folder."""

import sys
import warnings
from pathlib import Path
from typing import Any

from benchmarks.quality._competition_cases import WIDTH, Files, unpickled


def score(folder: Path, files: Files, edits: list[Any], narrowest: float) -> tuple[int, float]:
    """Apply a list of operators to a case's map, and return the graph error and the route error."""
    sys.path.insert(0, str(folder))
    import geopandas
    from router import Router
    from utils.dataparser import create_network_graph, handle_weight_with_recovery
    from utils.graph_op import graphOperator, pertub_with_op_list
    from utils.metrics import common_edges_similarity_route_df_weighted, get_virtual_op_list

    warnings.simplefilter("ignore")
    before, router = geopandas.read_file(files.map, engine="pyogrio"), Router()
    names, pickled = files.user["attrs_variable_names"], files.folder / "foil_route.pkl"
    foil = (
        unpickled(pickled)
        if pickled.exists()
        else geopandas.read_file(pickled.with_suffix(".gpkg"))
    )
    operators = graphOperator()
    operators.map_constraint[WIDTH]["bound"][0] = narrowest
    after, _ = pertub_with_op_list(operators, edits, before)
    graph_error = len(get_virtual_op_list(before, after, names))
    _, graph = create_network_graph(handle_weight_with_recovery(after, files.user))
    origin, destination, *_ = router.set_o_d_coords(graph, geopandas.GeoDataFrame(files.ends()))
    *_, route = router.get_route(graph, origin, destination, "my_weight")
    return graph_error, 1 - common_edges_similarity_route_df_weighted(route, foil, names)
