"""The commands of a shell script, with as much of each word as is known without running it."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from tickbench.servers.starts.words import LARGEST_BYTES, Unreadable, text_of, unknown, unknown_in

Variables = dict[str, list[str]]
_MOST_STEPS, _DEEPEST_CALL = 50_000, 8
_A_COMMAND = unknown("a command's output")
_OWN_FOLDER = re.compile(r"(dirname|pwd).*(\$0|BASH_SOURCE)|(\$0|BASH_SOURCE).*pwd|^\$\(pwd\)$")
_SPLITS = re.compile(r"(?:\x00[^\x01]*\x01|\S)+")
_STARTS_JAVA = re.compile(r"(^|\s)(-jar\s|@\S*_args\.txt)")
_SETTERS = {"read", "mapfile", "readarray", "getopts", "unset", "let", "printf"}
_LOOPS = {"while_statement", "for_statement", "c_style_for_statement"}


def commands_in(script: str, folder: Path) -> list[list[str]]:
    shell = _Shell(folder)
    try:
        shell.run_text(script)
    except RecursionError:
        raise Unreadable("it is nested too deeply") from None
    return shell.commands


def _text(node: Node | None) -> str:
    return ((node and node.text) or b"").decode(errors="replace")


class _Shell:
    def __init__(self, folder: Path) -> None:
        self._folder, self._steps, self._depth = folder, 0, 0
        self._variables: Variables = {"@": [], "PWD": ["."]}
        self._functions: dict[str, Node] = {}
        self.commands: list[list[str]] = []

    def run_text(self, script: str) -> None:
        root = Parser(Language(tree_sitter_bash.language())).parse(script.encode()).root_node
        if root.has_error and not self._depth:
            raise Unreadable("it has syntax that tickbench cannot follow")
        self._call(root)

    def _call(self, body: Node) -> None:
        self._depth += 1
        if self._depth <= _DEEPEST_CALL:
            self._run(body)
        self._depth -= 1

    def _run(self, node: Node) -> bool | None:
        """Returns whether it succeeds, if that is known."""
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise Unreadable("it is too long")
        children = [child for child in node.named_children if child.type != "comment"]
        match node.type:
            case "variable_assignment":
                self._assign(node)
            case "function_definition":
                self._functions[_text(children[0])] = children[-1]
            case "command":
                return self._command(children)
            case "test_command":
                return self._holds(children[0]) if len(children) == 1 else None
            case "list":
                return self._list(children[0], children[-1], node.children[1].type == "&&")
            case "if_statement":
                self._if(node)
            case "case_statement":
                self._case(children)
            case "unset_command":
                self._variables |= {_text(child): [] for child in children}
            case loop if loop in _LOOPS:
                self._loop(node, children)
            case _:
                self._run_all(children)
        return None

    def _run_all(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self._run(node)

    def _either(self, *branches: Callable[[], object]) -> None:
        """Runs each branch. A variable on which they differ is then not known."""
        before, ends = self._variables, []
        for branch in branches:
            self._variables = dict(before)
            branch()
            ends.append(self._variables)
        self._variables = {
            name: value
            if all(end.get(name) == value for end in ends)
            else [unknown(f"${name}, which depends on a branch")]
            for variables in ends
            for name, value in variables.items()
        }

    def _list(self, first: Node, second: Node, goes_on_if: bool) -> bool | None:
        if (result := self._run(first)) is None:
            self._either(partial(self._run, second), bool)
            return None
        return self._run(second) if result == goes_on_if else result

    def _if(self, node: Node, later: Sequence[Node] = ()) -> None:
        parts = [child for child in node.children if child.is_named or child.type == "then"]
        clauses = [*(each for each in parts if each.type.endswith("_clause")), *later]
        parts = [each for each in parts if each not in clauses and each.type != "comment"]
        if node.type == "else_clause":
            self._run_all(parts)
            return
        then = [each.type for each in parts].index("then")
        *_, holds = None, *map(self._run, parts[:then])
        branches: dict[bool, Callable[[], object]] = {
            True: partial(self._run_all, parts[then + 1 :]),
            False: partial(self._if, clauses[0], clauses[1:]) if clauses else bool,
        }
        self._either(*(run for result, run in branches.items() if holds in (result, None)))

    def _case(self, children: list[Node]) -> None:
        value, possible = self._joined(children[0]), list[Callable[[], object]]()
        for item in (child for child in children if child.type == "case_item"):
            labels = item.children_by_field_name("value")
            patterns = [self._joined(label) for label in labels]
            is_sure = "*" in patterns or (value in patterns and not unknown_in(value))
            if is_sure or re.search(r"[*?\[\0]", "".join(patterns)) or unknown_in(value):
                body = [each for each in item.named_children if each not in labels]
                possible.append(partial(self._run_all, body))
            if is_sure:
                break
        else:
            possible.append(bool)
        self._either(*possible)

    def _loop(self, node: Node, children: list[Node]) -> None:
        if name := _text(node.child_by_field_name("variable")):
            self._variables[name] = [unknown(f"${name}, which a loop sets")]
        self._either(partial(self._run_all, children), bool)

    def _holds(self, node: Node) -> bool | None:
        operator = _text(node.child_by_field_name("operator"))
        operands = [each for each in node.named_children if each.type != "test_operator"]
        if node.type not in ("binary_expression", "unary_expression"):
            return None
        values = [self._joined(each) for each in operands]
        if any(unknown_in(each) or re.search(r"[*?\[]", each) for each in values):
            return None
        if operator in ("=", "==", "!=", "-eq", "-ne") and len(values) == 2:
            return (values[0] == values[1]) == (operator in ("=", "==", "-eq"))
        return bool(values[0]) == (operator == "-n") if operator in ("-n", "-z") else None

    def _assign(self, node: Node) -> None:
        target, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        name = _text(target).partition("[")[0]
        before = self._variable(name) if node.children[1].type == "+=" else []
        if name != _text(target):
            self._variables[name] = [unknown(f"${name}")]
        elif value and value.type == "array":
            self._variables[name] = before + self._words_of(value.named_children)
        else:
            self._variables[name] = [("".join(before[:1]) + self._joined(value))[:LARGEST_BYTES]]

    def _command(self, children: list[Node]) -> bool | None:
        parts = (
            each for each in children if each.type not in ("variable_assignment", "file_redirect")
        )
        program, *arguments = words = self._words_of(parts) or [""]
        if program in ("true", ":", "false"):
            return program != "false"
        if program in ("source", "."):
            if (text := text_of(self._folder, "".join(arguments[:1]))) is not None:
                self.run_text(text)
            else:  # It may set anything.
                why = "${}, which a file beyond this folder may set"
                self._variables = {name: [unknown(why.format(name))] for name in self._variables}
        elif program in self._functions:
            outer, self._variables["@"] = self._variables["@"], arguments
            self._call(self._functions[program])
            self._variables["@"] = outer
        elif program in _SETTERS:
            self._variables |= {name: [_A_COMMAND] for name in arguments if name.isidentifier()}
        elif program == "eval":
            self.run_text(" ".join(arguments))
        elif program != "echo":
            # screen, tmux, su and bash take a whole command as one word.
            inner = [word for word in arguments if " " in word and _STARTS_JAVA.search(word)]
            self.commands += [] if inner else [words]
            for script in inner:
                if name := unknown_in(script):
                    self.commands.append(["java", unknown(name), "-jar", ""])
                else:
                    self.run_text(re.sub(r"(\\[nr]|\^M)\s*$", "", script))
        return None

    def _words_of(self, nodes: Iterable[Node]) -> list[str]:
        return [word for node in nodes for word in self._words(node)][:LARGEST_BYTES]

    def _joined(self, node: Node | None) -> str:
        return " ".join(self._words(node, is_quoted=True)) if node else ""

    def _words(self, node: Node, is_quoted: bool = False) -> list[str]:
        text = _text(node)
        match node.type:
            case "comment":
                return []
            case "raw_string":
                return [text[1:-1]]
            case "string" | "concatenation" | "command_name":
                return self._glued(node, is_quoted or node.type == "string")
            case "simple_expansion" | "expansion":
                values = self._expanded(node)
                return values if is_quoted else _SPLITS.findall(" ".join(values))
            case "command_substitution" if _OWN_FOLDER.search(text):
                return ["."]
            case "word" | "number" | "extglob_pattern" | "variable_name":
                return [re.sub(r"\\\n|\\(.)", r"\1", text)]
        return [_A_COMMAND]

    def _glued(self, node: Node, is_quoted: bool) -> list[str]:
        """Joins the parts of a word. An expansion may end it and begin others."""
        source, is_string = node.text or b"", node.type == "string"
        words, at = [""], int(is_string)

        def add_literal(end: int) -> None:
            literal = source[at:end].decode(errors="replace")
            words[-1] += re.sub(r'\\\n|\\([$"\\`])', r"\1", literal)

        for child in (each for each in node.named_children if each.type != "string_content"):
            # The grammar counts a string's blanks before an expansion as part of that.
            blanks = len(child.text or b"") - len((child.text or b"").lstrip())
            add_literal(child.start_byte - node.start_byte + blanks)
            first, *rest = self._words(child, is_quoted) or [""]
            words[-1] += first
            words, at = words + rest, child.end_byte - node.start_byte
        add_literal(len(source) - is_string)
        return [] if words == [""] and (not is_quoted or b"@" in source) else words

    def _expanded(self, node: Node) -> list[str]:
        form = re.match(r"\s*\$\{?(\w+|[@*])(\[[@*]\])?(:?[-=]|\}$|$)", _text(node))
        if not form:
            return [unknown(_text(node).strip()[:40])]
        name, is_set = form[1], form[1] in self._variables
        values = self._variable(name)
        if form[3].endswith(("-", "=")) and (
            (not is_set and not name.isdecimal()) or not any(values)
        ):
            values = [" ".join(map(self._joined, node.named_children[1:]))]
            self._variables |= {name: values} if form[3].endswith("=") else {}
        return values if form[2] or name in "@*" else values[:1]

    def _variable(self, name: str) -> list[str]:
        if name.isdecimal() and int(name):
            return self._variables["@"][int(name) - 1 : int(name)]
        unset = [unknown(f"${name}, which the script does not set")]
        return self._variables.get("@" if name == "*" else name, unset)
