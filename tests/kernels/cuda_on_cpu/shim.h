// Runs CUDA source on the CPU. Each thread of a block is a fibre. Blocks run one after another in
// a shuffled order; a block's threads are shuffled again whenever they have all paused, which they
// do at barriers, shuffles and atomics. So a missing barrier changes the result.
#include <ucontext.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <random>
#include <type_traits>
#include <utility>
#include <vector>

#define __global__
#define __device__
#define __launch_bounds__(threads)
// One section holds all shared memory, so that it can be filled with rubbish for each block.
#define __shared__ static __attribute__((section("cuda_shared")))

using std::fabs;
using std::floor;
using std::fmax;

struct {
    unsigned x;
} static threadIdx, blockIdx, blockDim, gridDim;

extern char __start_cuda_shared[] __attribute__((weak, visibility("hidden")));
extern char __stop_cuda_shared[] __attribute__((weak, visibility("hidden")));

namespace shim {

constexpr unsigned WARP = 32;
constexpr size_t STACK_BYTES = 32 * 1024;
enum class State { ready, at_barrier, at_shuffle, done };

struct Thread {
    ucontext_t context;
    State state;
    int line;  // Of the barrier it waits at.
    bool vote;
    double offered, received;
    unsigned source_lane;
};

static std::vector<Thread> threads;
static ucontext_t scheduler;
static std::function<void()> body;
static std::mt19937 shuffler(1);
static bool any_vote;

inline Thread& self() { return threads[threadIdx.x]; }

inline void pause(State state) {
    self().state = state;
    swapcontext(&self().context, &scheduler);
}

inline bool barrier(bool vote, int line) {
    self().vote = vote;
    self().line = line;
    pause(State::at_barrier);
    return any_vote;
}

inline std::vector<unsigned> shuffled(unsigned count) {
    std::vector<unsigned> order(count);
    std::iota(order.begin(), order.end(), 0u);
    std::shuffle(order.begin(), order.end(), shuffler);
    return order;
}

inline bool all_in(State state, size_t first, size_t count) {
    return first + count <= threads.size() &&
           std::all_of(&threads[first], &threads[first] + count,
                       [=](const Thread& thread) { return thread.state == state; });
}

inline void release_waiting() {
    for (size_t first = 0; first < threads.size(); first += WARP) {
        if (!all_in(State::at_shuffle, first, WARP)) continue;
        for (size_t lane = first; lane < first + WARP; ++lane) {
            threads[lane].received = threads[first + threads[lane].source_lane].offered;
            threads[lane].state = State::ready;
        }
    }
    for (const Thread& thread : threads) {
        if (thread.state != State::at_barrier || thread.line != threads[0].line) return;
    }
    any_vote = false;
    for (Thread& thread : threads) {
        any_vote |= thread.vote;
        thread.state = State::ready;
    }
}

inline bool run_block() {
    static std::vector<char> stacks(1024 * STACK_BYTES);
    std::fill(__start_cuda_shared, __stop_cuda_shared, '\xa5');
    for (size_t index = 0; index < threads.size(); ++index) {
        ucontext_t& context = threads[index].context;
        getcontext(&context);
        context.uc_stack = {&stacks[index * STACK_BYTES], 0, STACK_BYTES};
        context.uc_link = &scheduler;
        makecontext(&context, [] { body(), self().state = State::done; }, 0);
        threads[index].state = State::ready;
    }
    for (bool ran = true; ran; release_waiting()) {
        ran = false;
        for (unsigned index : shuffled(blockDim.x)) {
            if (threads[index].state != State::ready) continue;
            threadIdx.x = index;
            swapcontext(&scheduler, &threads[index].context);
            ran = true;
        }
    }
    return all_in(State::done, 0, threads.size());
}

// An argument's size, negated for a pointer, as the caller describes those it passes.
template <class Parameter>
constexpr int kind_of = std::is_pointer_v<Parameter> ? -int(sizeof(std::remove_pointer_t<Parameter>))
                                                     : int(sizeof(Parameter));

template <class... Parameters, size_t... Index>
void call(void (*kernel)(Parameters...), void** values, std::index_sequence<Index...>) {
    kernel(*static_cast<Parameters*>(values[Index])...);
}

// Returns an error message, or null.
template <class... Parameters>
const char* launch(void (*kernel)(Parameters...), unsigned blocks, unsigned block_threads,
                   unsigned count, void** values, const int* kinds) {
    if (std::vector<int>(kinds, kinds + count) != std::vector<int>{kind_of<Parameters>...}) {
        return "the arguments do not match the kernel's parameters";
    }
    if (blocks == 0 || block_threads == 0 || block_threads > 1024) return "invalid launch size";
    body = [=] { call(kernel, values, std::index_sequence_for<Parameters...>{}); };
    gridDim.x = blocks;
    blockDim.x = block_threads;
    threads.resize(block_threads);
    for (unsigned block : shuffled(blocks)) {
        blockIdx.x = block;
        if (!run_block()) return "threads wait at a barrier or shuffle that others never reach";
    }
    return nullptr;
}

}  // namespace shim

#define __syncthreads() ((void)shim::barrier(false, __LINE__))
#define __syncthreads_or(vote) shim::barrier(vote, __LINE__)

// For whole warps only, so the mask is taken to be full.
template <class Real>
Real __shfl_down_sync(unsigned, Real value, unsigned step, unsigned width) {
    const unsigned lane = threadIdx.x % shim::WARP;
    shim::self().offered = value;
    shim::self().source_lane = lane % width + step < width ? lane + step : lane;
    shim::pause(shim::State::at_shuffle);
    return Real(shim::self().received);
}

inline unsigned atomicAdd(unsigned* address, unsigned value) {
    shim::pause(shim::State::ready);
    return std::exchange(*address, *address + value);
}

inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline double rsqrt(double value) { return 1 / std::sqrt(value); }
inline float rsqrt(float value) { return 1 / std::sqrt(value); }

#define EXPORT_KERNEL(name)                                                              \
    extern "C" const char* launch_##name(unsigned blocks, unsigned block_threads,        \
                                         unsigned count, void** values, const int* kinds) { \
        return shim::launch(name, blocks, block_threads, count, values, kinds);          \
    }
