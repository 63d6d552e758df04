"""From mnemonic sequences to the paper's feature vectors."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.validation import check_is_fitted

from detectlab.errors import InputError

Program = str | Sequence[str]  # mnemonics, or one text with white space between them


class OpcodeVectorizer(TransformerMixin, BaseEstimator):
    """A sparse row for each program: counts of its terms, or their TF-IDF as in the paper's eq. 7.

    Terms are mnemonics and, with ``ngrams=2``, pairs of neighbours too. ``max_features`` keeps the
    commonest in training.
    """

    def __init__(
        self, weighting: str = "count", ngrams: int = 1, max_features: int | None = None
    ) -> None:
        self.weighting = weighting
        self.ngrams = ngrams
        self.max_features = max_features

    def fit(self, X: Iterable[Program], y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[Program], y: object = None) -> csr_matrix:
        if self.weighting not in ("count", "tfidf") or self.ngrams not in (1, 2):
            raise InputError('weighting is "count" or "tfidf", and ngrams is 1 or 2')
        programs = _as_sequences(X)
        self.counter_ = CountVectorizer(
            analyzer=_with_pairs if self.ngrams == 2 else iter, max_features=self.max_features
        )
        counts = self.counter_.fit_transform(programs)
        self.idf_ = np.log(len(programs) / counts.getnnz(axis=0))
        return self._weighted(counts, programs)

    def transform(self, X: Iterable[Program]) -> csr_matrix:
        check_is_fitted(self)
        programs = _as_sequences(X)
        return self._weighted(self.counter_.transform(programs), programs)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        check_is_fitted(self)
        return self.counter_.get_feature_names_out()

    def _weighted(self, counts: csr_matrix, programs: list[Sequence[str]]) -> csr_matrix:
        """scikit-learn's TF-IDF adds one to the logarithm, so it cannot give eq. 7."""
        if self.weighting == "count":
            return counts
        lengths = np.array([[len(program)] for program in programs])
        terms = 2 * lengths - 1 if self.ngrams == 2 else lengths
        return counts.multiply(1 / terms).multiply(self.idf_).tocsr()


def _with_pairs(mnemonics: Sequence[str]) -> Iterator[str]:
    return chain(mnemonics, map(" ".join, pairwise(mnemonics)))


def _as_sequences(programs: Iterable[Program]) -> list[Sequence[str]]:
    if isinstance(programs, str) or hasattr(programs, "columns"):
        raise InputError("expected a list of programs, each a list of mnemonics")
    sequences = [each.lower().split() if isinstance(each, str) else each for each in programs]
    if not sequences:
        raise InputError("there are no programs")
    for place, each in enumerate(sequences):
        if not (hasattr(each, "__len__") and len(each) and isinstance(each[0], str)):
            raise InputError(f"program {place} has no mnemonics; leave out files that gave none")
    return sequences
