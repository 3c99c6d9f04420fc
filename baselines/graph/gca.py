"""GCA: contrasts two views of the graph, from which less central edges and features drop more often.

Centrality is the degree. Rates, temperature and optimiser are those of its parent, GRACE, on Cora.
Width, epochs and batches are MaskPOI's. The loss is quadratic, so each step contrasts a sample of nodes.
"""

import torch
import torch.nn.functional as F
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from bench.learn.batches import Batch
from bench.learn.encoder import ACTIVATIONS, Activation, Encoder
from bench.learn.features import NodeFeatures
from bench.learn.gnn_method import GnnMethod, GraphModel
from bench.learn.layers import glorot
from bench.learn.sampling import choose
from bench.learn.training import Rate
from bench.method import AboutMethod

ABOUT = AboutMethod(
    home=("population", "functional-zone"),
    paper="Zhu, Xu, Yu, Liu, Wu and Wang (2021). Graph Contrastive Learning with Adaptive Augmentation",
    cost=100,
)
HIGHEST_DROP = 0.7


class Gca(GnnMethod):
    hidden: PositiveInt = 128
    activation: Activation = "leaky-relu"
    edge_drop: tuple[Rate, Rate] = (0.2, 0.4)
    feature_drop: tuple[Rate, Rate] = (0.3, 0.4)
    temperature: float = Field(0.4, ge=0.02)
    contrast_nodes: PositiveInt = 1024
    learning_rate: PositiveFloat = 5e-4
    weight_decay: NonNegativeFloat = 1e-5

    def build(self, x: NodeFeatures) -> "Model":
        return Model(self, x.width)


class Model(GraphModel):
    def __init__(self, settings: Gca, features: int) -> None:
        super().__init__()
        self.settings, width = settings, settings.dimension
        self.encoder = Encoder([features, settings.hidden], activation=settings.activation)
        # The second GCN layer aggregates first, so that only the sampled nodes need its linear map.
        linear = nn.Linear(settings.hidden, width)
        linear.weight, linear.bias = glorot(width, settings.hidden), nn.Parameter(torch.zeros(width))
        self.last = nn.Sequential(linear, ACTIVATIONS[settings.activation]())
        self.head = nn.Sequential(nn.Linear(width, width), nn.ELU(), nn.Linear(width, width))

    def draw(self, batch: Batch) -> tuple[Tensor, ...]:
        degree = batch.graph.degree
        edges = relative_drop(degree[batch.graph.edges].mean(0).log())
        columns = relative_drop(batch.x.column_totals(degree).log1p())
        chances = [edges * rate for rate in self.settings.edge_drop]
        chances += [columns * rate for rate in self.settings.feature_drop]
        kept = [
            (torch.rand_like(chance) >= chance.clamp(max=HIGHEST_DROP)).to(degree.dtype) for chance in chances
        ]
        return choose(self.settings.contrast_nodes, len(batch), batch.device), *kept

    def views(self, batch: Batch, *drawn: Tensor) -> list[Tensor]:
        """The sampled nodes' vectors in each view. Dropping a feature is dropping its row of the weight."""
        views = []
        for edges, columns in zip(drawn[1:3], drawn[3:], strict=True):
            graph = batch.graph.keeping(edges)
            hidden = self.encoder(batch.x @ (self.encoder.first_weight * columns[:, None]), graph)
            views.append(self.last(graph.aggregate(graph.gcn_weights, hidden).index_select(0, drawn[0])))
        return views

    def embed(self, batch: Batch) -> Tensor:
        vectors: Tensor = self.last(batch.graph.aggregate(batch.graph.gcn_weights, super().embed(batch)))
        return vectors

    def forward(self, batch: Batch, *drawn: Tensor) -> Tensor:
        both = F.normalize(self.head(torch.cat(self.views(batch, *drawn)))) / self.settings.temperature**0.5
        first, second = both.chunk(2)
        between = (first @ second.T).exp_()
        within = [(view @ view.T).fill_diagonal_(-30).exp_().sum(1) for view in (first, second)]
        totals = (between.sum(1) + within[0]).log() + (between.sum(0) + within[1]).log()
        loss: Tensor = totals.mean() / 2 - torch.linalg.vecdot(first, second).mean()
        return loss


def relative_drop(centrality: Tensor) -> Tensor:
    """0 for the most central and 1 on average; 1 throughout when all are alike."""
    below_top = centrality.max() - centrality if len(centrality) else centrality
    return torch.where(below_top.mean() > 1e-6, below_top / below_top.mean(), 1)
