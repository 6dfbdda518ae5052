#include "window.hpp"

#include "font.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace shooter {

namespace {

constexpr int width = static_cast<int>(field.x), height = static_cast<int>(field.y) + 80;
constexpr std::size_t row_length = 103; // In small letters.
constexpr float row_height = 19;
constexpr float halo = 2; // A sprite reaches this many radii from its middle.
constexpr SDL_Color white = {235, 242, 255, 255}, grey = {116, 128, 170, 255},
                    green = {90, 255, 200, 255}, red = {255, 90, 100, 255};

/// A line that goes round the middle, at the distance `radius(i)` in its corner `i`.
std::vector<Vec> around(int corners, int turns, float (*radius)(int)) {
    std::vector<Vec> line;
    for (int i = 0; i <= corners * turns; ++i)
        line.push_back(towards(full_turn * static_cast<float>(i) / static_cast<float>(corners)) *
                       radius(i));
    return line;
}

std::vector<Vec> line_of(Shape shape) {
    switch (shape) {
    case Shape::spiral:
        return around(16, 3, [](int i) { return static_cast<float>(i) / 44; });
    case Shape::ship:
        return {{1.2F, 0},   {0.1F, 0.4F},  {-0.9F, 1}, {-0.5F, 0},
                {-0.9F, -1}, {0.1F, -0.4F}, {1.2F, 0},  {-0.5F, 0}};
    case Shape::dart:
        return {{1.2F, 0}, {-0.9F, 0.8F}, {-0.4F, 0}, {-0.9F, -0.8F}, {1.2F, 0}};
    case Shape::star:
        return around(8, 1, [](int i) { return i % 2 == 0 ? 1.1F : 0.45F; });
    case Shape::hexagon:
        return around(6, 2, [](int i) { return i <= 6 ? 1 : 0.5F; });
    case Shape::tile:
        return {{0.8F, 0.8F},  {-0.8F, 0.8F}, {-0.8F, -0.8F},
                {0.8F, -0.8F}, {0.8F, 0.8F},  {-0.8F, -0.8F}};
    case Shape::streak:
        return {{-1, 0}, {1, 0}};
    default:
        return around(24, 1, [](int) { return 1.F; });
    }
}

float distance_to(std::span<const Vec> line, Vec point) {
    float nearest = halo;
    for (std::size_t i = 1; i != line.size(); ++i) {
        const Vec from = line[i - 1], edge = line[i] - from;
        const float along = std::clamp(dot(point - from, edge) / dot(edge, edge), 0.F, 1.F);
        nearest = std::min(nearest, length(from + edge * along - point));
    }
    return nearest;
}

} // namespace

Window::Window() {
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(width, height, SDL_WINDOW_RESIZABLE, &window_, &renderer_) != 0)
        throw std::runtime_error{std::string{"can't open a window: "}.append(SDL_GetError())};
    SDL_SetWindowTitle(window_, "Ontic shooter");
    SDL_RenderSetLogicalSize(renderer_, width, height);
    SDL_SetRenderDrawBlendMode(renderer_, SDL_BLENDMODE_BLEND);
}

Window::~Window() {
    SDL_DestroyRenderer(renderer_);
    SDL_DestroyWindow(window_);
    SDL_Quit();
}

SDL_Keycode Window::next_key() {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (event.type == SDL_QUIT) return SDLK_ESCAPE;
        if (event.type == SDL_KEYDOWN && event.key.repeat == 0) return event.key.keysym.sym;
    }
    return SDLK_UNKNOWN;
}

Controls Window::held() {
    const auto axis = [down = SDL_GetKeyboardState(nullptr)](int less, int more) {
        return static_cast<float>(down[more] - down[less]);
    };
    Controls held;
    held.move = {axis(SDL_SCANCODE_A, SDL_SCANCODE_D), axis(SDL_SCANCODE_W, SDL_SCANCODE_S)};
    held.aim = {axis(SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT),
                axis(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN)};
    int x = 0, y = 0;
    held.fire_at_pointer = (SDL_GetMouseState(&x, &y) & SDL_BUTTON_LMASK) != 0;
    SDL_RenderWindowToLogical(renderer_, x, y, &held.pointer.x, &held.pointer.y);
    return held;
}

void Window::show(const Picture& picture, std::string_view engine, const Status& status) {
    SDL_SetRenderDrawColor(renderer_, 7, 8, 22, 255);
    SDL_RenderClear(renderer_);
    for (int line = 0; line < width; line += 40) {
        const SDL_Color colour =
            line % 160 == 0 ? SDL_Color{24, 28, 68, 255} : SDL_Color{14, 16, 42, 255};
        fill({static_cast<float>(line), 0}, {1, field.y}, colour);
        fill({0, static_cast<float>(line)}, {field.x, 1}, colour);
    }
    for (const auto& [look, sprites] : picture.batches) draw(look, sprites);

    write(std::to_string(picture.score.points), {field.x / 2, 20}, 5, white, 0.5F);
    write(std::string{"wave "}.append(std::to_string(picture.score.wave())), {field.x - 20, 24}, 3,
          white, 1);
    for (unsigned pip = 0; pip != Player{}.health.left; ++pip) {
        const SDL_Color lit = picture.health > 3 ? green : red;
        fill({20 + 18 * static_cast<float>(pip), 24}, {12, 21},
             pip < picture.health ? lit : SDL_Color{40, 46, 84, 255});
    }
    if (picture.health == 0) {
        fill({0, field.y / 2 - 90}, {field.x, 180}, {7, 8, 22, 210});
        write("game over", field * 0.5F - Vec{0, 60}, 10, red, 0.5F);
        write("press enter", field * 0.5F + Vec{0, 40}, 3, white, 0.5F);
    }

    if (!status.level_error.empty()) {
        const std::string_view error =
            std::string_view{status.level_error}.substr(0, 4 * row_length);
        const std::size_t rows = (error.size() + row_length - 1) / row_length;
        const float top = field.y - 20 - row_height * static_cast<float>(rows);
        fill({0, top}, {field.x, field.y - top}, {48, 8, 20, 225});
        write_rows(error, top + 12, red);
    }

    fill({0, field.y}, {field.x, 80}, {13, 15, 36, 255});
    fill({0, field.y}, {field.x, 2}, {50, 70, 170, 255});
    write("WASD move   arrows/mouse fire   P pause   F5 save   F9 load   tab next backend",
          {20, field.y + 14}, 2, grey);
    write(std::string{status.paused ? "paused on " : "on "}.append(engine),
          {field.x - 20, field.y + 14}, 2, green, 1);
    write_rows(status.notice, field.y + 40, status.is_error ? red : white);
    SDL_RenderPresent(renderer_);
    wait_for_refresh();
}

/// Presenting doesn't wait where there is no vsync, as in a software renderer or a hidden window.
void Window::wait_for_refresh() {
    SDL_DisplayMode mode{};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window_), &mode);
    const auto least = static_cast<Uint64>(950 / (mode.refresh_rate > 0 ? mode.refresh_rate : 60));
    const Uint64 taken = SDL_GetTicks64() - shown_at_;
    if (taken < least) SDL_Delay(static_cast<Uint32>(least - taken));
    shown_at_ = SDL_GetTicks64();
}

/// Paints a neon tube along the shape: white at its core, and coloured where it glows.
SDL_Texture* Window::texture_for(const Look& look) {
    SDL_Texture*& texture = textures_[look];
    if (texture != nullptr) return texture;
    constexpr int size = 96;
    const std::vector<Vec> line = line_of(look.shape);
    const float thinness = look.shape == Shape::streak ? 30 : 170;
    std::vector<Uint8> pixels;
    for (int i = 0; i != size * size; ++i) {
        const int column = i % size, row = i / size;
        const Vec point =
            (Vec{static_cast<float>(column), static_cast<float>(row)} * (2.F / (size - 1)) -
             Vec{1, 1}) *
            halo;
        const float away = distance_to(line, point);
        const float core = std::exp(-away * away * thinness);
        const float glow =
            0.55F * std::exp(-away * 3) * std::clamp((halo - length(point)) * 2, 0.F, 1.F);
        for (const float part : look.colour)
            pixels.push_back(
                static_cast<Uint8>(std::min(part * (glow + core * 0.6F) + 60 * core, 255.F)));
        pixels.push_back(255);
    }
    texture =
        SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, size, size);
    SDL_UpdateTexture(texture, nullptr, pixels.data(), size * 4);
    // Light adds up the same in any order, so the picture doesn't depend on the backend's.
    SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_ADD);
    return texture;
}

void Window::draw(const Look& look, std::span<const Sprite> sprites) {
    std::vector<SDL_Vertex> vertices;
    for (const auto& [place, brightness] : sprites) {
        const Vec along = towards(place.angle) * (place.radius * halo),
                  across = {-along.y, along.x};
        const bool in_sight = length(place.at) + length(along) < 2 * field.x && brightness > 0;
        if (!in_sight) continue; // Also if any of them is no number.
        const SDL_Color tint = {255, 255, 255, static_cast<Uint8>(brightness * 255)};
        for (const Vec corner : {Vec{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
            const Vec at = place.at + along * (2 * corner.x - 1) + across * (2 * corner.y - 1);
            vertices.push_back({{at.x, at.y}, tint, {corner.x, corner.y}});
        }
    }
    SDL_RenderGeometry(renderer_, texture_for(look), vertices.data(),
                       static_cast<int>(vertices.size()), nullptr, 0);
}

void Window::fill(Vec corner, Vec size, SDL_Color colour) {
    const SDL_FRect area = {corner.x, corner.y, size.x, size.y};
    SDL_SetRenderDrawColor(renderer_, colour.r, colour.g, colour.b, colour.a);
    SDL_RenderFillRectF(renderer_, &area);
}

void Window::write(std::string_view text, Vec at, float scale, SDL_Color colour, float anchor) {
    at.x -= std::round(anchor * scale * static_cast<float>(text.size() * 6 - 1));
    std::vector<SDL_FRect> dots;
    for (std::size_t x = 0; x != text.size() * 6; ++x) {
        for (std::size_t y = 0; y != 7; ++y) {
            const Vec corner = at + Vec{static_cast<float>(x), static_cast<float>(y)} * scale;
            if (is_inked(text[x / 6], x % 6, y)) dots.push_back({corner.x, corner.y, scale, scale});
        }
    }
    SDL_SetRenderDrawColor(renderer_, colour.r, colour.g, colour.b, colour.a);
    SDL_RenderFillRectsF(renderer_, dots.data(), static_cast<int>(dots.size()));
}

void Window::write_rows(std::string_view text, float top, SDL_Color colour) {
    for (std::size_t from = 0; from < text.size() && top + 14 <= height; from += row_length) {
        write(text.substr(from, row_length), {20, top}, 2, colour);
        top += row_height;
    }
}

} // namespace shooter
