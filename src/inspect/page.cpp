#include "page.hpp"

namespace ontic::detail::inspection {

namespace {

struct PageFile {
    std::string_view name;
    std::string_view bytes;
};

#include "page_files.inc"

std::string_view type_of(std::string_view name) noexcept {
    if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
    return name.ends_with(".css") ? "text/css; charset=utf-8" : "text/html; charset=utf-8";
}

} // namespace

Reply page_file(std::string_view name) {
    for (const PageFile& file : files) {
        if (file.name == (name.empty() ? "index.html" : name))
            return {std::string{file.bytes}, 200, type_of(file.name)};
    }
    return Reply::refusal(404, "there is no such page");
}

} // namespace ontic::detail::inspection
