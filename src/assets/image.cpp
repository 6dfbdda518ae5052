#include "image.hpp"

#include "bytes.hpp"
#include "files.hpp"

#include <ontic/assets/file_loader.hpp>

namespace ontic::detail {

Result<ontic::Image> read_image(std::string_view bytes, Budget& budget, ImageRead wanted) {
    if (is_png(bytes)) return read_png(bytes, budget, wanted);
    if (is_jpeg(bytes)) return read_jpeg(bytes, budget, wanted);
    return mistyped(bytes, "PNG or JPEG");
}

Result<AssetDocument> decode_image(std::string&& bytes, AssetFiles& files) {
    return read_image(bytes, files.output).transform([](ontic::Image&& image) -> AssetDocument {
        return std::make_shared<ontic::Image>(std::move(image));
    });
}

} // namespace ontic::detail
