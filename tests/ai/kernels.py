"""The Triton kernels. Only make_ptx.py and the tests of Triton itself import this file."""

import triton
import triton.language as tl


@triton.jit
def vector_add(x, y, out, count, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < count
    tl.store(out + at, tl.load(x + at, inside) + tl.load(y + at, inside), inside)


@triton.jit
def softmax(x, out, width, BLOCK: tl.constexpr):
    """A program holds one whole row."""
    column = tl.arange(0, BLOCK)
    at, inside = tl.program_id(0) * width + column, column < width
    row = tl.load(x + at, inside, other=float("-inf"))
    weights = tl.exp(row - tl.max(row))
    tl.store(out + at, weights / tl.sum(weights), inside)


@triton.jit
def layer_norm(x, gain, bias, out, width, epsilon, BLOCK: tl.constexpr):
    """A program reads its row twice: for the moments, and to scale it."""
    x += tl.program_id(0) * width
    out += tl.program_id(0) * width
    sums = tl.zeros([BLOCK], tl.float32)
    squares = tl.zeros([BLOCK], tl.float32)
    for first in range(0, width, BLOCK):
        column = first + tl.arange(0, BLOCK)
        piece = tl.load(x + column, column < width, other=0).to(tl.float32)
        sums += piece
        squares += piece * piece
    mean = tl.sum(sums) / width
    scale = tl.rsqrt(tl.sum(squares) / width - mean * mean + epsilon)
    for first in range(0, width, BLOCK):
        column = first + tl.arange(0, BLOCK)
        inside = column < width
        normal = (tl.load(x + column, inside).to(tl.float32) - mean) * scale
        tl.store(out + column,
                 normal * tl.load(gain + column, inside) + tl.load(bias + column, inside), inside)


@triton.jit
def matmul(a, b, out, m, n, k, ROWS: tl.constexpr, COLUMNS: tl.constexpr, DEPTH: tl.constexpr):
    row = tl.program_id(1) * ROWS + tl.arange(0, ROWS)[:, None]
    column = tl.program_id(0) * COLUMNS + tl.arange(0, COLUMNS)[None, :]
    step = tl.arange(0, DEPTH)
    a += row * k + step[None, :]
    b += step[:, None] * n + column
    total = tl.zeros([ROWS, COLUMNS], tl.float32)
    for done in range(0, k, DEPTH):
        left = tl.load(a, (row < m) & (step[None, :] < k - done), other=0)
        right = tl.load(b, (step[:, None] < k - done) & (column < n), other=0)
        total = tl.dot(left, right, total)
        a += DEPTH
        b += DEPTH * n
    tl.store(out + row * n + column, total.to(tl.float16), (row < m) & (column < n))


@triton.jit
def product_tile(a, b, out, row, column, k, ROWS: tl.constexpr, COLUMNS: tl.constexpr,
                 DEPTH: tl.constexpr):
    total = tl.zeros([ROWS, COLUMNS], tl.float32)
    for done in range(0, k, DEPTH):
        total = tl.dot(a.load([row, done]), b.load([done, column]), total)
    out.store([row, column], total.to(tl.float16))


@triton.jit
def matmul_described(a, b, out, k, ROWS: tl.constexpr, COLUMNS: tl.constexpr, DEPTH: tl.constexpr):
    """The host makes the tensor descriptors."""
    product_tile(a, b, out, tl.program_id(1) * ROWS, tl.program_id(0) * COLUMNS, k,
                 ROWS, COLUMNS, DEPTH)


@triton.jit
def matmul_persistent(a, b, out, m, n, k, ROWS: tl.constexpr, COLUMNS: tl.constexpr,
                      DEPTH: tl.constexpr):
    """Each program makes its own descriptors, and then takes one tile after another."""
    left = tl.make_tensor_descriptor(a, [m, k], [k, 1], [ROWS, DEPTH])
    right = tl.make_tensor_descriptor(b, [k, n], [n, 1], [DEPTH, COLUMNS])
    result = tl.make_tensor_descriptor(out, [m, n], [n, 1], [ROWS, COLUMNS])
    across = tl.cdiv(n, COLUMNS)
    for tile in range(tl.program_id(0), tl.cdiv(m, ROWS) * across, tl.num_programs(0)):
        product_tile(left, right, result, tile // across * ROWS, tile % across * COLUMNS, k,
                     ROWS, COLUMNS, DEPTH)


@triton.jit
def fold_in(scores, values, peak, weight, total):
    """One step of a softmax whose row comes in pieces. The scores are exponents of two."""
    higher = tl.maximum(peak, tl.max(scores, 1))
    shares = tl.exp2(scores - higher[:, None])
    fading = tl.exp2(peak - higher)
    return (higher, weight * fading + tl.sum(shares, 1),
            tl.dot(shares.to(tl.float16), values, total * fading[:, None]))


@triton.jit
def attention(q, k, v, out, length, scale, QUERIES: tl.constexpr, KEYS: tl.constexpr,
              WIDTH: tl.constexpr):
    """Causal: a query sees the keys up to its own place. The grid's second axis is the head."""
    query = tl.program_id(0) * QUERIES + tl.arange(0, QUERIES)
    row_start = tl.program_id(1) * length * WIDTH + tl.arange(0, WIDTH)[None, :]
    queries = tl.load(q + row_start + query[:, None] * WIDTH)
    peak = tl.full([QUERIES], float("-inf"), tl.float32)
    weight = tl.zeros([QUERIES], tl.float32)
    total = tl.zeros([QUERIES, WIDTH], tl.float32)
    for first in range(0, (tl.program_id(0) + 1) * QUERIES, KEYS):
        key = first + tl.arange(0, KEYS)
        at = row_start + key[:, None] * WIDTH
        scores = tl.dot(queries, tl.load(k + at).T) * scale
        scores = tl.where(key[None, :] <= query[:, None], scores, float("-inf"))
        peak, weight, total = fold_in(scores, tl.load(v + at), peak, weight, total)
    tl.store(out + row_start + query[:, None] * WIDTH, (total / weight[:, None]).to(tl.float16))


@triton.jit
def attention_described(q, k, v, out, length, scale, QUERIES: tl.constexpr, KEYS: tl.constexpr,
                        WIDTH: tl.constexpr):
    """Every query sees every key of its head."""
    head_start = tl.program_id(1) * length
    row = head_start + tl.program_id(0) * QUERIES
    queries = q.load([row, 0])
    peak = tl.full([QUERIES], float("-inf"), tl.float32)
    weight = tl.zeros([QUERIES], tl.float32)
    total = tl.zeros([QUERIES, WIDTH], tl.float32)
    for first in range(head_start, head_start + length, KEYS):
        scores = tl.dot(queries, k.load([first, 0]).T) * scale
        peak, weight, total = fold_in(scores, v.load([first, 0]), peak, weight, total)
    out.store([row, 0], (total / weight[:, None]).to(tl.float16))
