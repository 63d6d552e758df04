import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from detectlab import InputError
from detectlab.opcodes import OpcodeVectorizer

mnemonics = st.sampled_from(["mov", "add", "or", "j", "c.eq.d"])
programs = st.lists(st.lists(mnemonics, min_size=1), min_size=1)


@given(programs, programs, st.sampled_from([1, 2]))
def test_counts_agree_with_scikit_learns_own_n_grams(train, new, ngrams):
    peer = CountVectorizer(token_pattern=r"\S+", ngram_range=(1, ngrams)).fit(map(" ".join, train))
    ours = OpcodeVectorizer(ngrams=ngrams).fit(train)
    assert list(ours.get_feature_names_out()) == list(peer.get_feature_names_out())
    expected = peer.transform(map(" ".join, new)).toarray()
    for form in (new, ["\r\n".join(program).upper() for program in new]):
        np.testing.assert_array_equal(ours.transform(form).toarray(), expected)


@given(programs, programs, st.sampled_from([1, 2]))
def test_tfidf_is_equation_7(train, new, ngrams):
    def terms(program):
        return [
            " ".join(program[i : i + n])
            for n in range(1, ngrams + 1)
            for i in range(len(program) - n + 1)
        ]

    def weight(term, program):
        holders = sum(term in terms(other) for other in train)
        return terms(program).count(term) / len(terms(program)) * math.log(len(train) / holders)

    ours = OpcodeVectorizer("tfidf", ngrams).fit(train)
    expected = [[weight(term, program) for term in ours.get_feature_names_out()] for program in new]
    np.testing.assert_allclose(ours.transform(new).toarray(), expected)


def test_the_cap_keeps_the_commonest_terms():
    capped = OpcodeVectorizer(max_features=2).fit(["mov mov add", "xor mov xor"])
    assert list(capped.get_feature_names_out()) == ["mov", "xor"]


def test_pairs_let_a_pipeline_tell_orders_apart():
    pipeline = clone(make_pipeline(OpcodeVectorizer("tfidf", 2), LogisticRegression()))
    pipeline.fit(["push call", "call push"] * 3, ["a", "b"] * 3)
    assert pipeline.predict([["call", "push"], ["push", "call"]]).tolist() == ["b", "a"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [([["mov"], None], "program 1"), ([[]], "program 0"), ("mov", "a list"), ([], "no programs")],
)
def test_a_missing_program_does_not_become_a_zero_vector(bad, cause):
    with pytest.raises(InputError, match=cause):
        OpcodeVectorizer().fit(["mov"]).transform(bad)


@pytest.mark.parametrize("options", [{"weighting": "binary"}, {"ngrams": 3}])
def test_bad_settings_are_refused(options):
    with pytest.raises(InputError):
        OpcodeVectorizer(**options).fit(["mov"])
