"""LogME (You et al. 2021): how well an encoder's features could predict labels, without training it."""

import numpy as np
from numpy.typing import NDArray

_ROUNDS = 100
_TINY = 1e-10


def log_me(features: NDArray[np.float64], labels: NDArray[np.bool_]) -> float:
    """The log evidence, per row, of the best Bayesian linear regression from the features to the labels.

    Unlike the fit of one regression, it does not reward having more features than rows.
    """
    rows, targets = len(labels) - 1, labels - labels.mean()  # centring uses one row up
    directions, spreads, _ = np.linalg.svd(features - features.mean(axis=0), full_matrices=False)
    variances, along = spreads**2, (directions.T @ targets) ** 2
    beyond = max(targets @ targets - along.sum(), 0)  # what no direction can explain

    # MacKay's fixed point for the precision of the weights, alpha, and of the noise, beta.
    alpha = beta = 1.0
    for _ in range(_ROUNDS):
        used = beta * variances / (alpha + beta * variances)  # how far the data settle each direction
        weights = (used * along * beta / (alpha + beta * variances)).sum()
        error = ((1 - used) ** 2 * along).sum() + beyond
        alpha, beta = (used.sum() + _TINY) / (weights + _TINY), (rows - used.sum()) / (error + _TINY)
    scales = 1 / beta + variances / alpha
    log_determinant = np.log(scales).sum() - (rows - len(scales)) * np.log(beta)
    return float(
        -0.5 * (np.log(2 * np.pi) + (log_determinant + (along / scales).sum() + beta * beyond) / rows)
    )
