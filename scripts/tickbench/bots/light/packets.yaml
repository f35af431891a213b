# The packets that the light client uses, under their names in the game's packet report.
# Each row has one id for each protocol, in this order; -1 where a protocol lacks the packet,
# or where we have no source for its id.
protocols:
  769: ["1.21.4"]
  775: ["26.1", "26.1.1", "26.1.2"]
  776: ["26.2"]
  777: ["26.3"]
ids:
  login:
    clientbound:
      login_disconnect:           [0, 0, 0, 0]
      hello:                      [1, 1, 1, 1]
      login_finished:             [2, 2, 2, 2]
      login_compression:          [3, 3, 3, 3]
      custom_query:               [4, 4, 4, 4]
    serverbound:
      hello:                      [0, 0, 0, 0]
      custom_query_answer:        [2, 2, 2, 2]
      login_acknowledged:         [3, 3, 3, 3]
  configuration:
    clientbound:
      disconnect:                 [2, 2, 2, 2]
      finish_configuration:       [3, 3, 3, 3]
      keep_alive:                 [4, 4, 4, 4]
      ping:                       [5, 5, 5, 5]
      select_known_packs:         [14, 14, 14, 15]
      code_of_conduct:            [-1, 19, 19, 20]
    serverbound:
      client_information:         [0, 0, 0, 0]
      finish_configuration:       [3, 3, 3, 3]
      keep_alive:                 [4, 4, 4, 4]
      pong:                       [5, 5, 5, 5]
      select_known_packs:         [7, 7, 7, 7]
      accept_code_of_conduct:     [-1, 9, 9, 9]
  play:
    clientbound:
      block_update:               [9, 8, 8, 8]
      chunk_batch_finished:       [12, 11, 11, 11]
      damage_event:               [26, 25, 25, -1]
      disconnect:                 [29, 32, 32, 32]
      disguised_chat:             [30, 33, 33, -1]
      forget_level_chunk:         [34, 37, 37, 38]
      keep_alive:                 [39, 44, 44, 45]
      level_chunk_with_light:     [40, 45, 45, 46]
      login:                      [44, 49, 49, 50]
      ping:                       [55, 61, 61, 62]
      player_chat:                [59, 65, 65, -1]
      player_position:            [66, 72, 72, 73]
      respawn:                    [76, 82, 82, 84]
      section_blocks_update:      [78, 84, 84, 86]
      set_health:                 [98, 104, 104, 106]
      set_time:                   [107, 113, 113, 115]
      start_configuration:        [112, 118, 118, 120]
      system_chat:                [115, 121, 121, 124]
    serverbound:
      accept_teleportation:       [0, 0, 0, 0]
      attack:                     [-1, 1, 1, -1]
      chat:                       [7, 9, 9, -1]
      chat_command:               [5, 7, 7, 7]
      chunk_batch_received:       [9, 11, 11, 11]
      client_command:             [10, 12, 12, 12]
      client_tick_end:            [11, 13, 13, 13]
      client_information:         [12, 14, 14, 14]
      configuration_acknowledged: [14, 16, 16, 16]
      interact:                   [24, 26, 26, -1]
      keep_alive:                 [26, 28, 28, 28]
      move_player_pos_rot:        [29, 31, 31, 31]
      player_action:              [39, 41, 41, 41]
      player_loaded:              [42, 44, 44, 44]
      pong:                       [43, 45, 45, 45]
      swing:                      [58, 63, 63, -1]
      use_item_on:                [60, 66, 66, -1]
