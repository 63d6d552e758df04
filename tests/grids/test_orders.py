from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import entropy
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from detectlab import InputError
from detectlab.grids import GridOrderer, greedy_order, neighbour_sum, refined_order
from detectlab.grids.entropy import local_entropy
from detectlab.grids.seriation import SEARCHES


def symmetric(x):
    return np.triu(x) + np.triu(x, 1).T


def links(size, **pairs):
    related = np.full((size, size), np.nan)
    for pair, value in pairs.items():
        i, j = ("abcdef".index(letter) for letter in pair)
        related[i, j] = related[j, i] = value
    return related


def spelled(order):
    return "".join("abcdef"[feature] for feature in order)


relations = (
    st.integers(0, 9)
    .flatmap(
        lambda n: arrays(float, (n, n), elements=st.sampled_from([np.nan, -1, 0, 0.3, 0.5, 1]))
    )
    .map(symmetric)
)


def test_the_queue_starts_at_the_largest_total_and_grows_at_the_stronger_end():
    related = links(5, ca=0.9, cb=0.8, cd=0.7, ae=0.5, bd=0.6, ab=0.1)
    assert spelled(greedy_order(related)) == "dbcae"


def test_a_new_queue_starts_when_neither_end_has_a_link():
    # d is linked only to a, which is no longer an end; f outweighs it and starts the next queue.
    related = links(6, ab=0.9, ac=0.8, ad=0.1, ef=-0.2, ff=1)
    assert spelled(greedy_order(related)) == "cabfed"


@pytest.mark.parametrize(("onward", "expected"), [({"cd": 0.6}, "bacd"), ({"bd": 0.6}, "cabd")])
def test_a_tie_is_settled_one_neighbour_further(onward, expected):
    assert spelled(greedy_order(links(4, aa=1, ab=0.5, ac=0.5, **onward))) == expected


@pytest.mark.parametrize("search", SEARCHES)
@given(related=relations)
def test_every_search_places_every_feature_once(search, related):
    assert sorted(SEARCHES[search](related)) == list(range(len(related)))


@pytest.mark.parametrize("search", SEARCHES)
def test_every_search_recovers_a_shuffled_chain(search):
    place = np.random.default_rng(0).permutation(20)
    found = place[SEARCHES[search](0.8 ** abs(place[:, None] - place))].tolist()
    assert found in (sorted(found), sorted(found, reverse=True))


@given(relations)
def test_refining_never_loses(related):
    refined, greedy = (neighbour_sum(related, f(related)) for f in (refined_order, greedy_order))
    assert refined >= greedy


def test_refining_is_within_one_per_cent_of_exhaustive_search():
    every = np.array(list(permutations(range(9))))
    rng, gaps = np.random.default_rng(0), {refined_order: [], greedy_order: []}
    for _ in range(12):
        related = symmetric(rng.uniform(-1, 1, (9, 9)))
        best = related[every[:, :-1], every[:, 1:]].sum(axis=1).max()
        for search, own in gaps.items():
            own.append(1 - neighbour_sum(related, search(related)) / best)
    assert np.mean(gaps[refined_order]) < 0.01 < np.mean(gaps[greedy_order])


@pytest.mark.parametrize(
    ("related", "cause"),
    [(np.ones((2, 3)), "square"), ([[1, 2], [3, 1]], "symmetric"), ([[np.inf]], "finite")],
)
def test_a_bad_relation_is_refused(related, cause):
    for search in SEARCHES.values():
        with pytest.raises(InputError, match=cause):
            search(related)


@pytest.fixture
def grids():
    """Rows 0, 2 and 4 move together, and so do columns 1 and 3."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 6, 5))
    x[:, ::2] += 2 * rng.normal(size=(300, 1, 5))
    x[:, :, 1::2] += 3 * rng.normal(size=(300, 6, 1))
    return np.where(rng.random((300, 6, 1)) < 0.2, np.nan, x)


def test_the_orderer_gathers_or_scatters_what_moves_together(grids):
    def reach(order, members):
        return np.ptp([order.index(member) for member in members])

    together = GridOrderer().fit(grids)
    apart = GridOrderer("anticorrelated", "anticorrelated").fit(grids)
    assert reach(together.row_order_, [0, 2, 4]) == 2 < reach(apart.row_order_, [0, 2, 4])
    assert reach(together.column_order_, [1, 3]) == 1 < reach(apart.column_order_, [1, 3])


@pytest.mark.parametrize("rows", ["absolute", "random", "original", [5, 0, 3, 1, 2, 4]])
def test_the_orderer_only_moves_cells_and_can_move_them_back(grids, rows):
    orderer = GridOrderer(rows, "random", random_state=0)
    ordered = make_pipeline(clone(orderer)).fit_transform(grids)
    orderer.fit(grids)
    np.testing.assert_array_equal(
        ordered, grids[:, orderer.row_order_][:, :, orderer.column_order_]
    )
    np.testing.assert_array_equal(orderer.inverse_transform(ordered), grids)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rows": "sorted"}, "rows is one of"),
        ({"columns": [0] * 5}, "once"),
        ({"search": ""}, "search"),
    ],
)
def test_the_orderer_refuses_bad_settings(grids, options, cause):
    with pytest.raises(InputError, match=cause):
        GridOrderer(**options).fit(grids)


def test_the_orderer_refuses_grids_of_another_shape(grids):
    with pytest.raises(InputError, match=r"fitted on grids of \(6, 5\)"):
        GridOrderer().fit(grids).transform(grids[:, :4])


@given(arrays(int, (3, 3), elements=st.integers(0, 4)))
def test_the_entropy_filter_agrees_with_scipy(greys):
    expected = entropy(np.bincount(greys.ravel()), base=2)
    assert local_entropy(greys / 4)[1, 1] == pytest.approx(expected)
