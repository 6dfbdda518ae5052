#pragma once

#include <ontic/adapters/bevy.hpp>

#include <string>

struct Place {
    float x = 0;
    float height = 0;
};

struct Velocity {
    float x = 0;
    float up = 0;
};

struct Title {
    std::string text;
};

struct Ball {
    Title title;
    Place place;
    Velocity velocity;
    int bounces = 0;
};

/// A Place is kept as the translation of Bevy's own Transform.
template <>
struct ontic::bevy::Conversion<Place> {
    using Native = Transform;
    static Place read(const Native& native) { return {native.translation.x, native.translation.y}; }
    static void write(const Place& place, Native& native) {
        native.translation.x = place.x;
        native.translation.y = place.height;
    }
};
