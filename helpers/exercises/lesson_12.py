"""Attention."""

import time
import tracemalloc
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from ..checking.evidence import Evidence, likes, when
from ..checking.exercise import Args, Array, Exercise, Property
from ..reference import attention
from . import Lesson
from .batches import Rng, shares

LN2 = np.log(2)
QUERY = np.array([[0, LN2, 0, LN2]])
KEYS = np.array([[1.0, 0, 0, 0], [0, 1, 0, 1], [0, 0, 1, 0]])
VALUES = np.array([[12.0, 0], [0, 12], [12, 12]])

Step = Callable[[Array], Array]
Summary = tuple[Array, Array, Array]  # for each query: the top score, the total and the output


def _numbers(rng: Rng, *shape: int) -> Array:
    return rng.uniform(-2, 2, shape).round(1)


def _arrays(rng: Rng, queries: int, keys: int, width: int, outputs: int) -> Args:
    shapes = [(queries, width), (keys, width), (keys, outputs)]
    return tuple(_numbers(rng, *shape) for shape in shapes)


def _sized(*sizes: int) -> Args:
    """The same q, k and v every time."""
    return _arrays(np.random.default_rng(sizes), *sizes)


def _different_sizes(rng: Rng) -> list[int]:
    return rng.choice(np.arange(2, 8), 4, replace=False).tolist()


def _integers(arrays: Args) -> Args:
    return tuple(np.asfortranarray(array.round().astype(int)) for array in arrays)


def _scores(q: Array, k: Array) -> Array:
    return q @ k.T / np.sqrt(q.shape[1])


def _softmax(scores: Array) -> Array:
    return shares(np.exp(scores - scores.max(axis=1, keepdims=True)))


def _past(scores: Array) -> Array:
    return np.tri(*scores.shape, dtype=bool)


def _masked(scores: Array, filling: float = -np.inf) -> Array:
    return np.where(_past(scores), scores, filling)


def _draw_open(rng: Rng) -> Args:
    return *_arrays(rng, *_different_sizes(rng)), False


def _draw_causal(rng: Rng) -> Args:
    tokens, _, width, outputs = _different_sizes(rng)
    return *_arrays(rng, tokens, tokens, width, outputs), True


def _draw_extreme(rng: Rng) -> Args:
    q, k, v, causal = _draw_causal(rng)
    return 40 * q, 40 * k, v, causal


def _divided_by(divisor: Callable[[int], float]) -> Callable[..., Array]:
    """Scores that are divided by this function of d."""
    return lambda q, *rest: attention(q * np.sqrt(q.shape[1]) / divisor(q.shape[1]), *rest)


def _when_causal(softmax: Step) -> Callable[..., Array]:
    """Right without the mask. With it, the scores become shares in this way."""

    def model(q: Array, k: Array, v: Array, causal: bool) -> Array:
        return softmax(_scores(q, k)) @ v if causal else attention(q, k, v)

    return model


def _with_softmax(softmax: Step) -> Callable[..., Array]:
    def model(q: Array, k: Array, v: Array, causal: bool) -> Array:
        scores = _scores(q, k)
        return softmax(_masked(scores) if causal else scores) @ v

    return model


def _raised(text: str) -> Callable[[Evidence], bool]:
    return lambda evidence: any(text in one.outcome.error_text for one in evidence.focus)


_WRONG_ATTENTION = {
    "No scaling: The dot products go into softmax as they are, so wide vectors will give nearly "
    "everything to one key.": _divided_by(lambda d: 1),
    "Divides by d: You divide the dot products by d. Their spread grows more slowly than that, so "
    "the shares come out too flat.": _divided_by(lambda d: d),
    "Softmax over the queries: Your softmax runs down the columns, so the queries compete for a "
    "key. It is the keys that should compete.": _with_softmax(lambda scores: _softmax(scores.T).T),
    "Masks with zero: You set the scores of later tokens to 0. That is an ordinary score, with an "
    "exponential of 1, so those tokens still get a share. Which score gets none?":
        _when_causal(lambda scores: _softmax(np.tril(scores))),
    "Masks after softmax: You remove the later tokens after softmax. They have already taken their "
    "part of the total, so the rest no longer sums to 1, and depends on them.":
        _when_causal(lambda scores: np.tril(_softmax(scores))),
    "Hides the past: The mask is the wrong triangle: each token sees the tokens after it, and not "
    "those before it.": _when_causal(lambda scores: _softmax(_masked(scores.T).T)),
    "Takes a score of zero for the mask: A token that may be seen is hidden when its score happens "
    "to be exactly 0.": _when_causal(lambda s: _softmax(np.where(np.tril(s) == 0, -np.inf, s))),
    "Masks too late: A later token still decides softmax's shift. If its score is far above the "
    "others, all that is left of the row is 0/0.":
        _when_causal(lambda scores: shares(np.tril(_softmax(scores)))),
    "Masks with a finite number: Later tokens get a large negative number, but real scores can be "
    "more extreme than any number you choose, and then the future is seen.":
        [_when_causal(lambda scores: _softmax(_masked(scores, -1e9))),
         _when_causal(lambda scores: _softmax(scores - 1e9 * ~_past(scores)))],
}  # fmt: skip
ATTENTION = Exercise(
    attention,
    [
        Property("Without the mask", [(*_sized(2, 3, 4, 5), False)], _draw_open, weight=2),
        Property(
            "With the mask",
            [(*_sized(3, 3, 4, 2), True), (KEYS, KEYS, VALUES, True)],
            _draw_causal,
            weight=3,
        ),
        Property(
            "Any sizes",
            [
                (QUERY, KEYS, VALUES, False),
                (QUERY.repeat(3, axis=0), KEYS, VALUES, True),
                (*_sized(3, 3, 3, 3), False),
                (*_sized(2, 2, 1, 1), True),
                (*_sized(1, 40, 64, 64), False),
                (*_sized(12, 12, 64, 64), True),
            ],
        ),
        Property(
            "Integer and transposed input",
            [(*_integers(_sized(3, 3, 4, 2)), causal) for causal in (False, True)],
        ),
        Property(
            "Extreme scores",
            [
                ([[1.0], [-1]], [[1000.0], [1001]], VALUES[:2], False),
                ([[1.0], [1]], [[0.0], [900]], VALUES[:2], True),
                ([[1.0], [1]], [[-1e100], [1e100]], VALUES[:2], True),
            ],
            _draw_extreme,
            weight=2,
        ),
    ],
    points=4,
    axes="Nd Md Mc -",
    mistakes=[
        when(
            "Leaves a token nothing to see",
            "Your mask hides every key from some token, and softmax cannot share out an empty "
            "row. May a token see itself?",
            _raised("holds -inf"),
        ),
        *likes(_WRONG_ATTENTION),
    ],
    hints=[
        "There are three steps: a table of scores, a softmax of each row, and a blend. Write down "
        "the shape after each step. Make it work without the mask first.",
        "One matrix product gives all N × M dot products, and another does all the blending. "
        "`np.tri(n, dtype=bool)` is True where the column is not after the row.",
        "Multiply `q` by the transpose of `k`, and divide by the square root of the number of "
        "columns. If `causal`, use `np.where` to put `-np.inf` above the diagonal. Take the "
        "softmax, and multiply it by `v`.",
    ],
)


def _lengths(x: Array, axis: int | None) -> Array:
    return np.sqrt((x**2).sum(axis=axis, keepdims=True))


def _capped(x: Array) -> Array:
    return x / np.maximum(_lengths(x, 1), 1)


def self_attention(x: Array) -> Array:
    return attention(_capped(x), _capped(x), x, True)


def leaking_draft(x: Array) -> Array:
    lengths = np.sqrt((x**2).sum(axis=0))
    short = x / np.maximum(lengths, 1)
    return attention(short, short, x, causal=True)


def _draw_tokens(rng: Rng) -> Args:
    tokens, width, *_ = _different_sizes(rng)
    return (2 * _numbers(rng, tokens, width),)


def _cut_by(divisor: Step) -> Callable[[Array], Array]:
    return lambda x: attention(x / divisor(x), x / divisor(x), x, True)


_WRONG_SELF_ATTENTION = {
    "Measures across the tokens: The lengths are measured across several tokens, so a later token "
    "changes the query and key of an earlier one.":
        [leaking_draft, _cut_by(lambda x: np.maximum(_lengths(x, None), 1))],
    "Stretches short vectors: Every vector is brought to length 1, but only those that are longer "
    "should change.": _cut_by(lambda x: _lengths(x, 1)),
    "Does not shorten: Nothing leaks now, but the queries and keys are no longer shortened at all.":
        _cut_by(np.ones_like),
    "Shortens the values: The values are shortened too. Only the queries and keys should be.":
        lambda x: attention(_capped(x), _capped(x), _capped(x), True),
    "No mask: The lengths are right, but every token sees the ones after it.":
        lambda x: attention(_capped(x), _capped(x), x),
}  # fmt: skip
SELF_ATTENTION = Exercise(
    self_attention,
    [
        Property(
            "Long vectors",
            [([[3.0, 4], [0, 2], [-4, 3]],), ([[3.0, 4], [0, 2]],)],
            _draw_tokens,
            weight=2,
        ),
        Property(
            "Short vectors stay as they are",
            [([[0.5, 0], [0.1, 0.2], [3, 4]],), ([[0.0, 0], [0, 2], [0.5, 0]],)],
            lambda rng: (_draw_tokens(rng)[0] / 8,),
        ),
        Property("Any sizes", [([[2.0, 0], [0, 2]],), ([[3.0], [-0.5]],), _sized(20, 2, 9, 2)[:1]]),
        Property("Integer and transposed input", [_integers(_sized(3, 2, 4, 2)[:1])]),
    ],
    uses=[ATTENTION],
    draft=leaking_draft,
    axes="Nd",
    mistakes=likes(_WRONG_SELF_ATTENTION),
    hints=[
        "Run the draft on three tokens. Change only the last one, and run it again. Which rows of "
        "the output move, and which were allowed to?",
        "The mask is right, so the leak is earlier. Print `lengths` for 3 tokens of 2 numbers. "
        "How many lengths are there, and how many should there be?",
        "A token is a row. Sum along each row, and keep the result as an (N, 1) column so that it "
        "divides its own row.",
    ],
)


def _merged(a: Summary, b: Summary, rescale: Step = np.exp) -> Summary:
    (top_a, total_a, output_a), (top_b, total_b, output_b) = a, b
    top = np.maximum(top_a, top_b)
    part_a = total_a * rescale(top_a - top)
    part_b = total_b * rescale(top_b - top)
    total = part_a + part_b
    blend = part_a[:, None] * output_a + part_b[:, None] * output_b
    return top, total, blend / total[:, None]


def merge_blocks(
    top_a: Array, total_a: Array, output_a: Array, top_b: Array, total_b: Array, output_b: Array
) -> Summary:
    return _merged((top_a, total_a, output_a), (top_b, total_b, output_b))


def _summaries(rng: Rng, queries: int, outputs: int, spread: float = 1) -> Args:
    def one() -> Summary:
        top = spread * _numbers(rng, queries)
        return top, rng.uniform(1, 4, queries).round(1), _numbers(rng, queries, outputs)

    return *one(), *one()


def _draw_summaries(rng: Rng, spread: float = 1) -> Args:
    queries, outputs, *_ = _different_sizes(rng)
    return _summaries(rng, queries, outputs, spread)


def _of_summaries(merge: Callable[[Summary, Summary], Summary]) -> Callable[..., Summary]:
    return lambda *args: merge(args[:3], args[3:])


def _averaged(a: Summary, b: Summary) -> Summary:
    top, total, _ = _merged(a, b)
    (*_, output_a), (*_, output_b) = a, b
    return top, total, (output_a + output_b) / 2


def _rescaling_the_first(a: Summary, b: Summary) -> Summary:
    (top_a, *_), (top_b, total_b, output_b) = a, b
    return _merged(a, (np.maximum(top_a, top_b), total_b, output_b))


def _undivided(a: Summary, b: Summary) -> Summary:
    top, total, output = _merged(a, b)
    return top, total, output * total[:, None]


_WRONG_MERGE_BLOCKS = {
    "Does not rescale: You add the two totals as they are, but each was measured from its own "
    "block's top score.": _of_summaries(partial(_merged, rescale=np.ones_like)),
    "Rescales the wrong way: The block with the lower top score is made larger. Measured from a "
    "higher top, its exponentials become smaller.":
        _of_summaries(partial(_merged, rescale=lambda gap: np.exp(-gap))),
    "Rescales only one block: Only one block's total is brought to the new top. Either block may "
    "have the lower top, and that can differ from query to query.":
        [_of_summaries(_rescaling_the_first),
         _of_summaries(lambda a, b: _rescaling_the_first(b, a))],
    "Averages the outputs: The top and the total are right, but the two outputs count equally, "
    "however little of the total one block has.": _of_summaries(_averaged),
    "Does not divide by the total: Your output is too large: the two blocks' shares of it do not "
    "sum to 1.": _of_summaries(_undivided),
}  # fmt: skip
MERGE_BLOCKS = Exercise(
    merge_blocks,
    [
        Property(
            "Ordinary blocks",
            [([1.0, 0], [1.5, 2], VALUES.T, [0.0, 2], [1.0, 3], VALUES.T[::-1])],
            _draw_summaries,
            weight=2,
        ),
        Property(
            "Any sizes, and ties",
            [
                ([LN2], [1.5], [[4.0, 8]], [0.0], [1.0], [[12.0, 12]]),
                ([-1.0, 3], [1.0, 2], [[1.0], [0]], [-1.0, 3], [3.0, 2], [[5.0], [2]]),
                _summaries(np.random.default_rng(0), 3, 3),
            ],
        ),
        Property("Integer input", [_integers(_summaries(np.random.default_rng(1), 2, 3))]),
        Property(
            "Extreme scores",
            [
                ([top_a], [1.5], [[4.0, 8]], [top_b], [1.0], [[12.0, 12]])
                for top_a, top_b in [(1000.0, 1001.0), (-1000.0, -1001.0), (0.0, 900.0)]
            ],
            partial(_draw_summaries, spread=1000),
            weight=2,
        ),
    ],
    points=3,
    axes="N N Nc N N Nc",
    parts=["top", "total", "output"],
    mistakes=likes(_WRONG_MERGE_BLOCKS),
    hints=[
        "Follow the hand example, for one query. What happened to block B's total when the top "
        "score rose from 0 to ln 2?",
        "exp(score − new top) is exp(score − old top) times exp(old top − new top). So one factor "
        "corrects a block's whole total. `np.maximum` compares two arrays entry by entry.",
        "Find the new top. Correct each total by its factor, and add the two. Blend the outputs, "
        "each by its corrected total divided by the new total. `[:, None]` makes a column.",
    ],
)

Block = tuple[Array, Array]
HOARDING = "the blocks that were read before are still in memory"


@dataclass(frozen=True, eq=False, repr=False)
class Blocks:
    """Hands over copies of the keys and values, cut after each of the `cuts` rows."""

    keys: Array
    values: Array
    cuts: tuple[int, ...]

    def __iter__(self) -> Iterator[Block]:
        pairs = zip(np.split(self.keys, self.cuts), np.split(self.values, self.cuts), strict=True)
        return ((k.copy(), v.copy()) for k, v in pairs)

    def __repr__(self) -> str:
        if self.keys.size > 30:
            return f"{len(self.cuts) + 1} blocks, with {len(self.keys)} keys in all"
        return "\n".join(f"k = {k.tolist()}, v = {v.tolist()}" for k, v in self)


class WatchedBlocks(Blocks):
    """Raises at the end if the reader has kept as much as half of the values."""

    def __iter__(self) -> Iterator[Block]:
        was_tracing = tracemalloc.is_tracing()
        tracemalloc.start()
        try:
            before = _bytes_in_arrays()
            yield from super().__iter__()
            kept = _bytes_in_arrays() - before
        finally:
            if not was_tracing:
                tracemalloc.stop()
        if kept > self.values.nbytes / 2:
            raise RuntimeError(HOARDING)


def _bytes_in_arrays() -> int:
    traces = tracemalloc.take_snapshot().traces
    return sum(trace.size for trace in traces if trace.domain == np.lib.tracemalloc_domain)


# Processor time without that of NumPy's other threads, which spin. A browser has only one thread.
own_time: Callable[[], float] = getattr(time, "thread_time", time.process_time)


def peak_megabytes(work: Callable[[], object]) -> float:
    """The most memory that `work` holds at once."""
    tracemalloc.start()
    try:
        work()
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    return peak / 1e6


def _summary(scores: Array, v: Array) -> Summary:
    top = scores.max(axis=1)
    exponentials = np.exp(scores - top[:, None])
    total = exponentials.sum(axis=1)
    return top, total, exponentials @ v / total[:, None]


def _streamed(
    q: Array, blocks: Iterable[Block], merge: Callable[[Summary, Summary], Summary] = _merged
) -> Array:
    _, _, output = reduce(merge, (_summary(_scores(q, k), v) for k, v in blocks))
    return output


def streaming_attention(q: Array, blocks: Iterable[Block]) -> Array:
    return _streamed(q, blocks)


def _rescaling_only_the_total(a: Summary, b: Summary) -> Summary:
    (_, total_a, output_a), (top_b, total_b, output_b) = a, b
    top, total, _ = _merged(a, b)
    part_b = total_b * np.exp(top_b - top)
    blend = total_a[:, None] * output_a + part_b[:, None] * output_b
    return top, total, blend / total[:, None]


def _with_undivided_blocks(q: Array, blocks: Blocks) -> Array:
    summaries = (_summary(_scores(q, k), v) for k, v in blocks)
    undivided = ((top, total, output * total[:, None]) for top, total, output in summaries)
    _, _, output = reduce(_merged, undivided)
    return output


def _from_zero(q: Array, blocks: Blocks) -> Array:
    scores = _scores(q, blocks.keys)
    top = scores.max(axis=1, keepdims=True, initial=0)
    return shares(np.exp(scores - top)) @ blocks.values


def _cut(q: Array, k: Array, v: Array, *cuts: int) -> Args:
    return q, Blocks(k, v, cuts)


def _draw_blocks(rng: Rng, spread: float = 1) -> Args:
    queries, _, width, outputs = _different_sizes(rng)
    q, k, v = _arrays(rng, queries, 9, width, outputs)
    return _cut(spread * q, spread * k, v, 2, 6)


def _long_text() -> Args:
    q, k, v = _sized(2, 1000, 3, 16)
    return q, WatchedBlocks(k, v, tuple(range(25, 1000, 25)))


_WRONG_STREAMING_ATTENTION = {
    "No scaling: The dot products go into softmax as they are, with no scaling for their width.":
        lambda q, blocks: _streamed(q * np.sqrt(q.shape[1]), blocks),
    "Averages the blocks: Every block's output counts equally, however little of the total of all "
    "the exponentials it has.":
        lambda q, blocks: np.mean([attention(q, k, v) for k, v in blocks], axis=0),
    "Does not rescale: The blocks' totals are added as they are, but each was measured from its "
    "own top score.": partial(_streamed, merge=partial(_merged, rescale=np.ones_like)),
    "Rescales only the total: When the top rises you shrink the running total, but not the running "
    "sum of values. Both were measured from the old top.":
        partial(_streamed, merge=_rescaling_only_the_total),
    "Does not divide a block's output: You blend a block's values by its exponentials, which do "
    "not sum to 1. A summary holds a finished output.": _with_undivided_blocks,
    "Starts from a top of zero: The running top never falls below 0, so when all the scores are "
    "far below that, every exponential underflows.": _from_zero,
    "Uses only one block: Your result comes from the first or the last block alone. Is the "
    "`return` inside the loop, or is the running summary replaced instead of merged?":
        [partial(_streamed, merge=lambda a, b: a), partial(_streamed, merge=lambda a, b: b)],
}  # fmt: skip
STREAMING_ATTENTION = Exercise(
    streaming_attention,
    [
        Property("Several blocks", [_cut(*_sized(2, 7, 3, 4), 2, 4)], _draw_blocks, weight=2),
        Property(
            "One block, and blocks of one key",
            [_cut(QUERY, KEYS, VALUES, *cuts) for cuts in [(2,), (), (1, 2)]],
        ),
        Property(
            "Extreme scores",
            [
                _cut(np.array([[sign]]), np.array([[1000.0], [1001], [999]]), VALUES, 1)
                for sign in (1.0, -1.0)
            ]
            + [_cut(np.array([[1.0], [-1]]), np.array([[-1e100], [-2e100], [-3e100]]), VALUES, 1)],
            partial(_draw_blocks, spread=40),
            weight=2,
        ),
        Property("Keeps no old blocks", [_long_text()], weight=5),
    ],
    points=4,
    uses=[ATTENTION, MERGE_BLOCKS],
    axes="Nd -",
    mistakes=[
        when(
            "Keeps the old blocks",
            "Your function collects the blocks, so its memory grows with the text.",
            _raised(HOARDING),
        ),
        when(
            "Treats the blocks as a list",
            "`blocks` is not a list here: it has no length and no index, and gives its pairs one "
            "at a time.",
            _raised("'Blocks'"),
        ),
        *likes(_WRONG_STREAMING_ATTENTION),
    ],
    hints=[
        "First write a small function that makes one block's summary. Try it on block A of the "
        "hand example, and compare with `summary_a`.",
        "A block's summary is its rows' top scores, the row sums of exp(score − top), and the "
        "values blended by those exponentials divided by that sum.",
        "Start with `running = None`. For each block, make its summary. The first one becomes the "
        "running summary, and each later one is merged in: `merge_blocks(*running, *summary)`. "
        "At the end, return only the output.",
    ],
)

LESSON = Lesson(
    "12_attention", "Attention", [ATTENTION, SELF_ATTENTION, MERGE_BLOCKS, STREAMING_ATTENTION]
)
