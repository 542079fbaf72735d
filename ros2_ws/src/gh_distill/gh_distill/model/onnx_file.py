"""The networks as ONNX, with standardising and reading built in."""

import logging
import warnings

import numpy as np
import onnxruntime
import onnxscript  # noqa: F401  torch's exporter needs it, and says so less clearly.
import torch
from torch import Tensor, nn

from gh_core.errors import GhostHandsError
from gh_distill.model.heads import read_candidates, read_landmarks
from gh_distill.model.network import Model, standardised
from gh_distill.model.plan import CROP, FINDER_HEIGHT, FINDER_WIDTH

TOLERANCE = 1e-3


class _Finder(nn.Module):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self.network = model.finder

    def forward(self, picture: Tensor) -> tuple[Tensor, ...]:
        found = read_candidates(self.network(standardised(picture)))
        return found.scores.sigmoid(), found.centres, found.log_sides.exp(), found.directions


class _Landmarker(nn.Module):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self.network, self.sigma_scale = model.landmarker, float(model.sigma_scale)

    def forward(self, picture: Tensor) -> tuple[Tensor, ...]:
        found = read_landmarks(self.network(standardised(picture)))
        return found.points, found.variances.sqrt() * self.sigma_scale, found.presence.sigmoid(), found.pinch.sigmoid()


def onnx_files(model: Model) -> dict[str, bytes]:
    whole, close = (FINDER_HEIGHT, FINDER_WIDTH), (CROP, CROP)
    return {
        "finder.onnx": to_onnx(_Finder(model), whole, ["scores", "centres", "sides", "directions"]),
        "landmarker.onnx": to_onnx(_Landmarker(model), close, ["points", "sigmas", "presence", "pinch"]),
    }


def to_onnx(module: nn.Module, size: tuple[int, int], outputs: list[str]) -> bytes:
    """Checked against PyTorch on one picture."""
    picture = torch.rand(1, 3, *size, generator=torch.Generator().manual_seed(0))
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        wanted = module.eval()(picture)
        program = torch.onnx.export(module, (picture,), input_names=["picture"], output_names=outputs, verbose=False)
    assert program is not None
    graph = program.model_proto
    for node in graph.graph.node:
        node.ClearField("metadata_props")  # Stack traces, which name the exporter's folders.
    data = bytes(graph.SerializeToString())
    results = onnxruntime.InferenceSession(data).run(None, {"picture": picture.numpy()})
    pairs = zip(results, wanted if isinstance(wanted, tuple) else [wanted], strict=True)
    if not all(np.allclose(got, want.numpy(), rtol=TOLERANCE, atol=TOLERANCE) for got, want in pairs):
        raise GhostHandsError("The ONNX model disagrees with PyTorch. Install the versions in constraints.txt.")
    return data
