"""What a language must tell about its names, and the verdict that follows from it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from rf.symbols.resolvers import texts
from rf.symbols.resolvers.hierarchy import Hierarchy
from rf.symbols.resolvers.project import Project
from rf.symbols.resolvers.tree import File, Node, errors_in
from rf.symbols.resolvers.values import (
    Definition,
    Either,
    Foreign,
    Instance,
    Linked,
    TypeVariable,
    Value,
    options_of,
)
from rf.symbols.resolvers.verdict import COMMENT, DEFINITION, OTHER, Lead, Role, Verdict

_DECORATOR = re.compile(
    rb"(?m)^[ \t]*(?:@|#\[)(?!(?:staticmethod|classmethod|property|Override|Deprecated|inline|derive|allow|must_use)\b)"
)


class Resolver(Hierarchy, ABC):
    """One serves all the files of its languages in a call. A `name` is a node that is one identifier."""

    name_kinds: ClassVar[frozenset[str]]
    string_kinds: ClassVar[frozenset[str]]  # the smallest nodes that hold a literal's text, or their parents
    function_kinds: ClassVar[frozenset[str]]  # with a body, named or not
    call_kinds: ClassVar[str]  # as for Node.find
    access_kinds: ClassVar[str] = ""  # `a.b`, in a language where b may be a property
    library_methods: ClassVar[frozenset[str]] = frozenset()  # what an unknown receiver most likely has from a library

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project

    # What every language tells

    @abstractmethod
    def definition_at(self, name: Node) -> Definition | None:
        """What this very name defines or declares. None for a use, and for an import."""

    @abstractmethod
    def meaning(self, name: Node) -> Value:
        """What a name that is used refers to, with imports and re-exports followed."""

    @abstractmethod
    def role(self, name: Node) -> Role: ...

    @abstractmethod
    def defined_by(self, node: Node) -> Definition | None:
        """The function, type or variable that an outline would list for this whole node. None for most nodes."""

    @abstractmethod
    def called_name(self, call: Node) -> Node | None:
        """The name that a node of `call_kinds` calls: `b` in `a.b()`."""

    # What a language may tell

    def prepare(self, file: File, text: str) -> str:
        """The text that the parser should read instead. Every offset must stay where it was."""
        return text

    def node_at(self, file: File, offset: int) -> Node:
        """Override it to parse a slice alone, or to look inside a macro or a string, with `File.parse`."""
        return file.root.at(offset)

    def receiver(self, name: Node) -> Value:
        """The type of `a` in `a.name`, or of an implicit `this`. It narrows which overrides may be meant."""
        return None

    def leads(self, target: Definition) -> list[Lead]:
        """The words to search for at first."""
        return [Lead(target.word, target.file.path if target.kind == "local" else None)]

    def aliases(self, name: Node) -> list[Lead]:
        """The further words that this certain use gives the symbol, as `b` in `import a as b`."""
        return []

    def may_alias(self, data: bytes, word: str) -> bool:
        """Whether `aliases` may find one in this text. Outside the caller's PATH, no other file is parsed."""
        return type(self).aliases is not Resolver.aliases

    def local_names(self, file: File, target: Definition) -> list[str]:
        """In a file that a lead picked: the words that may stand for the target, such as those of default imports."""
        return []

    def can_mean(self, name: Node, target: Definition) -> bool:
        """Whether a name whose meaning is unknown could be the target. A bare name is no method in Python, say."""
        return True

    def stored_value(self, name: Node) -> Node | None:
        """Where a field or a variable is written: the name that is stored in it, as `f` in `.pull = f`."""
        return None

    def providing(self, word: str) -> str:
        """A regex for a line that may define a function or store one under `word`, which is itself a regex.

        It spares `calls` the parsing of every file that only calls it. Both Python's re and ripgrep must take it.
        """
        return word

    def constructor(self, type_: Definition) -> Definition | None:
        """What runs when the type is called."""
        return None

    def is_builtin(self, foreign: Foreign) -> bool:
        """Whether it surely is no binding to the project's code in another language."""
        return True

    def is_damaged(self, name: Node) -> bool:
        """Whether a syntax error lies so near that the tree can't be trusted: in the same function or statement."""
        errors = errors_in(name.file.root)
        if not errors:
            return False
        ancestors = list(name.ancestors())
        if any(node.kind == "ERROR" for node in ancestors):
            return True
        unit = name.around(self.function_kinds) or name.parent or name
        return any(start < unit.end and unit.start < end for start, end in errors)

    # What follows from it

    def judge(self, node: Node, start: int, end: int, target: Definition | None) -> Verdict:
        """For the word at these offsets, in the node that `node_at` gave. No `target` is one of another language."""
        data = node.file.data
        if node.kind not in self.name_kinds:
            kinds = node.kind, node.parent_kind
            if any(kind.endswith("comment") for kind in kinds):
                return COMMENT
            if not self.string_kinds.isdisjoint(kinds):
                return texts.in_string(data, start, end)
            is_keyword = node.kind == node.text and node.parent_kind != "ERROR"
            return OTHER if is_keyword else Verdict("possible", texts.role_by_text(data, start, end))
        if "$" in node.text and node.end - node.start > end - start:
            return OTHER  # only a part of the name
        verdict = self.judge_name(node, target) if target else self._judge_for_another_language(node)
        if verdict is not DEFINITION and self.is_damaged(node):
            return Verdict("possible", texts.role_by_text(data, start, end))
        return verdict

    def judge_name(self, name: Node, target: Definition) -> Verdict:
        if defined := self.definition_at(name):
            return self._judge_definition(defined, target)
        meaning = self.meaning(name)
        options = options_of(meaning)
        if any(is_same(option, target) for option in options):
            is_undecided = isinstance(meaning, Either) and meaning.undecided
            return Verdict("possible" if is_undecided else "certain", self.role(name))
        if target.is_member:
            for option in options:
                if via := self._via(name, option, target):
                    return Verdict("possible", self.role(name), via)
        if None in options and self.can_mean(name, target):
            return Verdict("possible", self.role(name))
        return OTHER

    def _judge_definition(self, defined: Definition, target: Definition) -> Verdict:
        if defined == target:
            return DEFINITION
        if defined.is_member and target.is_member and defined.word == target.word:
            if self.overrides(defined, target):
                return Verdict("certain", "override")
            if self.may_override(defined, target):
                return Verdict("possible", "override")
        return OTHER

    def _judge_for_another_language(self, name: Node) -> Verdict:
        """Such as a C function that Go calls, or that Rust declares."""
        defined = self.definition_at(name)
        for option in options_of(defined or self.meaning(name)):
            if option is None or isinstance(option, Linked) or (isinstance(option, Definition) and _is_extern(option)):
                return Verdict("possible", self.role(name))
            if isinstance(option, Foreign) and not self.is_builtin(option):
                return Verdict("possible", self.role(name))
        return OTHER

    def _via(self, name: Node, meant: Value, target: Definition) -> str:
        """The member through which dispatch may reach the target, if it may."""
        if isinstance(meant, Foreign):
            receivers = [each for each in options_of(self.receiver(name)) if isinstance(each, Instance)]
            types = [each.type for each in receivers if isinstance(each.type, Foreign) and not each.exact]
            return meant.name if any(self.foreign_may_hold(each, target) for each in types) else ""
        if not isinstance(meant, Definition) or not meant.is_member or meant.word != target.word:
            return ""
        return meant.name if self.may_override(target, meant) and self.may_dispatch(name, target) else ""

    def may_have_variants(self, function: Definition) -> bool:
        """Whether another body may take this one's place, as on another platform."""
        return False

    def may_reach(self, name: Node, body: Definition) -> bool:
        """Whether a call may run this one of the several bodies that its callee has."""
        return self.judge_name(name, body).is_use

    def may_dispatch(self, name: Node, member: Definition) -> bool:
        """Whether the receiver of this name may be of a type that has that member."""
        owner = self.owner(member)
        for receiver in options_of(self.receiver(name)):
            if isinstance(receiver, TypeVariable):
                receiver = receiver.bound
            if not owner or not isinstance(receiver, Instance) or not isinstance(receiver.type, Definition):
                return True
            if not receiver.exact and (receiver.type.kind == "interface" or self.may_be_subtype(owner, receiver.type)):
                return True
        return False

    def unseen_caller(self, target: Definition) -> str:
        """What may call it without naming it, as a clause."""
        data, start = target.file.data, target.name_node.start
        line_start = data.rfind(b"\n", 0, start) + 1
        above = data[data.rfind(b"\n", 0, max(0, line_start - 1)) + 1 : start]
        if _DECORATOR.search(above) or _DECORATOR.match(data, target.node.start):
            return "its decorator may hand it to a framework"
        if target.is_member and self.extends_a_library(target):
            return f"a library's base type may {'call' if target.kind == 'method' else 'use'} it"
        return ""

    def extends_a_library(self, member: Definition) -> bool:
        """Whether its owner may."""
        owner = self.owner(member)
        return owner is not None and any(not each or isinstance(each.type, Foreign) for each in self.lineage(owner))

    def enclosing(self, node: Node) -> Definition | None:
        """The innermost function around a node, or else the innermost symbol. A name isn't inside what it names."""
        innermost = None
        for ancestor in node.ancestors():
            if (defined := self.defined_by(ancestor)) and defined.name_node != node:
                if defined.kind in ("function", "method", "macro") or defined.is_property:
                    return defined
                innermost = innermost or defined
        return innermost

    def calls_in(self, function: Definition) -> Iterator[Node]:
        """The names that its body calls, in the order of the text. Those of its closures are among them."""
        names = filter(None, map(self.called_name, function.node.find(self.call_kinds)))
        yield from sorted(names, key=lambda name: name.start)

    def properties_in(self, function: Definition) -> Iterator[Node]:
        """The names of the properties that its body reads, which is to call them."""
        for access in function.node.find(self.access_kinds) if self.access_kinds else ():
            name = access.children[-1]
            meant = self.meaning(name)
            if isinstance(meant, Definition) and meant.is_property and self.role(name) == "read":
                yield name

    def passed_in(self, function: Definition) -> Iterator[Node]:
        """The names that its body hands to calls, as `c` in `a(b.c)`. Those that are functions may be called back."""
        for call in function.node.find(self.call_kinds):
            arguments = call.field("arguments")
            for argument in arguments.children if arguments else ():
                last = argument.at(argument.end - 1)
                if last.kind in self.name_kinds and argument.kind not in self.function_kinds:
                    yield last


def is_same(value: Value, target: Definition) -> bool:
    return isinstance(value, Definition | Linked) and value.identity == target.identity


def _is_extern(definition: Definition) -> bool:
    return definition.is_declaration and definition.kind == "function"
