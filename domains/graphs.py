"""The two questions asked of every graph of names: networks, dependencies and flows."""

from collections.abc import Iterable

import networkx


def reached_from(sources: Iterable[str], graph: networkx.DiGraph) -> set[str]:
    return {name for layer in networkx.bfs_layers(graph, list(sources)) for name in layer}


def circle_in(graph: networkx.DiGraph) -> list[str]:
    """The names along one cycle, or none."""
    if networkx.is_directed_acyclic_graph(graph):
        return []
    return [name for name, _ in networkx.find_cycle(graph)]
