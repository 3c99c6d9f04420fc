"""The graph that every graph method embeds."""

from typing import Literal

from pydantic import PositiveInt

from bench.method import CityView, PoiEmbedder
from bench.spatial.graphs import PoiGraph, delaunay_graph, road_graph


class GraphMethod(PoiEmbedder):
    graph: Literal["road", "delaunay"] = "road"
    """In each 500 m cell: POIs linked to the roads, or triangulated."""
    dimension: PositiveInt = 128

    def graph_of(self, city: CityView) -> PoiGraph:
        if self.graph == "delaunay":
            return delaunay_graph(city.xy, city.grid)
        return road_graph(city.xy, city.roads, city.grid)
