"""The benchmark's matrices, written in the format of matrix.h so that all solvers read the same.

A Matrix Market file and a quadratic program keep their values. Every other problem is only a
pattern of blocks, and gets the values of a weighted graph Laplacian with a slightly raised
diagonal. All seeds are fixed.
"""

import gzip
import io
import itertools
import lzma
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.io
import scipy.sparse as sp
from numpy.typing import NDArray
from scipy.spatial import Delaunay

Indices = NDArray[np.integer[Any]]


class Pattern(NamedTuple):
    block_sizes: Indices
    edges: Indices  # a row for each pair of blocks that are coupled


def laplacian(pattern: Pattern) -> sp.csr_matrix:
    """The lower triangle of a positive definite matrix with this pattern."""
    blocks, rows = len(pattern.block_sizes), int(pattern.block_sizes.sum())
    i, j = pattern.edges.T
    graph = sp.csr_matrix((np.ones(len(i)), (i, j)), shape=(blocks, blocks))
    block_of_row = np.repeat(np.arange(blocks), pattern.block_sizes)
    expand = sp.csr_matrix((np.ones(rows), (np.arange(rows), block_of_row)))
    below = sp.tril(expand @ (graph + graph.T + sp.identity(blocks)) @ expand.T, -1).tocsr()
    below.sort_indices()
    below.data = -np.random.RandomState(1).randint(512, 1024, below.nnz) / 1024
    diagonal = 1 / 64 - np.ravel(below.sum(axis=0)) - np.ravel(below.sum(axis=1))
    return sp.csr_matrix(below + sp.diags(diagonal))


def grid(shape: Sequence[int], block_size: int, stencil: Iterable[Sequence[int]]) -> Pattern:
    index = np.arange(np.prod(shape)).reshape(shape)
    edges = []
    for step in stencil:
        axes = list(zip(step, shape, strict=True))
        here = tuple(slice(max(0, -move), length - max(0, move)) for move, length in axes)
        there = tuple(slice(max(0, move), length - max(0, -move)) for move, length in axes)
        edges.append(np.column_stack([index[here].ravel(), index[there].ravel()]))
    return Pattern(np.full(index.size, block_size), np.concatenate(edges))


def random_blocks(count: int, density: float) -> Pattern:
    coupled = np.random.RandomState(3).rand(count, count) < density
    return Pattern(np.full(count, 3), np.argwhere(np.tril(coupled, -1)))


def mesh(points: int, dimensions: int, block_size: int) -> Pattern:
    """An unstructured mesh, numbered at random."""
    cells = Delaunay(np.random.RandomState(4).rand(points, dimensions)).simplices
    corners = itertools.combinations(range(dimensions + 1), 2)
    return Pattern(np.full(points, block_size), np.concatenate([cells[:, c] for c in corners]))


def bundle_adjustment(cameras: int, points: int, camera: Indices, point: Indices) -> Pattern:
    """Observation k is of point[k] by camera[k]."""
    sizes = np.repeat([3, 9], [points, cameras])
    return Pattern(sizes, np.column_stack([points + camera, point]))


def street(cameras: int, points: int) -> Pattern:
    """Each point is seen by four cameras that are near one another along a path."""
    random = np.random.RandomState(2)
    near = random.randint(0, cameras, (points, 1)) + random.randint(0, 40, (points, 4))
    seen_by = (near % cameras).ravel()
    return bundle_adjustment(cameras, points, seen_by, np.repeat(np.arange(points), 4))


def photos(cameras: int, points: int) -> Pattern:
    """Each point is seen by five cameras, and some cameras are popular."""
    weights = 1 / np.arange(20, cameras + 20)
    seen_by = np.random.RandomState(5).choice(cameras, 5 * points, p=weights / weights.sum())
    return bundle_adjustment(cameras, points, seen_by, np.repeat(np.arange(points), 5))


def network(nodes: int) -> Pattern:
    """A tree with hubs, and a tenth as many edges again."""
    random = np.random.RandomState(6)
    child = np.concatenate([np.arange(1, nodes), random.randint(1, nodes, nodes // 10)])
    parent = (child * random.rand(len(child)) ** 3).astype(int)
    return Pattern(np.full(nodes, 1), np.column_stack([child, parent]))


# Each takes the number that follows it in a problem's name, such as lap3d64 or tets150k.
GENERATORS: dict[str, Callable[[int], Pattern]] = {
    "lap2d": lambda n: grid((n, n), 1, [(1, 0), (0, 1)]),
    "lap3d": lambda n: grid((n, n, n), 1, [(1, 0, 0), (0, 1, 0), (0, 0, 1)]),
    "grid": lambda n: grid((n, n), 3, itertools.product(range(3), range(-2, 3))),
    "solid": lambda n: grid((n, n, n), 3, itertools.product(range(2), range(-1, 2), range(-1, 2))),
    "trajectory": lambda n: grid((n,), 12, [(1,)]),
    "flat": lambda n: random_blocks(n, 0.1),
    "triangles": lambda n: mesh(n, 2, 1),
    "shell": lambda n: mesh(n, 2, 6),
    "tets": lambda n: mesh(n, 3, 3),
    "street": lambda n: street(n, n * (125 if n <= 400 else 150)),
    "photos": lambda n: photos(n, 200 * n),
    "network": network,
}


def generate(name: str) -> sp.csr_matrix:
    parts = re.fullmatch(rf"({'|'.join(GENERATORS)})([1-9][0-9]*)([km]?)", name)
    if not parts:
        raise ValueError(f"it is no file, nor a size after one of: {', '.join(GENERATORS)}")
    family, digits, unit = parts.groups()
    return laplacian(GENERATORS[family](int(digits) * {"": 1, "k": 10**3, "m": 10**6}[unit]))


def parse_g2o(text: str) -> Pattern:
    edges = [line.split() for line in text.splitlines() if line.startswith("EDGE")]
    if not edges:
        raise ValueError("it has no EDGE lines")
    poses, ends = np.unique([(int(edge[1]), int(edge[2])) for edge in edges], return_inverse=True)
    return Pattern(np.full(len(poses), 6 if "SE3" in edges[0][0] else 3), ends.reshape(-1, 2))


def parse_bal(text: str) -> Pattern:
    words = text.split()
    cameras, points, count = map(int, words[:3])
    observations = np.array(words[3 : 3 + 4 * count]).reshape(count, 4)
    camera, point = observations[:, :2].astype(int).T
    return bundle_adjustment(cameras, points, camera, point)


def parse_matrix_market(text: str) -> sp.csr_matrix:
    a = sp.coo_matrix(scipy.io.mmread(io.StringIO(text)))
    if np.iscomplexobj(a.data) or a.shape[0] != a.shape[1] or (a != a.T).nnz:
        raise ValueError("it is not real and symmetric")
    return sp.csr_matrix(sp.tril(a))


def parse_quadratic_program(data: bytes) -> sp.csr_matrix:
    """The quasi-definite matrix that ADMM factors to minimize x'Px/2 + q'x with l <= Ax <= u."""
    program = scipy.io.loadmat(io.BytesIO(data))
    if not {"P", "A", "l", "u"} <= program.keys():
        raise ValueError("it lacks one of P, A, l and u")
    hessian, constraints = (sp.csr_matrix(program[name], dtype=float) for name in "PA")
    penalties = np.where(np.ravel(program["l"] == program["u"]), 100, 0.1)
    top = sp.tril(hessian) + 1e-6 * sp.identity(hessian.shape[0])
    return sp.csr_matrix(sp.bmat([[top, None], [constraints, sp.diags(-1 / penalties)]]))


def read(path: Path) -> sp.csr_matrix:
    """Reads a .mtx, a .g2o, a BAL .txt or a .mat file, which may be compressed as .gz or .xz."""
    data = path.read_bytes()
    if path.suffix in (".gz", ".xz"):
        data = gzip.decompress(data) if path.suffix == ".gz" else lzma.decompress(data)
        path = path.with_suffix("")
    if path.suffix == ".mat":
        return parse_quadratic_program(data)
    text = data.decode("utf-8-sig")
    if path.suffix == ".mtx":
        return parse_matrix_market(text)
    if path.suffix == ".g2o":
        return laplacian(parse_g2o(text))
    if path.suffix == ".txt":
        return laplacian(parse_bal(text))
    raise ValueError("its name does not end in .mtx, .g2o, .txt or .mat")


def write(source: str | Path, path: Path) -> None:
    """Writes the problem that is in a file, or the generated one of that name."""
    lower = read(source) if isinstance(source, Path) else generate(source)
    lower.sort_indices()
    with path.open("wb") as file:
        for integers in ([lower.shape[0], lower.nnz], lower.indptr, lower.indices):
            np.asarray(integers, np.int32).tofile(file)
        np.asarray(lower.data, np.float64).tofile(file)
