#include <ontic/adapters/bridge/source.hpp>

#include <memory>
#include <vector>

namespace ontic::detail {

namespace {

/// Rust is asked for each table in turn.
class ForeignSource final : public BlockSource {
public:
    ForeignSource(Connection& connection, const QueryRequest& request,
                  bool (*reserved)(void* backend, Entity entity), std::pmr::memory_resource& memory)
        : connection_(connection), request_(request), reserved_(reserved),
          // One place more than there are terms, so that each array has an address.
          in_world_(array_in<const ForeignColumn*>(memory, request.terms.size() + 1)),
          terms_(array_in<abi::Term>(memory, request.terms.size() + 1)),
          cells_(array_in<std::byte*>(memory, request.terms.size() + 1)) {
        for (std::size_t i = 0; i != request.terms.size(); ++i) {
            const QueryTerm& term = request.terms[i];
            const Match match = term.stored();
            if (match == Match::any) continue;
            // Sound: it is the adapter's `native_type`.
            const auto* const native = static_cast<const ForeignType*>(term.native);
            in_world_[i] = &connection.column(
                native != nullptr ? *native : connection.foreign(*term.component));
            terms_[i] = {in_world_[i]->stored.token,
                         match == Match::maybe     ? abi::Presence::optional
                         : match == Match::without ? abi::Presence::excluded
                                                   : abi::Presence::required,
                         term.written && term.scopes == 0};
        }
    }

    bool next(QueryBlock& block, BlockColumn* room) override {
        abi::TableView rows;
        do {
            if (!connection_.api().next_table(connection_.handle(), {terms_, request_.terms.size()},
                                              false, &position_, &rows, cells_))
                return false;
            if (rows.bare) keep_bare(rows);
        } while (rows.count == 0);
        block = {rows.entities, room, 0, rows.count}; // An Entity is the engine's own bits.
        for (std::size_t i = 0; i != request_.terms.size(); ++i) {
            if (in_world_[i] == nullptr || !request_.terms[i].fetched()) continue;
            const abi::Stored& stored = in_world_[i]->stored;
            if (in_world_[i]->type->empty) {
                const bool held =
                    cells_[i] != nullptr || request_.terms[i].stored() == Match::fetch;
                room[i] = {held ? this : nullptr};
            } else {
                room[i] = {cells_[i], nullptr, static_cast<std::uint32_t>(stored.size),
                           stored.boxed};
                if (stored.boxed && cells_[i] != nullptr) block.plain = false;
            }
        }
        return true;
    }

    BlockSource* copy(std::pmr::memory_resource& memory) const override {
        auto* made = make_in<ForeignSource>(memory, connection_, request_, reserved_, memory);
        made->position_ = position_;
        made->bare_ = bare_;
        return made;
    }

private:
    /// The handle of a queued spawn is such an entity: it moves their list, and isn't to be
    /// visited.
    void keep_bare(abi::TableView& rows) {
        if (!bare_) bare_ = std::make_shared<std::vector<std::vector<std::uint64_t>>>();
        auto& kept = bare_->emplace_back(rows.entities, rows.entities + rows.count);
        std::erase_if(kept, [&](std::uint64_t bits) {
            return reserved_(request_.backend, Entity::from_bits(bits));
        });
        rows = {kept.data(), kept.size(), true};
    }

    Connection& connection_;
    QueryRequest request_;
    bool (*reserved_)(void* backend, Entity entity);
    const ForeignColumn** in_world_;
    abi::Term* terms_;
    std::byte** cells_;
    std::uint64_t position_ = 0;
    std::shared_ptr<std::vector<std::vector<std::uint64_t>>> bare_;
};

} // namespace

BlockSource& open_foreign_blocks(Connection& connection, const QueryRequest& request,
                                 bool (*reserved)(void* backend, Entity entity),
                                 std::pmr::memory_resource& memory) {
    return *make_in<ForeignSource>(memory, connection, request, reserved, memory);
}

} // namespace ontic::detail
