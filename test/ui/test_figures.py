import io

from building_files import write_building

from xar_ros.ui.figures import draw
from xar_ros.worlds import load_model


def texts(figure):
    figure.savefig(io.BytesIO(), dpi=20)
    return {text.get_text() for text in [*figure.axes[0].texts, *figure.legends[0].texts]}


def test_shows_names_as_typed_and_the_plan(tmp_path):
    name = r"$\nonsense$"
    path = write_building(tmp_path, "<.a.>", places={name: [0.3, 0.3]}, start=name, goal=[4.3, 0.3])
    family = load_model(path)
    assert {name, "door A", "plan: 4 m"} <= texts(draw(family))
    assert "the goal cannot be reached" in texts(draw(family, {"door A": "closed"}))
