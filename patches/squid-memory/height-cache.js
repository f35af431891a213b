// Bounds the generator's cache of heights.
'use strict'

const MOST_HEIGHTS = 16384 // about 50 chunks' worth

// Call it between chunks: while one is generated, heights are read back from the cache.
function emptyIfFull (heights) {
  if (heights.opCountN < MOST_HEIGHTS) return
  heights.data = []
  heights.opCountN = 0
}

module.exports = { emptyIfFull }
