import asyncio

type Pair[T] = tuple[T, T]


def chunks[T](values: list[T], size: int = 0x10):
    while chunk := values[:size]:
        yield chunk
        del values[:size]


def describe(event):
    match event:
        case {"type": "click", "at": (x, y), **rest} if x >= 0:
            return f'click at {x}, {y + 1} with {", ".join(rest)}'
        case ["key", "q" | "x" as key, *_]:
            return f"quit by {key=}"
        case complex(real=0) | None:
            return b"\x00".decode()
        case _:
            raise TypeError(type(event))


async def drain(queue, lock):
    seen = 0

    def count():
        nonlocal seen
        seen += 1

    async with lock:
        async for event in queue:
            assert event is not None, "closed"
            count(); await asyncio.sleep(1e-3)
    return seen
