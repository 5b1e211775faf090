"""The parts of `robot_bridge`, which drives through Nav2. The observers share `tf_buffer`."""
