"""How each kind of world is shown: on the web page, in a figure and in RViz.

A kind of world plugs in here, with a subclass of `Drawing`. On the page it also needs a script,
which `static/drawings/index.js` names. A kind without one is shown as lists.
"""

from functools import singledispatch

from xar_ros.ui.drawings.base import Drawing
from xar_ros.ui.drawings.blocks import BlocksDrawing
from xar_ros.ui.drawings.building import BuildingDrawing
from xar_ros.ui.drawings.doorkey import DoorKeyDrawing
from xar_ros.ui.drawings.family import FamilyDrawing
from xar_ros.ui.drawings.lanes import LanesDrawing
from xar_ros.worlds import Family, WorldModel
from xar_ros.worlds.blocks import Blocks
from xar_ros.worlds.building import Building
from xar_ros.worlds.doorkey import DoorKey
from xar_ros.worlds.lanes import Lanes

__all__ = ["Drawing", "drawing_of"]


@singledispatch
def drawing_of(model: WorldModel) -> Drawing:
    """Return the drawing of a world model: that of its class, or else of the nearest base class."""
    return Drawing(model)


drawing_of.register(Family, FamilyDrawing)
drawing_of.register(DoorKey, DoorKeyDrawing)
drawing_of.register(Blocks, BlocksDrawing)
drawing_of.register(Building, BuildingDrawing)
drawing_of.register(Lanes, LanesDrawing)
