"""Compares how ddset resolves the names in Python files with how `symtable` does.

Every name that `ast` reports as loaded counts. It is right if ddset leads it to
a definition of the same variable, or to none where the file binds none. Needs
Python 3.12 or later, and files in UTF-8.
"""

import argparse
import ast
import codecs
import itertools
import json
import re
import subprocess
import symtable
from collections.abc import Iterator
from pathlib import Path

# A table with those around it, the module's first.
Scopes = tuple[symtable.SymbolTable, ...]
# The id of a table, and a name in it.
Variable = tuple[int, str]

TAGGED = re.compile(r"(.+)_at_offset_(\d+)_*")


class Plain(ast.NodeTransformer):
    """Keeps `symtable` from inlining comprehensions and skipping annotations."""

    def __init__(self, is_tagged: bool) -> None:
        self.is_tagged = is_tagged

    def visit(self, node: ast.AST) -> ast.AST:
        match self.generic_visit(node):
            case ast.ListComp(element, loops) | ast.SetComp(element, loops):
                return ast.GeneratorExp(element, loops)
            case ast.DictComp(key, value, loops):
                return ast.GeneratorExp(ast.Tuple([key, value], ast.Load()), loops)
            case ast.AnnAssign(target, annotation, value):
                both = ast.Tuple([annotation, value or ast.Constant(0)], ast.Load())
                return ast.Assign([target], both, lineno=0)
            case ast.ImportFrom("__future__", names):
                return ast.ImportFrom("future", names, 0)
            case ast.Nonlocal() if self.is_tagged:  # its name is no longer bound
                return ast.Pass()
        return node


def all_scopes(source: bytes, is_tagged: bool) -> Iterator[Scopes]:
    def walk(scopes: Scopes) -> Iterator[Scopes]:
        yield scopes
        for child in scopes[-1].get_children():
            yield from walk((*scopes, child))

    plain = ast.unparse(Plain(is_tagged).visit(ast.parse(source)))
    return walk((symtable.symtable(plain, "input", "exec"),))


def resolve(name: str, scopes: Scopes) -> Variable:
    sees_class = True
    for table in reversed(scopes):
        is_class = table.get_type() == "class"
        if name in table.get_identifiers() and (sees_class or not is_class):
            symbol = table.lookup(name)
            if symbol.is_declared_global():
                break
            if symbol.is_local():
                return table.get_id(), name
        # The scopes of annotations and type parameters see a class around them.
        sees_class &= not is_class and table.get_type() != "function"
    return scopes[0].get_id(), name


def variables(source: bytes, spans: dict[int, int]) -> dict[int, Variable]:
    """The variable at the start of each span, if the file binds it.

    Tables know no positions. So in a copy of the file each name is tagged with
    its offset, and the copy's tables show where it stands in the original's.
    """
    pieces, copied = [], 0
    for start, end in sorted(spans.items()):
        # A name that ends in two underscores must stay exempt from mangling.
        tail = b"__" if source[start:end].endswith(b"__") else b""
        pieces += [source[copied:end], b"_at_offset_%d" % start, tail]
        copied = end
    copy = b"".join(pieces) + source[copied:]
    found, bound = {}, set()
    originals, copies = list(all_scopes(source, False)), all_scopes(copy, True)
    for scopes, tagged in zip(originals, copies, strict=True):
        for symbol in scopes[-1].get_symbols():
            if symbol.is_assigned() or symbol.is_imported() or symbol.is_parameter():
                bound.add(resolve(symbol.get_name(), scopes))
        for name in tagged[-1].get_identifiers():
            if parts := TAGGED.fullmatch(name):
                found[int(parts[2])] = resolve(parts[1], scopes)
    return {start: one for start, one in found.items() if one in bound}


def loads(source: bytes) -> dict[int, int]:
    """The start and the end of each name that is loaded."""
    lines = [0, *itertools.accumulate(map(len, source.splitlines(keepends=True)))]
    lines[0] = len(codecs.BOM_UTF8) if source.startswith(codecs.BOM_UTF8) else 0
    spans = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            line = lines[node.lineno - 1]
            spans[line + node.col_offset] = line + (node.end_col_offset or 0)
    return spans


def verdicts(command: list[str], path: Path) -> Iterator[bool]:
    """Whether each use is right. The wrong ones are printed."""
    source = path.read_bytes()
    listing = subprocess.check_output([*command, path])
    names = {name["start"]: name for name in json.loads(listing)}
    uses = loads(source)
    targets = {at: names[at]["definition"] for at in uses if at in names}
    definitions = {at: names[at]["end"] for at in targets.values() if at is not None}
    meaning = variables(source, uses | definitions)
    for start, end in sorted(uses.items()):
        if start not in names or names[start]["role"] != "use":
            is_right = False
        elif start in meaning:
            is_right = meaning[start] == meaning.get(targets[start])
        else:
            is_right = targets[start] is None
        if not is_right:
            line = source.count(b"\n", 0, start) + 1
            print(f"{path}:{line}: {source[start:end].decode()}")
        yield is_right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grammar", default="python", help="passed to ddset")
    parser.add_argument("ddset")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()
    command = [options.ddset, "parse", "--names", "--format", "json"]
    command += ["--grammar", options.grammar]
    results = [one for path in options.files for one in verdicts(command, path)]
    right, total = sum(results), len(results)
    print(f"{right} of {total} uses agree ({right / max(total, 1):.2%})")


if __name__ == "__main__":
    main()
