#include <ontic/schedule/executor.hpp>

#include <cstdio>

#include <pthread.h>

// A pool that is refused its threads, in a program without exceptions, as on WebAssembly.

int main() {
#if !defined(__EMSCRIPTEN__)
    pthread_attr_t impossible;
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, std::size_t{1} << 60U);
    pthread_setattr_default_np(&impossible);
#endif
    ontic::ThreadPool pool{2};
    std::size_t sum = 0;
    pool.run(
        5, [](void* total, std::size_t i) noexcept { *static_cast<std::size_t*>(total) += i; },
        &sum);
    std::printf("%zu thread, sum %zu\n", pool.threads(), sum);
    return pool.threads() == 1 && sum == 10 ? 0 : 1;
}
