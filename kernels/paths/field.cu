// Flow fields in one launch. A block floods one field at a time, 32 cells to a word, so a step
// costs a barrier and not a launch. kernels/paths/gpu.py defines SHARED_WORDS and MOST_THREADS.

struct Map {
    unsigned rows, columns;
    unsigned pitch;  // Words in a row of a board.
    unsigned words;
};

__device__ inline unsigned pack_word(const unsigned char* walkable, Map map, unsigned word) {
    const unsigned left = word % map.pitch * 32;
    const unsigned char* cells = walkable + word / map.pitch * map.columns + left;
    unsigned bits = 0;
    for (unsigned bit = 0; bit < 32 && left + bit < map.columns; ++bit) {
        bits |= (unsigned)(cells[bit] != 0) << bit;
    }
    return bits;
}

__device__ inline unsigned beside(const unsigned* front, Map map, unsigned word, unsigned place) {
    unsigned bits = front[word] << 1 | front[word] >> 1;
    if (place > 0) bits |= front[word - 1] >> 31;
    if (place + 1 < map.pitch) bits |= front[word + 1] << 31;
    if (word >= map.pitch) bits |= front[word - map.pitch];
    if (word + map.pitch < map.words) bits |= front[word + map.pitch];
    return bits;
}

// `boards` has room for three. The whole block calls this, and sees the whole field afterwards.
__device__ inline void flood(const unsigned char* walkable, Map map, unsigned target,
                             unsigned* boards, int* field) {
    unsigned* unseen = boards;
    unsigned* front = boards + map.words;
    unsigned* next = boards + 2 * map.words;
    const unsigned target_column = target % map.columns;
    const unsigned target_word = target / map.columns * map.pitch + target_column / 32;
    for (unsigned cell = threadIdx.x; cell < map.rows * map.columns; cell += blockDim.x) {
        field[cell] = cell == target ? 0 : -1;
    }
    for (unsigned word = threadIdx.x; word < map.words; word += blockDim.x) {
        front[word] = word == target_word ? 1u << target_column % 32 : 0;
        unseen[word] = pack_word(walkable, map, word) & ~front[word];
    }
    __syncthreads();

    for (int steps = 1;; ++steps) {
        bool moved = false;
        for (unsigned word = threadIdx.x; word < map.words; word += blockDim.x) {
            const unsigned row = word / map.pitch, place = word - row * map.pitch;
            unsigned fresh = beside(front, map, word, place) & unseen[word];
            next[word] = fresh;
            if (fresh == 0) continue;
            moved = true;
            unseen[word] &= ~fresh;
            for (; fresh != 0; fresh &= fresh - 1) {
                field[row * map.columns + place * 32 + __ffs(fresh) - 1] = steps;
            }
        }
        if (!__syncthreads_or(moved)) return;
        unsigned* const spent = front;
        front = next;
        next = spent;
    }
}

// `request` holds, in this order: each target's cell; where each target's mobs begin, and the last
// one's end; the mobs' numbers by target; each mob's cell; and the map, a byte per cell.
// `fields` has a field per block. `spare` has its boards, where they outgrow shared memory.
extern "C" __global__ void __launch_bounds__(MOST_THREADS)
flow_fields(const unsigned* __restrict__ request, unsigned rows, unsigned columns,
            unsigned targets, unsigned mobs, unsigned* spare, int* fields, int* lengths) {
    __shared__ unsigned shared_boards[SHARED_WORDS];
    const unsigned* bounds = request + targets;
    const unsigned* numbers = bounds + targets + 1;
    const unsigned* starts = numbers + mobs;
    const unsigned char* walkable = (const unsigned char*)(starts + mobs);

    const unsigned pitch = (columns + 31) / 32;
    const Map map = {rows, columns, pitch, rows * pitch};
    const unsigned long long block = blockIdx.x;
    unsigned* boards = 3 * map.words <= SHARED_WORDS ? shared_boards : spare + block * 3 * map.words;
    int* field = fields + block * rows * columns;

    for (unsigned target = blockIdx.x; target < targets; target += gridDim.x) {
        flood(walkable, map, request[target], boards, field);
        for (unsigned at = bounds[target] + threadIdx.x; at < bounds[target + 1]; at += blockDim.x) {
            lengths[numbers[at]] = field[starts[numbers[at]]];
        }
        __syncthreads();  // The next flood overwrites the field.
    }
}
