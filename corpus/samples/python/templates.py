"""Renders templates, in the syntax of Python 3.13 and 3.14."""

from string.templatelib import Interpolation

type Rows[Cell = str] = list[list[Cell]]


def render[T: str = str, *Rest = *tuple[int, ...], **Options = [int]](template) -> T:
    parts = []
    for part in template:
        try:
            parts.append(format(part.value, part.format_spec) if isinstance(part, Interpolation) else part)
        except TypeError, ValueError:
            parts.append(f"{part.expression:\N{EM DASH}^12}")
    return "".join(parts)


def table(rows: Rows, width=8):
    try:
        for name, price in rows:
            yield render(t"{name!r:<{width}}" t' {price=:.2f}')
    except* KeyError, IndexError:
        yield render(rt"""\{len(rows)} {render(T"{f'{width}'}")}""")
