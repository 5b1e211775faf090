import numpy as np
from small_worlds import doorkey, fork

from xar_ros.atlas.words import Words, neighbour_pairs


def test_equations_7_and_8():
    atlas = fork()
    words = Words.learn(atlas.family, atlas.vectors, np.array([[1, 0], [1, 2], [2, 0]]))
    assert words.phrases == ("the layout is 1", "the layout is 2")
    # The mean of (4, 0) - (0, 0) and (4, 0) - (0, 3); and (0, 3) - (0, 0).
    assert words.vectors.tolist() == [[4, -1.5], [0, 3]]
    # By cosine, (1, 1) is nearer to the second; by inner product, (2, 1.5) would be to the first.
    assert words.ranked(np.array([1.0, 1.0]))[0] == "the layout is 2"
    assert words.ranked(np.array([1.0, 0.0]))[0] == "the layout is 1"


def test_doorkey_has_eight_words_from_the_papers_pairs():
    atlas = doorkey()
    assert len(np.unique(neighbour_pairs(atlas.family), axis=0)) == 9300
    assert len(atlas.words.phrases) == 8
