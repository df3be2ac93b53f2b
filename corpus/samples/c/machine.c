// A stack machine, with GNU extensions and one K&R definition.
enum opcode { PUSH, ADD = 4, SHIFT, HALT };

struct __attribute__((packed)) instruction {
    unsigned opcode : 4, : 4;
    union {
        long integer;
        double real;
    };
};

_Static_assert(sizeof(long) >= 4, "long is " "too short");

extern void fail(const char *restrict format, ...) __asm__("die") __attribute__((noreturn));

static clamp(value, limit)
    long value, limit;
{
    return value > limit ? limit : value;
}

long run(const struct instruction code[static 1])
{
    long stack[16] = {[0 ... 15] = 0L}, *top = stack;
    void *again = &&next;
next:
    switch (code->opcode) {
    case PUSH:
        *++top = code->integer ?: (long)1.5e3;
        break;
    case ADD ... SHIFT:
        top[-1] += ({ __typeof__(*top) last = *top; last << 1 | 1u; });
        top--;
        break;
    case HALT:
        __asm__ volatile("" : "+r"(top) : : "memory");
        return clamp(*top, _Generic(*top, long: 255L, default: 0));
    default:
        fail("bad opcode %d\n", code->opcode);
    }
    code++;
    goto *again;
}
