import gc
import weakref

from xar_ros.caching import cached_method


class Squares:
    def __init__(self):
        self.asked = []

    @cached_method(2)
    def of(self, number):
        self.asked.append(number)
        return number**2


def test_each_object_keeps_its_latest_results():
    first, second = Squares(), Squares()
    assert [first.of(number) for number in (1, 2, 1, 3, 1, 2)] == [1, 4, 1, 9, 1, 4]
    assert second.of(1) == 1
    assert (first.asked, second.asked) == ([1, 2, 3, 2], [1])


def test_an_object_is_freed_without_the_garbage_collector():
    squares = Squares()
    squares.of(2)
    watched = weakref.ref(squares)
    gc.disable()
    try:
        del squares
        assert watched() is None
    finally:
        gc.enable()
