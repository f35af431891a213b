// Mob pushing. kernels/push/gpu.py defines REAL, BLOCK, TILE and the constants of rule.py and
// grid.py, which describe the method. Positions are all the x, then all the y, then all the z.

typedef REAL real;

struct Point {
    real x, y, z;
};

struct Sum {
    real x, z;
};

__device__ inline Point point_at(const real* positions, unsigned mobs, unsigned mob) {
    return {positions[mob], positions[mobs + mob], positions[2 * mobs + mob]};
}

// A team of neighbouring threads shares one mob, so that a small crowd still fills the device.
struct Member {
    unsigned mob, rank, team;
};

__device__ inline Member member_of(unsigned team) {
    const unsigned thread = blockIdx.x * BLOCK + threadIdx.x;
    return {thread / team, thread % team, team};
}

__device__ inline void add_run(const real* positions, unsigned mobs, Point own, Member member,
                               unsigned first, unsigned last, Sum& sum) {
    for (unsigned other = first + member.rank; other < last; other += member.team) {
        const Point point = point_at(positions, mobs, other);
        const real dx = point.x - own.x, dz = point.z - own.z;
        const real distance = fmax(fabs(dx), fabs(dz));
        // Consumer cards have little fp64, so there a branch is cheaper than a wasted root.
        if (distance < real(WIDTH) && distance >= real(NEAREST) &&
            fabs(point.y - own.y) < real(HEIGHT)) {
            const real weight = rsqrt(distance);
            sum.x += dx * weight;
            sum.z += dz * weight;
        }
    }
}

// Every thread of the warp must call this, with or without a mob. Rank 0 gets the total.
__device__ inline Sum team_total(Sum sum, unsigned team) {
    for (unsigned step = team / 2; step > 0; step /= 2) {
        sum.x += __shfl_down_sync(0xffffffffu, sum.x, step, team);
        sum.z += __shfl_down_sync(0xffffffffu, sum.z, step, team);
    }
    return sum;
}

__device__ inline void write_change(real* changes, unsigned mob, Sum sum) {
    changes[2 * mob] = sum.x * real(STRENGTH);
    changes[2 * mob + 1] = sum.z * real(STRENGTH);
}

// For few mobs, one launch over all pairs is cheaper than the launches of a sort.
extern "C" __global__ void __launch_bounds__(BLOCK)
push_all_pairs(const real* __restrict__ positions, unsigned mobs, unsigned team,
               real* __restrict__ changes) {
    const Member member = member_of(team);
    Sum sum = {0, 0};
    if (member.mob < mobs) {
        add_run(positions, mobs, point_at(positions, mobs, member.mob), member, 0, mobs, sum);
    }
    sum = team_total(sum, team);
    if (member.mob < mobs && member.rank == 0) write_change(changes, member.mob, sum);
}

// In double even for float positions, whose rounding could skip a cell far from the origin.
__device__ inline unsigned cell_of(Point point, unsigned stride, unsigned cells) {
    const unsigned row = (int)floor((double)point.z * ROWS_PER_BLOCK);
    const unsigned column = (int)floor((double)point.x * COLUMNS_PER_BLOCK);
    return (row * stride + column) & (cells - 1);
}

// counts holds the mobs in each cell, then those in each tile of TILE cells. It starts as zeros.
extern "C" __global__ void __launch_bounds__(BLOCK)
count_cells(const real* __restrict__ positions, unsigned mobs, unsigned stride, unsigned cells,
            unsigned* counts, unsigned* __restrict__ ranks) {
    const unsigned mob = blockIdx.x * BLOCK + threadIdx.x;
    if (mob >= mobs) return;
    const unsigned cell = cell_of(point_at(positions, mobs, mob), stride, cells);
    ranks[mob] = atomicAdd(&counts[cell], 1u);
    atomicAdd(&counts[cells + cell / TILE], 1u);
}

// The sum of `value` over this thread and all lower ones. Leaves each thread's in `sums`.
__device__ inline unsigned running_sum(unsigned value, unsigned* sums) {
    sums[threadIdx.x] = value;
    __syncthreads();
    for (unsigned step = 1; step < BLOCK; step *= 2) {
        if (threadIdx.x >= step) value += sums[threadIdx.x - step];
        __syncthreads();
        sums[threadIdx.x] = value;
        __syncthreads();
    }
    return value;
}

// A block per tile. The tiles' own counts spare it from waiting for any other block.
extern "C" __global__ void __launch_bounds__(BLOCK)
find_starts(const unsigned* __restrict__ counts, unsigned cells, unsigned* __restrict__ starts) {
    __shared__ unsigned earlier_sums[BLOCK];
    __shared__ unsigned own_sums[BLOCK];
    unsigned earlier = 0;
    for (unsigned tile = threadIdx.x; tile < blockIdx.x; tile += BLOCK) {
        earlier += counts[cells + tile];
    }
    running_sum(earlier, earlier_sums);

    const unsigned first = blockIdx.x * TILE + threadIdx.x * (TILE / BLOCK);
    const unsigned last = first + TILE / BLOCK;
    unsigned own = 0;
    for (unsigned cell = first; cell < last; ++cell) own += counts[cell];
    unsigned start = running_sum(own, own_sums) - own + earlier_sums[BLOCK - 1];
    for (unsigned cell = first; cell < last; ++cell) {
        starts[cell] = start;
        start += counts[cell];
    }
    if (last == cells) starts[cells] = start;
}

extern "C" __global__ void __launch_bounds__(BLOCK)
order_mobs(const real* __restrict__ positions, unsigned mobs, unsigned stride, unsigned cells,
           const unsigned* __restrict__ starts, const unsigned* __restrict__ ranks,
           real* __restrict__ ordered, unsigned* __restrict__ numbers) {
    const unsigned mob = blockIdx.x * BLOCK + threadIdx.x;
    if (mob >= mobs) return;
    const Point point = point_at(positions, mobs, mob);
    const unsigned place = starts[cell_of(point, stride, cells)] + ranks[mob];
    ordered[place] = point.x;
    ordered[mobs + place] = point.y;
    ordered[2 * mobs + place] = point.z;
    numbers[place] = mob;
}

extern "C" __global__ void __launch_bounds__(BLOCK)
push_ordered(const real* __restrict__ ordered, unsigned mobs, unsigned stride, unsigned cells,
             const unsigned* __restrict__ starts, const unsigned* __restrict__ numbers,
             unsigned team, real* __restrict__ changes) {
    const Member member = member_of(team);
    Sum sum = {0, 0};
    if (member.mob < mobs) {
        const Point own = point_at(ordered, mobs, member.mob);
        const unsigned cell = cell_of(own, stride, cells);
        for (unsigned row = 0; row < 3; ++row) {
            const unsigned low = (cell + row * stride - stride - REACH) & (cells - 1);
            unsigned high = low + 2 * REACH + 1;
            if (high > cells) {  // The run crosses the ring's seam.
                add_run(ordered, mobs, own, member, 0, starts[high - cells], sum);
                high = cells;
            }
            add_run(ordered, mobs, own, member, starts[low], starts[high], sum);
        }
    }
    sum = team_total(sum, team);
    if (member.mob < mobs && member.rank == 0) write_change(changes, numbers[member.mob], sum);
}
