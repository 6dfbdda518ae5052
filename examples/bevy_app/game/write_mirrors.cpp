#include "kinds.hpp"

#include <fstream>
#include <iostream>

int main(int count, char** arguments) {
    const ontic::Result<std::string> source = ontic::bevy::Mirrors{}.kinds<Ball>().rust_source();
    if (count != 2 || !source) {
        std::cerr << (source ? "Usage: write_mirrors FILE" : source.error().message()) << '\n';
        return 1;
    }
    return std::ofstream{arguments[1]} << *source << std::flush ? 0 : 1;
}
