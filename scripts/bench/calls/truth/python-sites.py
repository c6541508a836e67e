"""Prints, for each file named on stdin, its call sites and where its non-local definitions are."""
import ast
import json
import sys

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def read(path):
    with open(path, encoding="utf-8-sig") as file:
        source = file.read()
    lines = source.split("\n")
    calls, definitions = [], []

    def name_of(node):
        name = node.id if isinstance(node, ast.Name) else node.attr
        end = len(lines[node.end_lineno - 1].encode()[: node.end_col_offset].decode().encode("utf-16-le")) // 2
        return [node.end_lineno, end - len(name), name]

    def visit(node, scope):
        callees = [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", [])
        calls.extend(name_of(callee) for callee in callees if isinstance(callee, (ast.Name, ast.Attribute)))
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            definitions.append([node.lineno, node.name, id(scope)])
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            if isinstance(node, ast.Attribute) or (isinstance(node, ast.Name) and not isinstance(scope, FUNCTIONS)):
                definitions.append([*name_of(node)[::2], id(node)])
        for child in ast.iter_child_nodes(node):
            visit(child, node if isinstance(node, (*FUNCTIONS, ast.ClassDef)) else scope)

    visit(ast.parse(source), None)
    return {"calls": calls, "definitions": definitions}


files = {}
for path in sys.stdin.read().splitlines():
    try:
        files[path] = read(path)
    except (SyntaxError, UnicodeError, RecursionError):
        pass
json.dump(files, sys.stdout)
