#pragma once

#include <ontic/assets/loader.hpp>
#include <ontic/assets/media.hpp>
#include <ontic/assets/model.hpp>

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace ontic {

/// Teaches `FileLoader` a type of your own. Specialise it with
/// `static Result<T> decode(std::string_view bytes)`, which several workers may run at once.
template <class T>
struct AssetDecoder {};

namespace detail {

class AssetFiles;
class AssetCache;

/// What a file decodes to. Several assets may be parts of it.
using AssetDocument = std::shared_ptr<const void>;

/// How to get one type of asset from a file.
struct AssetFormat {
    const TypeInfo* type;
    const TypeInfo* document;
    Result<AssetDocument> (*decode)(std::string&& bytes, AssetFiles& files);
    /// Null if the asset is the whole document.
    Result<AssetDocument> (*select)(const AssetDocument& document, std::string_view fragment);
    AssetContent (*wrap)(AssetDocument part);
};

Result<AssetDocument> decode_model(std::string&& bytes, AssetFiles& files);
Result<AssetDocument> decode_audio(std::string&& bytes, AssetFiles& files);
Result<AssetDocument> decode_image(std::string&& bytes, AssetFiles& files);
Result<AssetDocument> select_animation(const AssetDocument& document, std::string_view fragment);

template <class T>
concept HasDecoder = requires(std::string_view bytes) {
    { AssetDecoder<T>::decode(bytes) } -> std::same_as<Result<T>>;
};

template <class T>
concept Decodable = HasDecoder<T> || List<Model, Animation, Audio, ontic::Image>::contains<T>;

template <class T>
AssetContent wrap_part(AssetDocument part) {
    // Sound: a format's decode or select gives its own type.
    return asset_content<T>(std::static_pointer_cast<const T>(std::move(part)));
}

template <class T>
Result<AssetDocument> decode_own(std::string&& bytes, AssetFiles& /*files*/) {
    AssetDocument document;
    // Caught here, since the library may have been built without exceptions.
    Result<void> decoded = catch_all([&] {
        return AssetDecoder<T>::decode(bytes).transform(
            [&](T&& value) { document = std::make_shared<T>(std::move(value)); });
    });
    if (!decoded) return std::move(decoded).error();
    return document;
}

template <class T>
constexpr AssetFormat format_of() noexcept {
    constexpr const TypeInfo* type = &type_info_of<T>;
    if constexpr (HasDecoder<T>) {
        return {type, &type_info_of<AssetDecoder<T>>, &decode_own<T>, nullptr, &wrap_part<T>};
    } else if constexpr (std::is_same_v<T, Animation>) {
        return {type, &type_info_of<Model>, &decode_model, &select_animation, &wrap_part<T>};
    } else if constexpr (std::is_same_v<T, Model>) {
        return {type, type, &decode_model, nullptr, &wrap_part<T>};
    } else if constexpr (std::is_same_v<T, Audio>) {
        return {type, type, &decode_audio, nullptr, &wrap_part<T>};
    } else {
        return {type, type, &decode_image, nullptr, &wrap_part<T>};
    }
}

} // namespace detail

struct FileLoaderOptions {
    /// Workers. 0 is one fewer than the machine's cores, at least 1 and at most 4.
    unsigned threads = 0;
    /// The most that one file may take once decoded, and also the most that may be read for it.
    /// Each of a model's textures counts as a file, and together they may take eight times this.
    std::size_t size_limit = std::size_t{256} << 20U;
    /// How often a thread looks for changed files. With 0 only `rescan` does.
    std::chrono::milliseconds watch_interval{500};
};

/// A file that was decoded again because it changed.
struct AssetReload {
    std::string path;
    Result<void> outcome; ///< After a failure, its assets keep what they had.
};

/// Loads the files under one folder, on worker threads: a `Model` from glTF or GLB, an `Animation`
/// from the same as "file.glb#clip", `Audio` from what libsndfile reads, and an `Image` from PNG or
/// JPEG. A file is decoded once for all who ask, and freed with the last handle into it.
///
/// Any thread may call any member. It needs the target `ontic::assets`.
class FileLoader {
public:
    template <class T>
    using Handle = std::shared_ptr<const T>;

    explicit FileLoader(const std::filesystem::path& root, const FileLoaderOptions& options = {});
    FileLoader(const FileLoader&) = delete;
    FileLoader& operator=(const FileLoader&) = delete;
    /// Lets the workers end the files that they are on, and fails all other loads as `cancelled`.
    /// Assets that are ready stay so.
    ~FileLoader();

    template <detail::Decodable T>
    void load(const AssetRequest<T>& request) {
        enqueue(detail::RequestAccess::ticket(request), detail::format_of<T>());
    }

    /// Call once a frame, while no other thread reads an asset. Swaps in what was reloaded, and
    /// resumes the coroutines whose assets have come. With neither to do, it reads one flag.
    std::vector<AssetReload> poll();

    /// Looks for changed files now, and queues them.
    void rescan();
    /// Blocks until the workers have nothing to do.
    void wait();

    /// How many times a file has been decoded, with or without success.
    [[nodiscard]] std::uint64_t files_decoded() const noexcept;

private:
    void enqueue(detail::AssetTicket& ticket, const detail::AssetFormat& format);

    std::unique_ptr<detail::AssetCache> cache_;
};

} // namespace ontic
