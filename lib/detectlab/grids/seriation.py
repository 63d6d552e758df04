"""Every way from a relation to an order, among them two classic ones for comparison."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform
from sklearn.manifold import spectral_embedding

from detectlab.grids.greedy import as_relation, greedy_order
from detectlab.grids.refined import refined_order


def hierarchical_order(relation: ArrayLike) -> list[int]:
    """The leaves of an average-linkage tree, as in a clustered heat map."""

    def leaves(affinity: np.ndarray) -> np.ndarray:
        distances = squareform(affinity.max() - affinity, checks=False)
        return leaves_list(linkage(distances, "average", optimal_ordering=True))

    return _linked_first(relation, leaves)


def spectral_order(relation: ArrayLike) -> list[int]:
    """Sorted along the Fiedler vector, which keeps related features near if not adjacent."""

    def along_fiedler(affinity: np.ndarray) -> np.ndarray:
        connected = affinity + 1e-3  # otherwise each island would share one value
        vector = spectral_embedding(connected, n_components=1, random_state=0)[:, 0]
        return np.argsort(vector.round(8), stable=True)

    return _linked_first(relation, along_fiedler)


SEARCHES: dict[str, Callable[[ArrayLike], list[int]]] = {
    "greedy": greedy_order,
    "refined": refined_order,
    "hierarchical": hierarchical_order,
    "spectral": spectral_order,
}


def _linked_first(relation: ArrayLike, arrange: Callable[[np.ndarray], np.ndarray]) -> list[int]:
    """Arranges the features that have links, by affinities from 0 to 1. The others go last."""
    relation = as_relation(relation).copy()
    np.fill_diagonal(relation, np.nan)
    has_link = ~np.isnan(relation).all(axis=1)
    linked = np.flatnonzero(has_link)
    if len(linked) > 2:
        among = relation[np.ix_(linked, linked)]
        above_least = np.nan_to_num((among + among.T) / 2 - np.nanmin(among))
        linked = linked[arrange((above_least / (above_least.max() or 1)).round(8))]
    return [*linked.tolist(), *np.flatnonzero(~has_link).tolist()]
