# Parameters for sim.launch.py. Copy this file and pass it as params_file:=FILE.
/**/sim_env:
  ros__parameters:
    step_seconds: 0.2
