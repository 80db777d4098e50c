"""The arithmetic on weights that exporting a model and filling a hollow one must do alike."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Quantised = tuple[NDArray[np.int8], Matrix]  # whole numbers, and the scales that turn them back

# Without VNNI, x86 adds two products of a byte and a weight in 16 bits; 2 * 255 * 63 still fits.
LARGEST_WEIGHT = 63


def merged(weight: Matrix, up: NDArray[np.float16], down: NDArray[np.float16]) -> Matrix:
    """A layer's weight with an adapter's change. In float64, so that every machine rounds it alike."""
    return np.asarray(weight + up.astype(np.float64) @ down.astype(np.float64), np.float32)


def quantise_table(table: Matrix) -> Quantised:
    """An embedding table, with a scale for each token."""
    return _quantise(table, axis=1, largest=127)


def quantise_layer(weight: Matrix, smoothing: Matrix | None) -> Quantised:
    """A linear layer whose input is multiplied by `smoothing`, transposed, with a scale for each output."""
    return _quantise((weight if smoothing is None else weight / smoothing).T, axis=0, largest=LARGEST_WEIGHT)


def _quantise(matrix: Matrix, axis: int, largest: int) -> Quantised:
    scales = np.maximum(np.abs(matrix).max(axis=axis, keepdims=True), 1e-12) / largest
    return np.rint(matrix / scales).astype(np.int8, order="C"), scales
