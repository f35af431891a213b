// In the order of their numbers in the protocol.
'use strict'

module.exports = {
  DIFFICULTIES: ['peaceful', 'easy', 'normal', 'hard'],
  GAME_MODES: ['survival', 'creative', 'adventure', 'spectator']
}
