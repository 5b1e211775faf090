# A made-up site as an RMF nav graph. Lanes are numbered from 0 in the order of this file.
building_name: annexe
doors:
  hall door: {endpoints: [[6, -0.6], [6, 0.6]], map: L1}
lifts:
  lift A: {position: [14, 0, 0], dims: [2, 2]}
  lift B: {position: [14, 4, 0], dims: [2, 2]}
levels:
  L1:
    vertices:
      - [0, 0, {name: lobby, is_holding_point: true, is_charger: true}]
      - [4, 0, {name: ''}]
      - [8, 0, {name: ''}]
      - [12, 0, {name: ''}]
      - [14, 0, {name: '', lift: lift A}]
      - [4, 4, {name: ''}]
      - [8, 4, {name: ''}]
      - [12, 4, {name: ''}]
      - [14, 4, {name: '', lift: lift B}]
      - [8, -4, {name: cafe, is_holding_point: true, is_charger: true}]
      - [0, 4, {name: store, is_holding_point: true, is_charger: true}]
      - [8, 8, {name: office, is_holding_point: true, is_charger: true, mutex: office passage}]
    lanes:
      - [0, 1, {}]  # 0
      - [1, 0, {}]
      - [1, 2, {door_name: hall door}]  # 2
      - [2, 1, {door_name: hall door}]
      - [2, 3, {}]  # 4
      - [3, 2, {}]
      - [3, 4, {}]  # 6
      - [4, 3, {}]
      - [1, 5, {}]  # 8
      - [5, 1, {}]
      - [5, 6, {}]  # 10
      - [6, 5, {}]
      - [6, 2, {}]  # 12
      - [2, 6, {}]
      - [6, 7, {}]  # 14
      - [7, 6, {}]
      - [7, 8, {}]  # 16
      - [8, 7, {}]
      - [2, 9, {}]  # 18
      - [9, 2, {}]
      - [5, 10, {}]  # 20
      - [10, 5, {}]
      - [6, 11, {mutex: office passage}]  # 22
      - [11, 6, {mutex: office passage}]
  L2:
    vertices:
      - [14, 0, {name: '', lift: lift A}]
      - [12, 0, {name: ''}]
      - [8, 0, {name: ''}]
      - [4, 0, {name: ward, is_holding_point: true, is_charger: true}]
      - [14, 4, {name: '', lift: lift B}]
      - [12, 4, {name: ''}]
      - [8, 4, {name: ''}]
    lanes:
      - [0, 1, {}]  # 24
      - [1, 0, {}]
      - [1, 2, {}]  # 26
      - [2, 1, {}]
      - [2, 3, {}]  # 28
      - [3, 2, {}]
      - [4, 5, {}]  # 30
      - [5, 4, {}]
      - [5, 6, {}]  # 32
      - [6, 5, {}]
      - [6, 2, {}]  # 34
      - [2, 6, {}]
