"""The code that can stand around a syntax pattern. Alone, ast-grep reads a pattern as the top level of a file."""

from typing import NamedTuple


class Context(NamedTuple):
    template: str  # with @ for the pattern
    kinds: str = ""  # the nodes that the pattern may be here; any if empty
    fallback: bool = False  # the same text means another thing here, so it counts only if nothing else matches


WITH_SEMICOLONS = ("c", "cpp", "csharp", "css", "dart", "java", "nix", "php", "rust", "solidity", "zig")
TOP_LEVEL = Context("@")
SCRIPT = (
    Context("class C { @ }", "method_definition"),
    Context("x = { @ }", "pair"),
    Context("@ class C {}", "decorator"),
    Context("switch (x) { @ }", "switch_case switch_default"),
    Context("try {} @", "catch_clause finally_clause"),
    Context("class C { @ }", "field_definition public_field_definition", fallback=True),
)
TYPESCRIPT = (
    *SCRIPT,
    Context("interface I { @ }", "property_signature"),
    Context("function f(@) {}", "required_parameter optional_parameter", fallback=True),
)
C = (
    Context("void f() { @ }"),
    Context("void f() { x = @; }"),
    Context("struct s { @ };", "field_declaration", fallback=True),
)

CONTEXTS = {
    "c": C,
    "cpp": (*C, Context("class C { @ };", "function_definition")),
    "csharp": (
        Context("class C { void F() { @ } }"),
        Context("@ class C {}", "attribute_list"),
        Context(
            "class C { @ }",
            "method_declaration constructor_declaration field_declaration property_declaration event_field_declaration",
        ),
    ),
    "css": (Context("a { @ }", "declaration"), Context("a { b: @; }", "call_expression")),
    "dart": (
        Context("void f() { @ }"),
        Context("var x = @;"),
        Context("class C { @ }", "method_declaration"),
    ),
    "go": (
        Context("func f() { _ = @ }"),
        Context("func f() { @ }"),
        Context("func f() { switch x { @\n} }", "expression_case default_case"),
        Context("var x = T{@}", "keyed_element"),
        Context("type T struct { @ }", "field_declaration", fallback=True),
    ),
    "hcl": (Context("x = @\n"),),
    "html": (Context("<a @></a>", "attribute"),),
    "java": (
        Context("class C { @ }", "field_declaration constructor_declaration"),
        Context("@ class C {}", "annotation marker_annotation"),
        Context("try {} @", "catch_clause finally_clause"),
    ),
    "javascript": SCRIPT,
    "json": (Context("{ @ }", "pair"),),
    "kotlin": (Context("@ fun f() {}", "annotation"),),
    "markdown": (Context("@\n"),),
    "nix": (Context("{ @ }", "binding"),),
    "php": (
        Context("class C { @ }", "method_declaration property_declaration"),
        Context("[@];", "array_element_initializer", fallback=True),
    ),
    "python": (
        Context("{@}", "pair"),
        Context("@\ndef f(): pass", "decorator"),
        Context("try:\n    pass\n@", "except_clause finally_clause"),
        Context("f(@)", "keyword_argument", fallback=True),
        Context("def f(@): pass", "default_parameter typed_parameter typed_default_parameter", fallback=True),
    ),
    "ruby": (Context("f(@)", "pair"),),
    "rust": (
        Context("fn f() { match x { @ } }", "match_arm"),
        Context("struct S { @ }", "field_declaration", fallback=True),
        Context("fn f() { S { @ } }", "field_initializer", fallback=True),
        Context("fn f() { match x { @ => 0 } }", "tuple_struct_pattern struct_pattern", fallback=True),
    ),
    "solidity": (Context("contract C { function f() { @ } }"), Context("contract C { @ }")),
    "tsx": (*TYPESCRIPT, Context("<a @ />", "jsx_attribute", fallback=True)),
    "typescript": TYPESCRIPT,
}
