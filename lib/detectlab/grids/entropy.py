"""The entropy filter of the paper's Figs. 3 and 4."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def local_entropy(grid: np.ndarray, levels: int = 256) -> np.ndarray:
    """In bits, of the grey levels in the 3 × 3 cells round each cell of a grid from 0 to 1.

    It is 0 where all nine are alike and log2(9) where all differ. An absent value is black.
    """
    greys = np.round(np.nan_to_num(grid) * (levels - 1))
    windows = sliding_window_view(np.pad(greys, 1, "edge"), (3, 3)).reshape(*grid.shape, 9)
    share = (windows[..., :, None] == windows[..., None, :]).mean(axis=-1)
    return np.log2(1 / share).mean(axis=-1)
