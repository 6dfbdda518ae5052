#include "image.hpp"
#include "kind/schema_index.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/world/world.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

// Taking a snapshot. Whatever can be refused is found before the old image is touched.

namespace ontic::detail {

namespace {

const ValueSet::Node* oldest_in(const ValueSet& set) noexcept {
    const ValueSet::Node* node = set.newest();
    while (node != nullptr && node->older != nullptr) node = node->older;
    return node;
}

const Lifetime* find_in(std::span<const Lifetime* const> list, const TypeInfo& type) noexcept {
    const auto found = std::ranges::find_if(
        list, [&](const Lifetime* lifetime) { return same_type(*lifetime->identity, type); });
    return found != list.end() ? *found : nullptr;
}

bool is_not_rewound(const SnapshotTypes& listed, const TypeInfo& type) noexcept {
    return std::ranges::any_of(listed.not_rewound,
                               [&](const TypeInfo* exempt) { return same_type(*exempt, type); });
}

Error unlisted_resource(std::string_view type) noexcept {
    return Error::join(ErrorCode::unlisted_component,
                       {"the resource ", type, " would not be rewound; list ontic::Resource<", type,
                        "> in the schema, or ontic::NotRewound<", type, "> to leave it alone"});
}

/// A built type is copied by the Types of its parts, whatever the schema lists.
Error uncopied_part(const Type& built) {
    std::string_view part;
    const auto is_cause = [&](const Type& inner) {
        if (inner.copy == nullptr && inner.built == nullptr) part = inner.name();
        return !part.empty();
    };
    static_cast<void>(reaches(built, is_cause, Parts::stored));
    return Error::join(ErrorCode::unsupported,
                       {built.name(), " holds a ", part,
                        ", which isn't known to be copyable; make that an aggregate of copyable "
                        "members, or a component of its own that the schema lists"});
}

class Capture {
public:
    Capture(Storage& storage, SnapshotTypes listed) noexcept
        : storage_(storage), listed_(listed), shares_(ContextAccess::shares(storage.context)),
          resources_(ContextAccess::resources(storage.context)) {}

    /// Names a resource that the schema says nothing of, or a type of which the World has a value
    /// that can't be copied.
    [[nodiscard]] Result<void> check() const {
        for (const ValueSet::Node* node = oldest_in(resources_); node != nullptr;
             node = node->newer) {
            if (find_in(listed_.resources, *node->type) == nullptr &&
                !is_left_alone(listed_, *node))
                return unlisted_resource(node->lifetime->label);
        }
        const Lifetime* refused = nullptr;
        const auto ask = [&](const Lifetime& lifetime) {
            if (refused == nullptr && lifetime.copy == nullptr) refused = &lifetime;
        };
        storage_.for_each_chunk([&](Chunk& chunk) {
            for_each_owning_column(chunk, [&](const ChunkColumn& column) {
                if (count_cells(column, chunk.size) != 0) ask(lifetime_for(*column.type));
            });
        });
        for (const StoredType* type : storage_.catalog.types()) {
            if (type->value_count != 0) ask(lifetime_for(*type));
        }
        for (const ValueSet::Node* node = shares_.newest(); node != nullptr; node = node->older)
            ask(best(*node->lifetime));
        for (const Lifetime* lifetime : listed_.resources) {
            if (resources_.find(*lifetime->identity, OwnerId::world) != nullptr) ask(*lifetime);
        }
        if (refused == nullptr) return {};
        if (refused->built != nullptr) return uncopied_part(*refused->built);
        if (std::ranges::count(listed_.resources, refused) != 0 &&
            resources_.find(*refused->identity, OwnerId::world) != nullptr) {
            return Error::join(ErrorCode::unsupported,
                               {refused->label,
                                " can't be copied; give it a copy constructor, or list "
                                "ontic::NotRewound<",
                                refused->label, "> to leave it alone"});
        }
        const bool is_listed = find_in(listed_.values, *refused->identity) != nullptr;
        return Error::join(ErrorCode::unsupported,
                           {refused->label,
                            is_listed ? " can't be copied; give it a copy constructor"
                                      : " is not trivially copyable; pass a schema that lists it"});
    }

    /// Throws what a copy or the allocator throws.
    Result<void> fill(WorldImage& image) const {
        image.complete = false;
        if (!storage_.snapshots) storage_.snapshots = Counted<SnapshotList>::make();
        if (!image.membership.is_of(storage_.snapshots)) {
            image.types.clear();
            image.membership.join(storage_.snapshots);
        }
        image.listed = listed_;
        // First, since the user's code may reserve handles for the spawns that it queues.
        if (Result<void> copied = image.index.assign(storage_.index); !copied) return copied;
        image.tick = storage_.advance();
        image.cleared = storage_.cleared;
        image.archetypes_made = storage_.catalog.archetypes_made;
        image.pools_made = storage_.pools.made();
        save_catalog(image);
        save_pools(image);
        save_rows(image);
        save_entity_shares(image);
        save_context(image);
        save_pointees(image);
        image.complete = true;
        return {};
    }

private:
    /// The schema's lifetime for the type of `known`, where that needs one.
    [[nodiscard]] const Lifetime& best(const Lifetime& known) const noexcept {
        const Lifetime* listed = known.plain ? nullptr : find_in(listed_.values, *known.identity);
        // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): lifetimes are static
        return listed != nullptr ? *listed : known;
    }
    [[nodiscard]] const Lifetime& lifetime_for(const StoredType& type) const noexcept {
        return type.info.parental ? copying_lifetime<Children> : best(*type.info.lifetime);
    }

    void save_catalog(WorldImage& image) const {
        const auto types = storage_.catalog.types();
        image.types.reserve(types.size());
        for (const StoredType* type : types.subspan(image.types.size()))
            image.types.push_back({CellStack{type->info, image.memory}});
        for (const StoredType* type : types) {
            WorldImage::Type& saved = image.types[type->number()];
            saved.lifetime = &lifetime_for(*type);
            saved.hash_misleads = type->hash_misleads;
            saved.backdated_to = type->backdated_to.load(std::memory_order_relaxed);
            saved.backdated_at = type->backdated_at.load(std::memory_order_relaxed);
            saved.polled = type->polled.load(std::memory_order_relaxed);
            saved.count = 0;
        }
        image.archetypes.clear();
        image.numbers.clear();
        image.columns.clear();
        for (const Archetype* archetype : storage_.catalog.archetypes()) {
            image.archetypes.push_back({archetype->columns.size(), archetype->fitted_remover});
            image.numbers.push_back(archetype->number());
            image.columns.insert(image.columns.end(), archetype->columns.begin(),
                                 archetype->columns.end());
        }
    }

    /// Also makes room for the rows.
    void save_pools(WorldImage& image) const {
        image.pools.clear();
        image.keys.clear();
        image.runs.clear();
        ImageCursor cursor;
        std::size_t place = 0;
        storage_.for_each_pool([&](const Pool& pool) {
            if (storage_.catalog.archetypes()[place] != pool.archetype) ++place;
            if (pool.empty() && pool.pins == 0) return;
            std::size_t rows = 0;
            for (Chunk* chunk = pool.first; chunk != nullptr && chunk->size != 0;
                 chunk = chunk->next) {
                image.runs.push_back({chunk->id, chunk->size});
                rows += chunk->size;
                cursor.entities(chunk->size);
                for (const auto* column = chunk->columns(); column->type != nullptr; ++column) {
                    cursor.column(*column, chunk->size);
                    if (!column->inert)
                        image.types[column->type->number()].count +=
                            count_cells(*column, chunk->size);
                }
            }
            for (const Membership& member : pool.key) image.keys.push_back(member.value->id());
            image.pools.push_back({pool.id, place, pool.pins, pool.key.size(), rows});
        });
        image.make_room(cursor.end());
        for (WorldImage::Type& type : image.types) {
            type.cells.rewind();
            type.cells.reserve(type.count);
        }
    }

    void save_rows(WorldImage& image) const {
        ImageCursor cursor;
        storage_.for_each_chunk([&](Chunk& chunk) {
            const std::uint32_t rows = chunk.size;
            if (rows == 0) return;
            std::memcpy(image.bytes + cursor.entities(rows), chunk.entities, rows * sizeof(Entity));
            for (const ChunkColumn* column = chunk.columns(); column->type != nullptr; ++column) {
                const std::size_t words = words_below(*column, rows);
                std::byte* cells = image.bytes + cursor.column(*column, rows);
                std::memcpy(cells - words, column->data - words, words);
                std::memcpy(cells, column->data, ImageCursor::inert_bytes(*column, rows));
            }
            for_each_owning_column(chunk, [&](const ChunkColumn& column) {
                WorldImage::Type& type = image.types[column.type->number()];
                for_each_cell(column, rows, [&](const std::byte* cell) {
                    type.cells.push_copy(*type.lifetime, cell);
                });
            });
        });
        for (WorldImage::Type& type : image.types) type.cells.destroy_leftovers();
    }

    void save_entity_shares(WorldImage& image) const {
        image.value_ids.clear();
        image.values.rewind();
        // By number, because a copy may show the World another type.
        for (std::size_t number = 0; number != image.types.size(); ++number) {
            const SharedValue* value = storage_.catalog.types()[number]->newest_value;
            while (value != nullptr && value->older != nullptr) value = value->older;
            for (; value != nullptr; value = value->newer) {
                image.value_ids.push_back(value->id());
                image.values.push(*image.types[number].lifetime, value->data);
            }
        }
        image.values.destroy_leftovers();
    }

    void save_context(WorldImage& image) const {
        image.ids = ContextAccess::ids(storage_.context).get();
        image.loads = LoadHistory::capture(ContextAccess::loads(storage_.context));

        image.shares.rewind();
        for (const ValueSet::Node* node = oldest_in(shares_); node != nullptr; node = node->newer)
            image.shares.push(best(*node->lifetime), node->value, node->owner);
        image.shares.destroy_leftovers();

        image.resources.rewind();
        for (const Lifetime* lifetime : listed_.resources) {
            if (const ValueSet::Node* node = resources_.find(*lifetime->identity, OwnerId::world))
                image.resources.push(*lifetime, node->value);
        }
        image.resources.destroy_leftovers();
    }

    /// The Type in which the pointers of such a value can be seen, or null if none matters.
    [[nodiscard]] const Type* pointing(const Lifetime& lifetime, SavedPointees& pointees) const {
        if (lifetime.plain) return nullptr;
        const Type* found = lifetime.built;
        for (const TypeRef type : listed_.pointing) {
            if (same_type(*type().identity, *lifetime.identity)) found = &type();
        }
        return found != nullptr && pointees.is_needed_for(*found) ? found : nullptr;
    }

    /// By the pointers in the copies, which are those that a restore will bring back.
    void save_pointees(WorldImage& image) const {
        image.pointees.clear();
        for (const WorldImage::Type& saved : image.types) {
            const Type* type = pointing(*saved.lifetime, image.pointees);
            for (std::size_t i = 0; type != nullptr && i != saved.cells.size(); ++i)
                image.pointees.add(*type, saved.cells.value(i));
        }
        for (const SavedValues* values : {&image.values, &image.shares, &image.resources}) {
            for (std::size_t i = 0; i != values->size(); ++i) {
                if (const Type* type = pointing(*(*values)[i].lifetime, image.pointees))
                    image.pointees.add(*type, (*values)[i].value);
            }
        }
        image.pointees.copy();
    }

    Storage& storage_;
    SnapshotTypes listed_;
    const ValueSet& shares_;
    const ValueSet& resources_;
};

} // namespace

WorldImage::~WorldImage() {
    if (bytes != nullptr) memory->deallocate(bytes, capacity, column_alignment);
}

void WorldImage::make_room(std::size_t size) {
    if (size <= capacity) return;
    const std::size_t grown = std::max(size, capacity + capacity / 2);
    void* fresh = memory->allocate(grown, column_alignment);
    if (bytes != nullptr) memory->deallocate(bytes, capacity, column_alignment);
    bytes = static_cast<std::byte*>(fresh);
    capacity = grown;
}

bool is_left_alone(const SnapshotTypes& listed, const ValueSet::Node& resource) noexcept {
    if (find_in(listed.resources, *resource.type) != nullptr) return false;
    return resource.lifetime->own || is_not_rewound(listed, *resource.type);
}

Result<void> check_own_resources(const SnapshotTypes& listed, Storage& storage) noexcept {
    for (const ValueSet::Node* node = ContextAccess::resources(storage.context).newest();
         node != nullptr; node = node->older) {
        const char* loss = node->lifetime->loss(node->value);
        if (loss == nullptr || is_not_rewound(listed, *node->type)) continue;
        return Error::join(
            ErrorCode::unlisted_component,
            {loss, ", or list ontic::NotRewound<", node->lifetime->label, "> to leave it alone"});
    }
    return {};
}

Result<void> check_at_rest(Storage& storage) noexcept {
    const ChangeQueue& queue = storage.lock;
    if (!storage.lock.held() && queue.empty() && !queue.paused()) return {};
    return Error{ErrorCode::busy, "a query, an observer or another operation is under way"};
}

} // namespace ontic::detail

namespace ontic {

Snapshot::Snapshot(std::pmr::memory_resource* memory) noexcept
    : memory_(memory != nullptr ? memory : std::pmr::get_default_resource()) {}

Snapshot::Snapshot(Snapshot&& other) noexcept
    : image_(std::exchange(other.image_, nullptr)), memory_(other.memory_) {}

Snapshot& Snapshot::operator=(Snapshot&& other) noexcept {
    Snapshot taken{std::move(other)};
    std::swap(image_, taken.image_);
    std::swap(memory_, taken.memory_);
    return *this;
}

Snapshot::~Snapshot() {
    if (image_ != nullptr) std::pmr::polymorphic_allocator<>{memory_}.delete_object(image_);
}

bool Snapshot::empty() const noexcept { return image_ == nullptr || !image_->complete; }

Result<void> World::snapshot_into(Snapshot& target, const DynamicSchema& schema) const {
    const std::shared_ptr<const detail::SchemaIndex>& index =
        detail::SchemaAccess::state(schema)->index;
    if (!index->status) return detail::explain({"snapshot"}, index->status.error());
    return capture(target, index->copies(), index);
}

Result<void> World::capture(Snapshot& target, const detail::SnapshotTypes& listed,
                            std::shared_ptr<const void> owner) const {
    const auto take = [&]() -> Result<void> {
        if (Result<void> idle = detail::check_at_rest(storage_); !idle) return idle;
        const detail::Capture capture{storage_, listed};
        if (Result<void> copyable = capture.check(); !copyable) return copyable;
        if (Result<void> own = detail::check_own_resources(listed, storage_); !own) return own;
        if (target.image_ == nullptr) {
            target.image_ =
                std::pmr::polymorphic_allocator<>{target.memory_}.new_object<detail::WorldImage>(
                    target.memory_);
        }
        const detail::ChangeQueue::Hold hold{storage_.lock};
        owner.swap(target.image_->listed_owner); // the old one lasts while its values are replaced
        return capture.fill(*target.image_);
    };
    return detail::explained({"snapshot"}, detail::catch_bad_alloc(take));
}

} // namespace ontic
