participants: 2
scenarios:
  east: {user_world: {east corridor: closed, north door: open}}
