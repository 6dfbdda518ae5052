#include "files.hpp"
#include "support/results.hpp"

#include <ontic/adapters/godot.hpp>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace godot_parser_test {

using namespace test;
using ontic::ErrorCode;
using ontic::godot::Scene;

const std::string head = "[gd_scene format=3]\n[node name=\"Root\" type=\"Node\"]\n";

TEST(GodotParser, AFaultHasItsFileLineAndCause) {
    const std::pair<std::string, const char*> cases[] = {
        {"", "1: the file is empty"},
        {"\xff\xfe[", "1: the file is UTF-16"},
        {"RSRC", "1: this is no text scene"},
        {"[gd_resource format=3]", "1: this is no text scene"},
        {"\n[gd_scene format=5]", "2: the format is '5'"},
        {"[gd_scene format=3]", "1: the scene has no node"},
        {"[gd_scene format=3\n[node]", "2: expected an attribute or ']'"},
        {head + "a = \"open\n\n", "3: the string that starts here has no end"},
        {head + "a = [1,\n2", "3: the '[' here is never closed"},
        {head + "a = [1\n2]", "4: expected ',' or ']', and found '2'"},
        {head + "a = {\"b\" 1}", "3: expected ':'"},
        {head + "a = word", "3: word is no value"},
        {head + "a = 1.2.3", "3: expected the end of a number"},
        {head + R"(a = "\u12")", "3: a string has a malformed"},
        {head + "<<<<<<< HEAD\n", "3: expected '=' after <<<<<<< HEAD"},
        {head + "a = ExtResource(\"9\")", "3: ExtResource names no resource"},
        {head + "a = " + std::string(200'000, '['), "3: values nest more than 128 deep"},
        {head + "[ext_resource path=\"a\"]", "3: the resource has no id"},
        {head + R"([node type="Node" parent="."])", "3: the node has no name"},
        {head + R"([node name="A" type="Node"])", "3: the node A has no parent"},
        {head + R"([node name="A" type="Node" parent=".."])", "3: the parent .. is no path"},
        {R"([gd_scene format=3][node name="A"])", "1: the root A has no type"},
        {head + "[node name=\"A\" type=\"Node\" parent=\".\"]\n[node name=\"A\" type=\"Node\" "
                "parent=\".\"]",
         "4: there are two nodes at A"},
    };
    for (const auto& [text, cause] : cases)
        EXPECT_TRUE(fails(Scene::parse(text, "a.tscn"), ErrorCode::invalid_argument,
                          std::string{"a.tscn:"} + cause));
}

TEST(GodotParser, TheLimitOnDepthIsTheSameForSavingAndLoading) {
    struct Link {};
    Scene scene;
    ontic::Entity last;
    const auto deepen = [&] {
        const ontic::Entity next = *ontic::spawn_into(scene, Link{});
        ontic::set_parent(scene, next, std::exchange(last, next)).value();
    };
    for (int i = 0; i != 1024; ++i) deepen();
    const std::string text = scene.text().value();
    EXPECT_EQ(Scene::parse(text).value().node_count(), 1025U);
    deepen();
    EXPECT_TRUE(fails(scene.text(), ErrorCode::unsupported, "1024 deep"));
    std::string path = "Link";
    for (int i = 1; i != 1024; ++i) path += "/Link";
    EXPECT_TRUE(
        fails(Scene::parse(text + "[node name=\"A\" type=\"Node\" parent=\"" + path + "\"]"),
              ErrorCode::invalid_argument, "1024 deep"));
}

TEST(GodotParser, CrlfAndAByteOrderMarkAreKeptAndFollowed) {
    const std::string text =
        "\xef\xbb\xbf" + replaced(contents_of(godot_corpus / "format_2.tscn"), "\n", "\r\n");
    Scene scene = Scene::parse(text).value();
    EXPECT_EQ(scene.text().value(), text);
    ontic::find<ontic::godot::Transform2D>(scene, scene.find_node("Hero/Shape"))->rotation = 1;
    EXPECT_EQ(scene.text().value(),
              replaced(text, "SubResource( 1 )\r\n", "SubResource( 1 )\r\nrotation = 1.0\r\n"));
}

TEST(GodotParser, ACommentEndsAtALoneCarriageReturn) {
    const std::string text = replaced(contents_of(godot_corpus / "format_3.tscn"), "\n", "\r");
    EXPECT_EQ(Scene::parse(text).value().node_count(), 5U);
}

TEST(GodotParser, AFailedLoadOrSaveNamesTheFileAndChangesNothing) {
    struct Raw {
        void* pointer;
    };
    const Folder folder;
    EXPECT_TRUE(
        fails(Scene::load(folder.path / "none.tscn"), ErrorCode::io, "none.tscn: can't be read"));
    EXPECT_TRUE(fails(Scene::load(folder.path), ErrorCode::io, "can't be read"));
    Scene scene = Scene::parse(head).value();
    EXPECT_TRUE(
        fails(scene.save(folder.path / "no" / "a.tscn"), ErrorCode::io, "can't be written"));
    EXPECT_TRUE(fails(scene.save(folder.path), ErrorCode::io, "can't be written"));
    ASSERT_TRUE(ok(scene.save(folder.path / "a.tscn")));
    ontic::set(scene, scene.find_node("."), Raw{}).value();
    EXPECT_TRUE(fails(scene.save(folder.path / "a.tscn"), ErrorCode::unsupported,
                      "Root can't be saved: Raw holds void"));
    EXPECT_EQ(contents_of(folder.path / "a.tscn"), head);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator{folder.path}, {}), 1);
}

TEST(GodotParser, AFilesNameIsUtf8InAnError) {
    const Folder folder;
    folder.write("\xe5\xb1\xb1.tscn", "[gd_scene format=3]");
    EXPECT_TRUE(fails(Scene::load(folder.path / u8"\u5c71.tscn"), ErrorCode::invalid_argument,
                      "\xe5\xb1\xb1.tscn:1: "));
}

// The fuzzer's checks end the program where they fail.
TEST(GodotParser, TheFuzzersCorpusAndEachOfItsPrefixesHold) {
    std::size_t files = 0;
    for (const auto& file : std::filesystem::directory_iterator{godot_corpus}) {
        const std::string text = contents_of(file.path());
        for (std::size_t size = 0; size <= text.size(); ++size)
            LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(text.data()), size);
        ++files;
    }
    EXPECT_GE(files, 2U);
}

} // namespace godot_parser_test
