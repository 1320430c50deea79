"""The little that must be known of Python's own types to follow a value through them."""

import io

from rf.symbols.resolvers.values import Foreign, Instance, Value, either, options_of

# Annotations that say nothing of a value's members, and those that only wrap another.
OPEN_TYPES = frozenset("Any object Callable Generic Protocol TypeVar ParamSpec NewType TypeAlias Never".split())
WRAPPERS = frozenset("Optional Final ClassVar Annotated Required NotRequired ReadOnly InitVar Mapped".split())
MAPPINGS = frozenset(
    "dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict ChainMap WeakKeyDictionary"
    " WeakValueDictionary MappingProxyType".split()
)
COLLECTIONS = frozenset(
    "list List set Set frozenset FrozenSet deque Deque Sequence MutableSequence AbstractSet MutableSet Collection"
    " Iterable Iterator Generator AsyncIterable AsyncIterator AsyncGenerator Reversible WeakSet Queue"
    " ContextVar".split()
)
AWAITABLES = frozenset("Awaitable Coroutine Future Task Deferred".split())
ENUMS = frozenset("Enum IntEnum StrEnum Flag IntFlag Choices TextChoices IntegerChoices".split())  # Django's too
CONTEXTS = frozenset("ContextManager AsyncContextManager AbstractContextManager AbstractAsyncContextManager".split())
# Types that a class may stand for without naming them, if it has one of these methods.
PROTOCOLS = {
    **dict.fromkeys(("IO", "TextIO", "BinaryIO"), ("read", "readline", "write")),
    **dict.fromkeys(("Iterable", "Iterator", "Generator", "Collection", "Reversible"), ("__iter__", "__next__")),
    **dict.fromkeys(("AsyncIterable", "AsyncIterator", "AsyncGenerator"), ("__aiter__", "__anext__")),
    **dict.fromkeys(CONTEXTS, ("__enter__", "__aenter__")),
    "Awaitable": ("__await__",),
    "Container": ("__contains__",),
    "Hashable": ("__hash__",),
    "Sized": ("__len__",),
}
METHODS = frozenset((*dir(str), *dir(bytes), *dir(list), *dir(dict), *dir(set), *dir(io.StringIO)))
LITERALS = {
    "string": "str",
    "concatenated_string": "str",
    "integer": "int",
    "float": "float",
    "true": "bool",
    "false": "bool",
    "comparison_operator": "bool",
    "not_operator": "bool",
    "dictionary": "dict",
    "dictionary_comprehension": "dict",
}
BUILTIN_TYPES = frozenset("str bytes bytearray int float bool dict list set frozenset tuple range memoryview".split())
_SAME_ELEMENTS = frozenset("list set frozenset sorted reversed iter deque".split())
_ONE_ELEMENT = frozenset("next anext min max choice".split())
_SAME_VALUE = frozenset("copy deepcopy replace closing proxy".split())
_TEXT_METHODS = frozenset("strip lstrip rstrip lower upper format join replace encode decode title".split())


def builtin(name: str, *arguments: Value) -> Instance:
    return Instance(Foreign(name), arguments)


def short(foreign: Foreign) -> str:
    return foreign.name.rpartition(".")[2]


def type_name(value: Value) -> str:
    """The last name of a library's type, if the value is an instance of one."""
    return short(value.type) if isinstance(value, Instance) and isinstance(value.type, Foreign) else ""


def argument(value: Value, index: int) -> Value:
    arguments = value.arguments if isinstance(value, Instance) else ()
    return arguments[index] if -len(arguments) <= index < len(arguments) else None


def element(value: Value) -> Value:
    """What a loop over it gives."""
    return either(map(_element, options_of(value)))


def _element(value: Value) -> Value:
    name = type_name(value)
    if name == "tuple" and isinstance(value, Instance):
        return either(value.arguments)
    return argument(value, 0) if name in COLLECTIONS or name in MAPPINGS else None


def item(value: Value, index: int | None) -> Value:
    """What a subscript or unpacking gives. `index` is None unless it is a plain number."""
    name = type_name(value)
    if name in MAPPINGS:
        return argument(value, 1)
    return argument(value, index) if name == "tuple" and index is not None else element(value)


def awaited(value: Value) -> Value:
    return argument(value, -1) if type_name(value) in AWAITABLES else None


def method_result(receiver: Value, method: str) -> Value:
    name = type_name(receiver)
    if method == "copy" or (name in ("str", "bytes") and method in _TEXT_METHODS):
        return receiver
    if name in ("str", "bytes") and method in ("split", "rsplit", "splitlines"):
        return builtin("list", receiver)
    if name in MAPPINGS:
        key, value = argument(receiver, 0), argument(receiver, 1)
        views = {"keys": key, "values": value, "items": builtin("tuple", key, value)}
        if method in views:
            return builtin("list", views[method])
        return value if method in ("get", "pop", "setdefault") else None
    if name in COLLECTIONS and method in ("pop", "popleft", "get", "get_nowait"):
        return argument(receiver, 0)
    return awaited(receiver) if method == "result" else None


def function_result(function: Foreign, arguments: list[Value]) -> Value:
    name, first = short(function), arguments[0] if arguments else None
    if name in _SAME_ELEMENTS or name == "tuple":
        return builtin("list", element(first))
    if name in _ONE_ELEMENT:
        return element(first) if len(arguments) == 1 or name.endswith("next") else first
    if name in _SAME_VALUE:
        return first
    if name == "enumerate":
        return builtin("list", builtin("tuple", builtin("int"), element(first)))
    if name == "zip":
        return builtin("list", builtin("tuple", *map(element, arguments)))
    if name == "open":
        return Instance(Foreign("IO"), exact=True)
    is_class = name in BUILTIN_TYPES or name in MAPPINGS or (name[:1].isupper() and name not in OPEN_TYPES)
    # A proxy or a mock stands for something else.
    if is_class and "Proxy" not in name and "Mock" not in name:
        return Instance(function, exact=True)
    return None
