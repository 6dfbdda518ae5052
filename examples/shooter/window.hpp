#pragma once

#include "game.hpp"

#include <SDL.h>

#include <map>
#include <span>
#include <string>
#include <string_view>

namespace shooter {

/// What the window says besides the picture.
struct Status {
    std::string notice;
    bool is_error = false;
    bool paused = false;
    std::string level_error; ///< Stays up for as long as the level's file is broken.
};

/// The keyboard, the mouse and the screen. It knows nothing of entities.
class Window {
public:
    Window(); ///< Throws if there is no display.
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// The next key that was pressed, or `SDLK_UNKNOWN`. Closing the window counts as Escape.
    SDL_Keycode next_key();
    Controls held();
    /// Takes about as long as one refresh of the display.
    void show(const Picture& picture, std::string_view engine, const Status& status);

private:
    SDL_Texture* texture_for(const Look& look);
    void draw(const Look& look, std::span<const Sprite> sprites);
    void fill(Vec corner, Vec size, SDL_Color colour);
    /// `anchor` says where `at` is in the text: 0 at its left end, and 1 at its right.
    void write(std::string_view text, Vec at, float scale, SDL_Color colour, float anchor = 0);
    void write_rows(std::string_view text, float top, SDL_Color colour);
    void wait_for_refresh();

    SDL_Window* window_ = nullptr;
    SDL_Renderer* renderer_ = nullptr;
    Uint64 shown_at_ = 0;                   ///< In milliseconds.
    std::map<Look, SDL_Texture*> textures_; ///< The renderer owns them.
};

} // namespace shooter
