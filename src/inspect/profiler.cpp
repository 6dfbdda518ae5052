#include "platform/files.hpp"
#include "recorder.hpp"

namespace ontic {

using namespace detail::inspection;

Profiler::Profiler(ProfilerOptions options)
    : recorder_(std::make_unique<Recorder>(options.zones)) {}
Profiler::Profiler(Profiler&& other) noexcept = default;
Profiler& Profiler::operator=(Profiler&& other) noexcept = default;
Profiler::~Profiler() = default;

void Profiler::attach_all(Schedulers schedulers) { recorder_->attach(schedulers); }

std::vector<SystemTime> Profiler::take_times() {
    Times times;
    recorder_->take_times(times);
    std::vector<std::string> names = recorder_->names();
    std::vector<SystemTime> systems;
    for (std::size_t i = 0; i != times.systems.size(); ++i) {
        if (times.systems[i] >= 0) systems.push_back({std::move(names[i]), times.systems[i]});
    }
    return systems;
}

std::string Profiler::trace() const { return trace_of(recorder_->recording()); }

Result<void> Profiler::write_trace(const std::filesystem::path& path) const {
    return detail::catch_bad_alloc([&] { return detail::replace_file(path, trace()); });
}

} // namespace ontic
