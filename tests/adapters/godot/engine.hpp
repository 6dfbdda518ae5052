#pragma once

#include "files.hpp"

#include <ontic/adapters/godot.hpp>

#include <cstdlib>
#include <vector>

// A project in a real Godot. Version 3 is found by the build. Version 4 is the program that the
// variable GODOT names, or else `godot4` or `godot` on the PATH.

namespace test {

struct InGodot : ::testing::TestWithParam<int> {
    void SetUp() override {
        if (!old()) {
            const char* given = std::getenv("GODOT");
            const std::string name = given != nullptr ? std::string{"'"} + given + "'"
                                                      : "\"$(command -v godot4 || echo godot)\"";
            if (std::system((name + " --version 2>/dev/null | grep -q '^4\\.'").c_str()) == 0)
                program = name + " --headless";
        }
#ifdef TEST_GODOT
        if (old()) program = TEST_GODOT;
#endif
        if (program.empty())
            GTEST_SKIP() << (old() ? "godot3-server was not found"
                                   : "Godot 4 was not found: put it on the PATH, or set GODOT");
        project.write("project.godot", old() ? "config_version=4\n" : "config_version=5\n");
    }

    [[nodiscard]] static bool old() { return GetParam() == 3; }
    [[nodiscard]] static ontic::godot::Format format() {
        return old() ? ontic::godot::Format::v2 : ontic::godot::Format::v3;
    }

    /// Writes a scene that is given without its heading, and in Godot 4's words.
    void write(const std::string& name, std::string text) const {
        for (const auto& [now, before] : {std::pair{"Node3D", "Spatial"},
                                          {"Transform3D", "Transform"},
                                          {"Sprite2D", "Sprite"},
                                          {"SubViewport", "Viewport"},
                                          {"position = Vector3", "translation = Vector3"}}) {
            if (old() && text.find(now) != text.npos) text = replaced(text, now, before);
        }
        project.write(name, (old() ? "[gd_scene format=2]\n" : "[gd_scene format=3]\n") + text);
    }

    [[nodiscard]] ontic::godot::Scene load(const std::string& name) const {
        return ontic::godot::Scene::load(project.path / name).value();
    }

    /// Runs a script's `main`, and gives the lines that it has passed to `say`. One that doesn't
    /// end `at_once` calls `finish`.
    [[nodiscard]] std::vector<std::string> run(const std::string& script,
                                               bool at_once = true) const {
        project.write("report.gd", R"gd(extends SceneTree
func finish():
	say("done")
	quit()
func say(text):
	print("> ", text)
func open(name):
	var packed = load("res://" + name)
	return packed.call("instantiate" if packed.has_method("instantiate") else "instance")
)gd" + script + "func _initialize():\n\tmain()\n" +
                                       (at_once ? "\tfinish()\n" : ""));
        // A script's fault may hang Godot or exit with 0, so its last line is what counts.
        const std::string folder = "'" + project.path.string() + "'";
        const std::string command = "HOME=" + folder + " LANG=en_US.UTF-8 timeout 60 " + program +
                                    " --path " + folder + " --fixed-fps 60 -s report.gd >" +
                                    folder + "/log 2>&1";
        const int status = std::system(command.c_str());
        const std::string log = contents_of(project.path / "log");
        std::vector<std::string> said;
        std::istringstream lines{log};
        for (std::string line; std::getline(lines, line);) {
            if (line.starts_with("> ")) said.push_back(line.substr(2));
        }
        const bool done = !said.empty() && said.back() == "done";
        EXPECT_TRUE(status == 0 && done && log.find("SCRIPT ERROR") == log.npos) << log;
        if (done) said.pop_back();
        return said;
    }

    Folder project;
    std::string program;
};

} // namespace test
