// Forms that C23 added, and the rarer ones of earlier editions.
%:include <stddef.h>

enum level : unsigned char { LOW, HIGH [[deprecated("too high")]] = 0b1'0000 };
enum level : unsigned char;

constexpr int million = 1'000'000;
static thread_local alignas(16) unsigned _BitInt(12) tide = 4095uwb;
static_assert(sizeof(enum level) == 1);
static_assert(alignof(long) >= 4, "a gauge needs four bytes");

[[nodiscard]] bool is_dry(const int *depths, size_t count [[maybe_unused]]);
int note(...);

int readings<:3:> = <% 1, 2, 3 %>;
int caf\u00e9 = {};

[[gnu::cold, ]] int deepest(enum level level)
{
    auto first = readings[0];
    typeof_unqual(million) most = (constexpr int){ 7 };
    char8_t mark = u8'm';
    switch (level) {
    case LOW:
        most += first;
        [[fallthrough]];
    default:
        int spare = _Generic(int, int: 1, default: 0);
        [[likely]] if (is_dry(nullptr, spare) == true)
            goto done;
    }
    struct { unsigned low : 4; enum level : 2; } bits = {};
    return most + mark + bits.low;
done:
}
