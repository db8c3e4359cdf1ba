import dense_exposure as dense
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from altruism.experiment.exposure import blocks, ease_update
from altruism.experiment.exposure.ease_update import BestUnseen
from altruism.experiment.exposure.learners.ease import Ease


@given(
    seed=st.integers(0, 999),
    shape=st.sampled_from([(40, 90), (90, 60), (30, 20)]),
    penalty=st.sampled_from([0.5, 10, 200]),
    top=st.sampled_from([1, 5, 18]),
    spare=st.sampled_from([0, 3, 30]),
    threshold=st.sampled_from([2, 5]),
)
def test_the_update_gives_the_lists_of_a_textbook_refit(seed, shape, penalty, top, spare, threshold):
    seen, random = dense.tastes(*shape, seed, threshold), np.random.default_rng(seed)
    acted, others = seen.copy(), np.arange(12, len(seen))
    acted[:8, -3:] = 1
    acted[8:12, random.choice(shape[1] - 3, 2)] = 0
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ease_update, "_SPARE_PLACES", spare)
        patch.setattr(blocks, "_CELLS", 1000)
        shortlists = BestUnseen(Ease(penalty=penalty).fit(sparse.csr_array(seen), 0), sparse.csr_array(seen), top)
        after = shortlists.lists_after(sparse.csr_array(acted - seen), others)
    assert dense.unpadded(shortlists.lists) == dense.lists(dense.ease(seen, penalty), seen, top)
    assert dense.unpadded(after) == dense.lists(dense.ease(acted, penalty), seen, top)[12:]
