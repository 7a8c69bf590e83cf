"""The two questions asked of every graph of names: networks, dependencies and flows."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import networkx  # it takes a quarter of the start-up, and most studies have no graph


def reached_from(sources: Iterable[str], graph: networkx.DiGraph) -> set[str]:
    import networkx

    return {name for layer in networkx.bfs_layers(graph, list(sources)) for name in layer}


def circle_in(graph: networkx.DiGraph) -> list[str]:
    """The names along one cycle, or none."""
    import networkx

    if networkx.is_directed_acyclic_graph(graph):
        return []
    return [name for name, _ in networkx.find_cycle(graph)]
