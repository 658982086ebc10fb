"""Finds the folders that a Python file adds to sys.path, without running the file."""

import ast
import os
import re
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

ADDS = re.compile(r"(sys\.)?path\.(insert|append|extend)|(site\.)?addsitedir")
PATH_MODULES = ("os", "os.path", "pathlib", "sys")  # no others are imported to work a path out


def added_to_path(file: Path) -> list[str]:
    """If a folder cannot be worked out, every folder of Python files nearby may be the one."""
    source = file.read_bytes()
    if not re.search(rb"sys\.path|addsitedir|from sys import", source):
        return []
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return []  # the job that loads it reports this
    names, folders = _Names(tree, file), list[str]()
    for expression in filter(None, map(_added_by, ast.walk(tree))):
        try:
            value = names.value_of(expression)
            each = value if isinstance(value, list | tuple) else [value]
            folders += [str(Path(folder).resolve()) for folder in each if folder not in sys.path]
        except Exception:
            folders += [*_python_folders(file.parent), *_python_folders(Path.cwd())]
    return folders


def _added_by(node: ast.AST) -> ast.expr | None:
    if isinstance(node, ast.Call) and node.args and ADDS.fullmatch(ast.unparse(node.func)):
        return node.args[-1]
    if isinstance(node, ast.Assign | ast.AugAssign):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        return node.value if ast.unparse(target).startswith("sys.path") else None
    return None


class _Names(dict[str, Any]):
    """A file's names that are assigned once, or imported from the modules that deal with paths."""

    def __init__(self, tree: ast.Module, file: Path) -> None:
        super().__init__(__file__=str(file), str=str)
        self._assigned: dict[str, list[ast.expr]] = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.Assign):
                self._assigned.setdefault(ast.unparse(node.targets[0]), []).append(node.value)
            elif isinstance(node, ast.Import):
                for each in (each for each in node.names if each.name in PATH_MODULES):
                    name = each.name if each.asname else each.name.partition(".")[0]
                    self[each.asname or name] = import_module(name)
            elif isinstance(node, ast.ImportFrom) and node.module in PATH_MODULES:
                for each in node.names:
                    module = import_module(node.module)
                    self[each.asname or each.name] = getattr(module, each.name, None)

    def __missing__(self, name: str) -> Any:
        (expression,) = self._assigned[name]
        return self.value_of(expression)

    def value_of(self, expression: ast.expr) -> Any:
        return eval(ast.unparse(expression), {"__builtins__": {}}, self)


def _python_folders(top: Path) -> list[str]:
    found = []
    for folder, inner, files in os.walk(top):
        is_environment = "pyvenv.cfg" in files or "conda-meta" in inner
        inner[:] = sorted(x for x in inner if not (is_environment or x[0] == "." or x == "results"))
        found += [folder] if inner or any(name.endswith(".py") for name in files) else []
    return found
