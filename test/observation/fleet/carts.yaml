# The configuration of a made-up fleet on annexe.yaml, for RMF's fleet adapter.
rmf_fleet:
  name: carts
  limits: {linear: [1.0, 2.0], angular: [2.0, 4.0]}
  profile: {footprint: 0.3, vicinity: 0.5}
  reversible: false
  battery_system: {voltage: 24.0, capacity: 30.0, charging_current: 6.0}
  mechanical_system: {mass: 30.0, moment_of_inertia: 8.0, friction_coefficient: 0.2}
  ambient_system: {power: 15.0}
  tool_system: {power: 0.0}
  recharge_threshold: 0.1
  recharge_soc: 1.0
  publish_fleet_state: 2.0
  account_for_battery_drain: false
  task_capabilities: {loop: true}
  finishing_request: nothing
  robots:
    cart1: {charger: lobby}
    cart2: {charger: cafe}
