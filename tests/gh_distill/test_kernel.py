import ctypes
import shutil
import subprocess
from pathlib import Path

import pytest
import torch

from gh_distill.kernels import SOURCES, load_kernel
from gh_distill.model.plan import CROP
from gh_distill.training.augmentation import geometry
from gh_distill.training.augmentation.batch_random import BatchRandom
from gh_distill.training.augmentation.tiles import TILE, Tile

CPU, GPU = torch.device("cpu"), torch.device("cuda")
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch finds no GPU")


def noise(count, jitter, strength=1.0):
    """Noise has the steepest slopes, so it shows the least error of place. Some labels are unknown."""
    rand = BatchRandom(count, count, CPU, strength)
    points, region = rand.uniform(-1, 1, 22, 3), rand.uniform(-1, 1, 4)
    points[rand.uniform(0, 1, 22) < 0.2] = region[::3, 3] = torch.nan
    pixels = rand.uniform(0, 256, 4, TILE, TILE).byte()
    return Tile(pixels, points, region, torch.zeros(count), torch.zeros(count)), geometry.random_warp(jitter, rand)


@pytest.fixture(scope="module")
def on_host(tmp_path_factory):
    library, source = tmp_path_factory.mktemp("kernel") / "warp.so", Path(__file__).with_name("warp_on_host.cpp")
    flags = "-std=c++17", "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"
    subprocess.run(["c++", *flags, "-I", SOURCES, source, "-o", library], check=True)

    def warped(tiles, warp):
        count, inputs = len(tiles.pixels), (warp.packed(), *tiles[:3])
        outputs = [torch.full(shape, 9.0) for shape in ((count, 4, CROP, CROP), (count, 22, 3), (count, 4))]
        pointers = (ctypes.c_void_p(tensor.data_ptr()) for tensor in (*inputs, *outputs))
        ctypes.CDLL(library).warp_on_host(*pointers, count, TILE, CROP, 22)
        return Tile(*outputs, *tiles[3:])

    return warped


@pytest.fixture(scope="module")
def on_gpu():
    assert load_kernel()
    return lambda tiles, warp: geometry.warp_in_kernel(
        tiles.to(GPU), geometry.Warp(*(field.to(GPU) for field in warp))
    ).to(CPU)


@pytest.fixture(params=["on_host", pytest.param("on_gpu", marks=needs_gpu)])
def warped(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(
    ("count", "jitter", "strength"),
    [(1, geometry.FOLLOWING, 0), (33, geometry.FOLLOWING, 1), (64, geometry.SEARCHING, 2)],
)
def test_the_kernel_agrees_with_torch(warped, count, jitter, strength):
    batch = noise(count, jitter, strength)
    torch.testing.assert_close(warped(*batch), geometry.warp_in_torch(*batch), rtol=0, atol=1e-4, equal_nan=True)


@pytest.mark.parametrize("scale", [0.0, 1e-12, torch.nan])
def test_a_singular_warp_reads_nothing_outside_the_tile(warped, scale):
    tiles, warp = noise(4, geometry.SEARCHING)
    assert not warped(tiles, warp._replace(linear=warp.linear * scale)).pixels.any()


@pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not installed")
def test_the_kernel_compiles(tmp_path):
    command = "nvcc", "-std=c++17", "--Werror=all-warnings", "-c", SOURCES / "warp.cu", "-o", tmp_path / "warp.o"
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


@needs_gpu
def test_the_operator_refuses_a_batch_of_the_wrong_shape(on_gpu):
    tiles, warp = noise(4, geometry.FOLLOWING)
    with pytest.raises(RuntimeError, match="points must be contiguous, of shape"):
        on_gpu(tiles._replace(points=tiles.points[:3]), warp)
