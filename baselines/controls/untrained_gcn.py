"""MaskPOI's encoder before any training, which shows what its training adds."""

from bench.learn.encoder import Encoder
from bench.learn.features import NodeFeatures
from bench.learn.gnn_method import FeatureMethod, GraphModel
from bench.method import AboutMethod

ABOUT = AboutMethod(control=True, cost=4)


class UntrainedGcn(FeatureMethod):
    def build(self, x: NodeFeatures) -> GraphModel:
        model = GraphModel()
        model.encoder = Encoder([x.width, self.dimension])
        return model
