"""What the robot has learned of a family: graphs, vectors, a policy and word vectors."""

from xar_ros.atlas.atlas import Atlas

__all__ = ["Atlas"]
