#include "support.hpp"

#include <ontic/integrations/eigen.hpp>
#include <ontic/integrations/glm.hpp>

namespace math_test {

using namespace test;

struct WithGlm {
    glm::vec3 position = {};
    glm::vec3 velocity = {};
    glm::quat turn = {1, 0, 0, 0};
    glm::mat<2, 3, double> frame = {};
    glm::ivec2 cell = {};
};

struct WithEigen {
    Eigen::Vector3f position = Eigen::Vector3f::Zero();
    Eigen::Vector3f velocity = Eigen::Vector3f::Zero();
    Eigen::Quaternionf turn = Eigen::Quaternionf::Identity();
    Eigen::Matrix<double, 3, 2> frame = Eigen::Matrix<double, 3, 2>::Zero();
    Eigen::MatrixXi weights;
};

template <class K>
K round_trip(const K& kind, ontic::SaveFormat format,
             std::initializer_list<std::string_view> spellings) {
    constexpr auto schema = ontic::schema<K>();
    ontic::World from;
    from.spawn(kind);
    for (const std::string_view part : spellings)
        EXPECT_NE(saved(from, schema).find(part), std::string::npos) << saved(from, schema);
    ontic::World to;
    const ontic::LoadReport report = load_text(to, schema, saved(from, schema, format)).value();
    EXPECT_EQ(ontic::hash(to, schema), ontic::hash(from, schema));
    return ontic::extract<K>(to, report.find(0)).value();
}

TEST(Glm, FieldsGoByNameAndAreSaved) {
    static_assert(
        std::is_same_v<ontic::Field<WithGlm, "velocity">, ontic::Named<"velocity", glm::vec3>>);
    const WithGlm kind = {{1, 2, 3}, {4, 5, 6}, {0.5F, 1, 2, 3}, {1, 2, 3, 4, 5, 6}, {7, 8}};
    for (const ontic::SaveFormat format : both_formats) {
        const WithGlm back = round_trip(kind, format,
                                        {R"("turn": {"x": 1.0, "y": 2.0, "z": 3.0, "w": 0.5})",
                                         R"("1": {"x": 4.0, "y": 5.0, "z": 6.0})"});
        EXPECT_TRUE(back.position == kind.position && back.velocity == kind.velocity &&
                    back.turn == kind.turn && back.frame == kind.frame && back.cell == kind.cell);
    }
}

TEST(Glm, PathsGoInside) {
    ontic::Table<WithGlm> table;
    const ontic::Entity id = table.insert(WithGlm{});
    ontic::each<"position.y", "const turn.w", "frame.1.z">(
        table, [](float& y, const float& w, double& z) { z = y = w + 1; });
    const WithGlm row = *table.remove(id);
    EXPECT_EQ(row.position, glm::vec3(0, 2, 0));
    EXPECT_EQ(row.frame[1][2], 2);
}

TEST(Eigen, FieldsGoByNameAndAreSaved) {
    static_assert(std::is_same_v<ontic::Field<WithEigen, "velocity">,
                                 ontic::Named<"velocity", Eigen::Vector3f>>);
    WithEigen kind = {
        {1, 2, 3}, {4, 5, 6}, {0.5F, 1, 2, 3}, {}, Eigen::MatrixXi{{1, 2, 3}, {4, 5, 6}}};
    kind.frame << 1, 2, 3, 4, 5, 6;
    for (const ontic::SaveFormat format : both_formats) {
        const WithEigen back =
            round_trip(kind, format,
                       {R"("turn": {"x": 1.0, "y": 2.0, "z": 3.0, "w": 0.5})",
                        R"("m01": 2.0, "m10": 3.0)", R"("rows": [[1, 2, 3], [4, 5, 6]])"});
        EXPECT_TRUE(back.position == kind.position && back.turn == kind.turn &&
                    back.frame == kind.frame && back.weights == kind.weights);
    }
    ontic::World world;
    EXPECT_TRUE(fails(
        load_text(
            world, ontic::schema<WithEigen>(),
            with_entities(
                {R"({"kind": "WithEigen", "fields": {"weights": {"columns": 2, "rows": [[1]]}}})"})),
        ontic::ErrorCode::bad_format, "don't fit"));
}

TEST(Eigen, PathsGoInside) {
    ontic::Table<WithEigen> table;
    const ontic::Entity id = table.insert(WithEigen{});
    ontic::each<"position.y", "const turn.w", "frame.m21">(
        table, [](float& y, const float& w, double& last) { last = y = w + 1; });
    const WithEigen row = *table.remove(id);
    EXPECT_EQ(row.position, Eigen::Vector3f(0, 2, 0));
    EXPECT_EQ(row.frame(2, 1), 2);
}

} // namespace math_test
