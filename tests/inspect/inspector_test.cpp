#include <ontic/inspect.hpp>
#include <ontic/io.hpp>
#include <ontic/ontic.hpp>

#include <gtest/gtest.h>
#include <httplib.h>

#include <csignal>
#include <cstdio>
#include <future>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

// The inspector as a game calls it. The Python tests have it as the page does.

namespace {

using ontic::Entity;
using ontic::Inspector;
using ontic::World;

struct Layer {
    int size = 1;
    std::unique_ptr<int> texture = {};

    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"texture">(ontic::transient));
};

struct Mesh {
    std::string path;
    std::vector<Layer> layers;
};

struct Skin {
    std::string path;
    std::vector<Layer> layers;
};

ontic::Result<void> install(World& world, Entity entity, Skin skin) {
    if (skin.path != "missing") return world.set(entity, std::move(skin));
    return ontic::Error::join(ontic::ErrorCode::io, {"it stays ", world.find<Skin>(entity)->path});
}

bool is_flat(const Mesh& mesh) {
    if (mesh.path == "corrupt" || mesh.layers.empty()) throw std::runtime_error{"no mesh"};
    return mesh.layers.size() == 1;
}

struct Model {
    Mesh mesh;
    Skin skin;
    bool flat = false;

    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"skin">(ontic::custom(install)),
                          ontic::field<"flat">(ontic::computed<"mesh">(is_flat)));
};

ontic::Result<void> install_if_found(World& world, Entity entity, Skin& skin) {
    if (skin.path == "missing") return ontic::Error{ontic::ErrorCode::io, "there is no such file"};
    return world.set(entity, std::move(skin));
}

struct Decal {
    Skin skin;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"skin">(ontic::custom(install_if_found)));
};

struct Twin {
    int value = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::name<"Mesh">);
};

struct Paint {
    std::string colour;
    int handle = 0;

    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::share, ontic::field<"handle">(ontic::transient));
};

constexpr auto schema = ontic::schema<Model, Decal, Paint, ontic::Resource<Mesh>>();

std::vector<Layer> loaded_layers() {
    std::vector<Layer> layers(1);
    layers[0].texture = std::make_unique<int>(7);
    return layers;
}

/// Calls `update` until the request is answered, and gives the reply's body.
std::string ask(Inspector& inspector, const std::string& verb, const std::string& body = "{}") {
    const std::string& url = inspector.url();
    const std::size_t root = url.find('/', sizeof "http://");
    auto reply = std::async(std::launch::async, [&] {
        httplib::Client client{url.substr(0, root)};
        client.set_read_timeout(120);
        const auto response = client.Post(url.substr(root) + "api/" + verb, body, "text/plain");
        return response ? response->body : "no reply";
    });
    while (reply.wait_for(std::chrono::milliseconds{1}) != std::future_status::ready)
        static_cast<void>(inspector.update());
    return reply.get();
}

testing::AssertionResult has(const std::string& text, std::string_view part) {
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << part << " is not in\n" << text;
}

TEST(Inspector, AttachesInOneLineWithOrWithoutSchedules) {
    World world;
    Inspector inspector = ontic::inspect(world, schema).value();
    EXPECT_TRUE(has(ask(inspector, "status"), R"("backend":"ontic::World","schedules":0)"));

    ontic::Schedule steps{world};
    ontic::Schedule drawing{world};
    drawing.add("draw", [] {});
    inspector = ontic::inspect({.print_url = false}, world, schema, steps, drawing).value();
    EXPECT_TRUE(has(ask(inspector, "status"), R"("schedules":2)"));
    drawing.run(0).value();
    EXPECT_TRUE(has(inspector.profiler().trace(), "draw"));

    inspector.detach();
    steps.add("later", [] {});
    steps.run(0).value();
    EXPECT_FALSE(has(inspector.profiler().trace(), "later"));
}

TEST(Inspector, NeedNotProfile) {
    World world;
    ontic::Schedule schedule{world};
    schedule.add("draw", [] {});
    Inspector inspector =
        ontic::inspect({.profile = false, .print_url = false}, world, schema, schedule).value();
    schedule.run(0).value();
    EXPECT_TRUE(has(ask(inspector, "status"), R"("profiles":false)"));
    EXPECT_TRUE(has(ask(inspector, "profile"), R"("systems":[])"));
}

TEST(Inspector, ListensWhereItIsTold) {
    Inspector inspector = Inspector::start({.address = "localhost", .print_url = false}).value();
    EXPECT_TRUE(inspector.url().starts_with("http://localhost:"));
    EXPECT_TRUE(has(ask(inspector, "status"), R"("backend":"")"));
    EXPECT_EQ(Inspector::start({.address = ""}).error().code(), ontic::ErrorCode::invalid_argument);
}

TEST(Inspector, LeavesTheGamesSignalHandlerAlone) {
    void (*const handler)(int) = [](int) {};
    const auto before = std::signal(SIGPIPE, handler);
    const Inspector inspector = Inspector::start({.print_url = false}).value();
    EXPECT_EQ(std::signal(SIGPIPE, before), handler);
}

class Edits : public testing::Test {
protected:
    std::string set(const std::string& members) {
        return ask(inspector, "set", R"({"entity": "0x0", )" + members + "}");
    }

    template <class C>
    void expect_untouched(Entity entity) {
        const C& value = *world.find<C>(entity);
        EXPECT_EQ(value.path, "good");
        ASSERT_EQ(value.layers.size(), 1U);
        EXPECT_NE(value.layers[0].texture, nullptr);
    }

    World world;
    Entity model = world.spawn(Model{{"good", loaded_layers()}, {"good", loaded_layers()}});
    Inspector inspector = ontic::inspect({.print_url = false}, world, schema).value();
};

TEST_F(Edits, KeepTransientMembers) {
    EXPECT_EQ(set(R"("component": "mesh", "path": ["path"], "text": "other")"), "{}");
    EXPECT_EQ(world.find<Mesh>(model)->path, "other");
    EXPECT_NE(world.find<Mesh>(model)->layers.at(0).texture, nullptr);
}

TEST_F(Edits, OfAListKeepTheTransientMembersOfItsItems) {
    ontic::set_resource(world, Mesh{"good", loaded_layers()}).value();
    const std::string list = R"("path": ["layers"], "json": "[{\"size\": 2}, {\"size\": 1}]")";
    EXPECT_EQ(set(R"("component": "mesh", )" + list), "{}");
    EXPECT_EQ(ask(inspector, "set", R"({"resource": "Mesh", )" + list + "}"), "{}");
    for (const Mesh* mesh : {world.find<Mesh>(model), ontic::resource<Mesh>(world)}) {
        EXPECT_EQ(mesh->layers.at(0).texture, nullptr);
        EXPECT_NE(mesh->layers.at(1).texture, nullptr);
    }
}

TEST_F(Edits, OfAShareKeepItsTransientMembers) {
    const Entity other = world.spawn(Decal{});
    for (const Entity entity : {model, other}) world.set(entity, Paint{"red", 7});
    EXPECT_EQ(set(R"("component": "Paint", "path": ["colour"], "text": "blue")"), "{}");
    EXPECT_EQ(world.find<Paint>(model)->colour, "blue");
    EXPECT_EQ(world.find<Paint>(model)->handle, 7);
    EXPECT_EQ(world.find<Paint>(other)->colour, "red");
}

TEST_F(Edits, ThatACustomFunctionRefusesLoseNothing) {
    EXPECT_TRUE(
        has(set(R"("component": "skin", "path": ["path"], "text": "missing")"), "it stays good"));
    expect_untouched<Skin>(model);
    EXPECT_EQ(set(R"("component": "skin", "path": ["path"], "text": "other")"), "{}");
    EXPECT_EQ(world.find<Skin>(model)->path, "other");
    EXPECT_NE(world.find<Skin>(model)->layers.at(0).texture, nullptr);
}

TEST_F(Edits, ThatAComputedFieldThrowsOnLoseNothing) {
    for (const char* change : {R"("path": ["path"], "text": "corrupt")",
                               R"("path": ["layers"], "json": "[]")", R"("json": "{}")"}) {
        EXPECT_TRUE(has(set(std::string{R"("component": "mesh", )"} + change), "no mesh"));
        expect_untouched<Mesh>(model);
    }
}

TEST_F(Edits, OfAWatchedFileThatACustomFunctionRefusesLoseNothing) {
    const std::string path = testing::TempDir() + std::to_string(std::random_device{}()) + ".json";
    const auto write = [&](const char* skin) {
        World level;
        level.find<Skin>(level.spawn(Decal{{"", loaded_layers()}}))->path = skin;
        ontic::save(level, schema, path).value();
    };
    write("good");
    ontic::Watch watch = ontic::watch(world, schema, path).value();
    const Entity decal = watch.report().entities()[0];
    world.find<Skin>(decal)->layers = loaded_layers();
    write("missing");
    ASSERT_FALSE(watch.apply());
    expect_untouched<Skin>(decal);
    std::remove(path.c_str());
}

TEST_F(Edits, GoToTheEarlierBackendAfterAFailedAttach) {
    World other;
    const ontic::Result<void> attached = inspector.attach(other, ontic::schema<Mesh, Twin>());
    ASSERT_FALSE(attached);
    EXPECT_TRUE(has(attached.error().message(), "Mesh"));
    EXPECT_EQ(set(R"("component": "mesh", "path": ["path"], "text": "other")"), "{}");
    EXPECT_EQ(world.find<Mesh>(model)->path, "other");
}

TEST_F(Edits, MayHaveAnObserverDetach) {
    const ontic::Subscription observer =
        world.on_remove<Mesh>([&](Entity, const Mesh&) { inspector.detach(); });
    EXPECT_EQ(ask(inspector, "destroy", R"({"entity": "0x0"})"), "{}");
    EXPECT_TRUE(has(ask(inspector, "entities"), "no backend is attached"));
}

} // namespace
