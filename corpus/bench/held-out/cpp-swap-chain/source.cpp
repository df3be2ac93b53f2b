#include <utility>

struct Handle {
    explicit Handle(int id) : id(id) {}
    Handle(Handle &&other) noexcept : id(std::exchange(other.id, -1)) {}
    Handle &operator=(Handle &&other) noexcept {
        id = std::exchange(other.id, -1);
        return *this;
    }
    int id;
};

using Slot = std::pair<Handle, long>;

Slot open_slot(int id, long priority) { return std::make_pair(Handle(id), priority); }

void order(Slot &first, Slot &second) {
    if (second.second < first.second) first.swap(second);
}
