"""One row a language: its files, the syntax nodes that define names, and how its text looks without a parser."""

from typing import NamedTuple

# How likely a line is to hold a good definition. Below LIKELY, it is more often a call or a local variable.
BODY, METHOD, VARIABLE, MACRO, SIGNATURE, LIKELY, LOOSE = 9, 8, 7, 6, 5, 4, 2


class Language(NamedTuple):
    name: str  # also ast-grep's name for the grammar
    extensions: str
    # The kinds of node, by the kind of symbol that they define. A `scope` qualifies names and defines none.
    nodes: dict[str, str]
    # (strength, regex), tried in order from the start of a line in which § stands for the name.
    guesses: tuple[tuple[int, str], ...] = ()
    anonymous: str = ""  # nodes without a name, whose variables are local
    comments: str = "comment"
    decorators: str = ""
    imports: str = ""
    import_line: str = r"import\b"
    # A regex for a whole line that is an import and lies in no symbol, so that its label needs no parsing.
    lone_import: str = ""
    comment_line: str = r"//|/\*|\*(?:\s|/|$)"
    # A regex for comments and strings, so that no slice starts inside one. Empty if only /* */ spans lines.
    texts: str = ""
    # A regex for the header of a block whose members can be parsed one at a time.
    container: str = ""
    maybe_cpp: bool = False


_STRING = r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
_SLASHES = r"//[^\n]*|/\*(?:[^*]++|\*(?!/))*+(?:\*/|\Z)"
_TRIPLE = r'"""(?:[^"\\]++|\\.|"(?!""))*+"""'
_HEREDOC = r"""<<[<~-]? ?["'\\]?(?P<end>[A-Z_]+)\b.*?(?:\n[ \t]*(?P=end)\b|\Z)"""
_WORDS = r"[ \t]*+(?:\*/ *)?(?:[\w@]+(?:\([\w: ]*\))? +)*?"  # modifiers
_TYPE = r"[ \t]*+(?!return|new |throw|else|await|yield|case )(?=[\w@<(\[])[\w@<>\[\]().,?&*: \t]*[\w>\])?*&][ \t]+"
_ARGUMENTS = r"\((?:[^(){};]++|\((?:[^(){};]++|\([^()]*+\))*+\))*+\)"
_C_QUALIFIERS = r"(?:\s*+(?:[\w&]++(?:\([^()]*\))?|->[^;{]*))*+"


def _braces(keywords: str) -> str:
    return rf"(?:[\w@()]+ +)*?(?:{keywords})[^{{}};]{{0,600}}\{{[ \t\r]*\n"


_JAVASCRIPT = Language(
    name="javascript",
    extensions="js jsx mjs cjs",
    nodes={
        "function": "function_declaration generator_function_declaration function_expression method_definition",
        "class": "class_declaration class",
        "variable": "variable_declarator field_definition assignment_expression pair",
    },
    guesses=(
        (SIGNATURE, _WORDS + r"function +§[^\n{]*;\r?\n"),
        (BODY, _WORDS + r"(?:function[ *]+|(?:class|interface|enum) +|type +(?=§ *[<=]))§"),
        (LOOSE, r"[^\n§]*§ *= *(?:await +)?(?:require|import)\("),
        (BODY, r"(?:export +)?(?:const|let|var) +§[^\n]*(?:=>|\bfunction\b)"),
        (VARIABLE, r"(?:export +|declare +)*(?:const|let|var) +§|[ \t]+export +(?:const|let|var) +§"),
        (METHOD, _WORDS + r"\*?§\??(?:<[^\n]*>)? *" + _ARGUMENTS + r"\s*(?::[^;={]*)?\{"),
        (MACRO, r"[^\n§]*§(?::[^=\n]*)? *[=:] *(?:[\w.]+\()*(?:async *)?(?:function\b|(?:\([^;]*?\)|\w+)[^;\n]*=>)"),
        (SIGNATURE, r"[ \t]*(?:(?:public|private|protected|static|abstract|readonly|async|[gs]et|override) +)+§"),
        (LIKELY, _WORDS + r"(?:namespace|module) +§|[^\n§]*(?:\bfunction|\bclass) +§|(?:module\.)?exports\.§ *="),
        (LOOSE + 1, r"[ \t]+§\??(?:<[^\n]*>)?(?:" + _ARGUMENTS + r" *:|\(\s*\{[^;]*\}[^;\n]*\)[^;\n]*\{)"),
        (LOOSE + 1, r"[ \t]+§\((?:\s*(?:\w+ )*\w+\??:|[^\n]*\)(?::[^\n]*)? \{\r?\n)"),
        (LOOSE, r"[ \t]+§(?:[?!]? *[:=<]|,?\r?\n|;)|[ \t]*(?:const|let|var) [^\n§]*§ *[=,}:\]]"),
        (LOOSE, r"[^\n§]*\benum\b[^\n§]*§"),
    ),
    anonymous="arrow_function generator_function class_static_block for_statement",
    decorators="decorator",
    imports="import_statement",
    import_line=r"import\b|export\b.*\bfrom\s*['\"]|\} from\b|.*= *require\(",
    lone_import=r"""(?:import [\w$*{}, ]+|export (?:type )?\{[\w$, ]*\}) from (?:'[^']*'|"[^"]*");?""",
    texts=rf"{_SLASHES}|{_STRING}|`(?:[^`\\]++|\\.)*+`",
    container=_braces(r"(?:class|interface|namespace|module) |describe\("),
)
_TYPESCRIPT = _JAVASCRIPT._replace(
    name="typescript",
    extensions="ts mts cts",
    nodes={
        "function": _JAVASCRIPT.nodes["function"] + " function_signature method_signature abstract_method_signature",
        "class": "class_declaration abstract_class_declaration class",
        "type": "interface_declaration type_alias_declaration enum_declaration",
        "constant": "enum_body",
        "variable": "variable_declarator public_field_definition assignment_expression pair",
        "module": "internal_module module",
    },
)
_C = Language(
    name="c",
    extensions="c",
    nodes={
        "function": "function_definition",
        "type": "struct_specifier union_specifier enum_specifier type_definition",
        "constant": "enumerator",
        "variable": "declaration",
    },
    guesses=(
        (MACRO, r"[ \t]*#[ \t]*define[ \t]+§"),
        # Most occurrences are in statements and comments, and are ruled out here at once.
        (0, r"[ \t]*+(?:[/*#]|if\b|return\b|else\b|while\b|for\b|case\b|[\w>.\[\]-]++ [-+|]?= )|§\([^\n]*;\r?\n"),
        (BODY, r"(?:[^\n§=;]*[ \t*&:~])?§\s*" + _ARGUMENTS + _C_QUALIFIERS + r"\s*[{:]"),
        (BODY, r"[^\n§]*\b(?:struct|union|enum|class)\s+(?:\w+ +)?§\s*(?:final\s*)?(?:<[^;{]*>\s*)?[{:](?!:)"),
        (BODY, r"[ \t]*(?:typedef\b[^\n§]*§\s*(?:[;,\[(]|\)\s*\(|__)|(?:using|concept) +§ *=)|\}[\w \t*,]*§ *[;,]"),
        (LIKELY, r"[ \t]*namespace [\w:]*§"),
        (0, r"extern\b"),
        (VARIABLE, r"\w[\w \t*&:<>,]*[ \t*&:]§(?:\[[^\n]*\])*(?: +__\w+)*\s*[=;,]|\w[\w \t*]*\(\*§\)"),
        (LOOSE, r" +(?:[\w:<>]+ +)*[*&~]*§\([^;{]*= *(?:default|delete|0);"),
        (LIKELY, r"(?:static +)?[A-Z][A-Z\d_]+\((?:[\w *]+, *)?§[^;{]*\)\s*\{"),
        (LIKELY, r"(?:static +)?(?:DEFINE_\w+|LIST_HEAD)\((?:[\w *]+, *)?§\)"),
        (LIKELY, r"[ \t]*virtual [^\n§]*§\(|[ \t]+(?:static |const |constexpr )+[^\n§(=]*§ *[=;{\[]"),
        (LOOSE + 1, r"[ \t]+§\s*(?:=[^;\n]*\n|,[ \t]*(?:/|\r?\n)|\}|/[*/])|[^\n§]*\benum\b[^\n§]*§ *[,=}]"),
        (LOOSE, r"(?:\w[^\n§=;]*[ \t*&:])?§\s*\([^;]*\Z| +(?!delete |goto )[\w:<>]+[ *&]+§ *[=;{]"),
    ),
    comments="",
    import_line=r"#\s*(?:include|import)\b",
)
_CPP = _C._replace(
    name="cpp",
    extensions="cc cpp cxx c++ hh hpp hxx h++ inl ipp tcc cu cuh ino",
    nodes={
        "function": "function_definition",
        "class": "class_specifier",
        "type": _C.nodes["type"] + " alias_declaration concept_definition",
        "constant": "enumerator",
        "variable": "declaration field_declaration",
        "module": "namespace_definition",
    },
    anonymous="lambda_expression",
    decorators="template_parameter_list",
    imports="using_declaration",
    texts=rf"""{_SLASHES}|R"(?P<end>\w*)\(.*?\)(?P=end)"|{_STRING}""",
)
_TYPED_MEMBERS = (
    (METHOD, rf"(?:{_TYPE}(?:\w+\.)?|[ \t]*)§(?:<[\w, ]*>)?\s*{_ARGUMENTS}\s*(?:\{{|=>|throws[^;{{]*\{{|where |:)"),
    (SIGNATURE, _TYPE + r"§(?:<[\w, ]*>)?\s*\("),
    (SIGNATURE, r"(?=[^\n§]*\b(?:public|protected|private|internal|static|const)\b)[^\n§(]*§\s*[=;,{\[]"),
    (LOOSE + 1, r"[ \t]+§(?:\(.*\))?\s*(?:[,{}]|=[^;\n]*\n)|[^\n§]*\benum\b[^\n§]*§|[ \t]+(?:[A-Z_]+, *)*§ *[,;(]"),
    (LOOSE, _TYPE + r"(?:\w+, *)*§\s*[=;,{]"),
)

LANGUAGES = (
    Language(
        name="python",
        extensions="py pyi pyw",
        nodes={
            "function": "function_definition",
            "class": "class_definition",
            "type": "type_alias_statement",
            "variable": "assignment",
        },
        guesses=(
            (BODY, r"(?:async +)?def +§|[ \t]*class +§|type +§"),
            (METHOD, r"[ \t]+(?:async +)?def +§"),
            (VARIABLE, r"(?:\w+ *[,=] *)*§ *(?:, *\w+ *)*(?:=(?!=)|:)"),
            (LOOSE, r"[ \t]+(?:\w+ *[,=] +)*§(?:, *\w+)*(?: +=(?!=)|: |=)(?![^\n]*,\r?\n)"),
        ),
        decorators="decorator",
        imports="import_statement import_from_statement future_import_statement",
        import_line=r"import\b|from\s+\S+\s+import\b",
        lone_import=r"(?:from [\w.]+ )?import [\w.*, ]+",
        comment_line="#",
        texts=rf"#[^\n]*|{_TRIPLE}|'''(?:[^'\\]++|\\.|'(?!''))*+'''|{_STRING}",
        container=r"class [^:]{0,600}:[ \t\r]*\n",
    ),
    _JAVASCRIPT,
    _TYPESCRIPT,
    _TYPESCRIPT._replace(name="tsx", extensions="tsx"),
    Language(
        name="go",
        extensions="go",
        nodes={
            "function": "function_declaration method_declaration method_elem",
            "type": "type_spec type_alias",
            "constant": "const_spec",
            "variable": "var_spec",
        },
        guesses=(
            (BODY, r"(?:func|[ \t]*type) +§|\t§ +(?:struct|interface) *\{"),
            (METHOD, r"func *\([^()]*\) *§"),
            (VARIABLE, r"(?:var|const) +(?:\w+, *)*§"),
            (LIKELY, r"\t(?:\w+, *)*§(?:, *\w+)*(?: +[\w.*\[\]]+)? += "),
            (LOOSE + 1, r"\t§(?:\([^()]*\) +[\w(*\[<]|[ \t]*(?://|\r?\n))"),
            (LOOSE, r"\t§(?: +[\w*\[]|\()"),
        ),
        anonymous="func_literal",
        imports="import_declaration",
        import_line=r'import\b|(?:[\w.]+ +)?"[\w./-]+"\s*$',
        texts=rf"{_SLASHES}|{_STRING}|`[^`]*`",
    ),
    Language(
        name="rust",
        extensions="rs",
        nodes={
            "function": "function_item function_signature_item",
            "type": "struct_item enum_item union_item trait_item type_item associated_type",
            "constant": "const_item enum_variant",
            "variable": "static_item",
            "macro": "macro_definition",
            "module": "mod_item",
            "scope": "impl_item",
        },
        guesses=(
            (SIGNATURE, _WORDS + r'(?:"\w+" +)?fn +§[^{;]*;(?! *\w+\])|[ \t]+type +§'),
            (METHOD, r"[ \t][^\n§/]*\bfn +§"),
            (BODY, r"(?:[^\n§/]* )?(?:fn|struct|enum|union|trait|type) +§"),
            (VARIABLE, _WORDS + r"(?:const|static) +(?:mut +|ref +)?§ *:"),
            (MACRO, r"[ \t]*macro_rules! *§"),
            (LIKELY, _WORDS + r"mod +§"),
            (LOOSE, r"[ \t]+§(?:,|\([^;\n]*\),| \{| =[^>]|\r?\n)|[^\n§]*\benum\b[^\n§]*§"),
        ),
        anonymous="closure_expression",
        comments="line_comment block_comment",
        decorators="attribute_item",
        imports="use_declaration extern_crate_declaration",
        import_line=r"(?:pub\S* +)?use\b|extern crate\b",
        texts=rf"""{_SLASHES}|r(?P<end>#+)".*?"(?P=end)|'\\?.'|"(?:[^"\\]++|\\.)*+\"""",
        container=_braces(r"(?:impl|trait|mod)\b|cfg_\w+!"),
    ),
    Language(
        name="java",
        extensions="java",
        nodes={
            "function": "method_declaration constructor_declaration compact_constructor_declaration"
            " annotation_type_element_declaration",
            "class": "class_declaration record_declaration",
            "type": "interface_declaration enum_declaration annotation_type_declaration",
            "constant": "constant_declaration enum_constant",
            "variable": "field_declaration",
        },
        guesses=((BODY, _WORDS + r"(?:non-sealed +)?(?:class|@?interface|enum|record) +§"), *_TYPED_MEMBERS),
        comments="line_comment block_comment",
        decorators="annotation marker_annotation",
        imports="import_declaration",
        texts=rf"{_SLASHES}|{_TRIPLE}|{_STRING}",
        container=_braces("(?:class|interface) "),
    ),
    _C,
    _C._replace(extensions="h", maybe_cpp=True),
    _CPP,
    Language(
        name="csharp",
        extensions="cs csx",
        nodes={
            "function": "method_declaration constructor_declaration destructor_declaration local_function_statement"
            " operator_declaration indexer_declaration",
            "class": "class_declaration record_declaration",
            "type": "struct_declaration interface_declaration enum_declaration delegate_declaration",
            "constant": "enum_member_declaration",
            "variable": "field_declaration event_field_declaration event_declaration property_declaration",
            "module": "namespace_declaration file_scoped_namespace_declaration",
        },
        guesses=(
            (BODY, _WORDS + r"(?:class|interface|enum|record|struct) +§"),
            (LIKELY, r"[ \t]*namespace [\w.]*§"),
            *_TYPED_MEMBERS,
        ),
        decorators="attribute_list",
        imports="using_directive",
        import_line=r"(?:global +)?using [\w. =]+;",
        texts=rf'{_SLASHES}|""".*?"""|@\$?"(?:[^"]++|"")*+"|{_STRING}',
        container=_braces("(?:namespace|class|interface|struct) "),
    ),
    Language(
        name="kotlin",
        extensions="kt kts",
        nodes={
            "function": "function_declaration secondary_constructor",
            "class": "class_declaration object_declaration",
            "type": "type_alias",
            "constant": "enum_entry",
            "variable": "property_declaration",
        },
        guesses=(
            (BODY, _WORDS + r"(?:class|interface|object|typealias) +§"),
            (METHOD, _WORDS + r"fun\b[^\n§(]*§`? *\("),
            (VARIABLE, r"(?:\w+ +)*va[lr] [^\n§=:]*§"),
            (LIKELY, r"[ \t]+(?:[\w@]+ +)+va[lr] +§"),
            (LOOSE, r"[ \t]+(?:va[lr] +§|§(?:\(.*\))?\s*[,;{}])|[^\n§]*\benum\b[^\n§]*§"),
        ),
        anonymous="lambda_literal anonymous_function anonymous_initializer getter setter",
        comments="line_comment multiline_comment",
        decorators="annotation",
        imports="import_header",
        texts=rf'{_SLASHES}|""".*?"""|{_STRING}',
        container=_braces("(?<!enum )(?:class|interface|object) "),
    ),
    Language(
        name="ruby",
        extensions="rb rake gemspec ru",
        nodes={"function": "method singleton_method", "class": "class", "module": "module", "variable": "assignment"},
        guesses=(
            (BODY, r"[ \t]*(?:class|module) +[\w:]*§"),
            (METHOD, _WORDS + r"def +(?:\w+\.)?§"),
            (VARIABLE, r"§ *=[^=~>]"),
            (LOOSE, r"[ \t]+§ *=[^=~>]"),
        ),
        anonymous="block do_block",
        import_line=r"(?:require|require_relative|load|autoload)[ (]",
        comment_line="#",
        texts=rf"#[^\n]*|\n=begin.*?(?:\n=end|\Z)|{_HEREDOC}|{_STRING}",
        container=r"(?:class|module) [^\n;]*\n",
    ),
    Language(
        name="php",
        extensions="php phtml",
        nodes={
            "function": "function_definition method_declaration",
            "class": "class_declaration",
            "type": "interface_declaration trait_declaration enum_declaration",
            "constant": "const_element enum_case",
            "variable": "property_element",
            "module": "namespace_definition",
        },
        guesses=(
            (SIGNATURE, _WORDS + r"function +&?§[^{;]*;"),
            (BODY, r"(?:<\?php)?" + _WORDS + r"(?:class|interface|trait|enum|function) +&?§"),
            (VARIABLE, _WORDS + r"(?:const +(?:\w+ +)?§|case +§ *[=;])"),
            (LIKELY, r"[ \t]*(?:(?:public|protected|private|static|var) [^\n§(]*\$§|namespace [\w\\]*§)"),
        ),
        decorators="attribute_list",
        imports="namespace_use_declaration require_expression require_once_expression include_expression"
        " include_once_expression",
        import_line=r"(?:use|require|include)(?:_once)?\b",
        comment_line=r"//|/\*|\*(?:\s|/|$)|#(?!\[)",
        texts=rf"""{_SLASHES}|#[^\n]*|{_HEREDOC}|"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'""",
        container=_braces("(?:class|interface|trait) "),
    ),
    Language(
        name="swift",
        extensions="swift",
        nodes={
            "function": "function_declaration protocol_function_declaration init_declaration deinit_declaration"
            " subscript_declaration",
            "class": "class_declaration",
            "type": "protocol_declaration typealias_declaration associatedtype_declaration",
            "constant": "enum_entry",
            "variable": "property_declaration protocol_property_declaration",
        },
        guesses=(
            (BODY, _WORDS + r"(?:class|struct|enum|protocol|actor|typealias|associatedtype) +§"),
            (METHOD, _WORDS + r"func +§"),
            (VARIABLE, r"(?:\w+ +)*(?:let|var) +§"),
            (LIKELY, r"[ \t]+(?:(?!guard|if|while|case)[\w@()]+ +)+(?:let|var) +§"),
            (LOOSE, _WORDS + r"(?:(?:let|var) +§|case +(?:\w+, *)*§|§\??\([^;]*\)[\w ]*\{)"),
        ),
        anonymous="lambda_literal computed_property willset_didset_block",
        comments="comment multiline_comment",
        decorators="attribute",
        imports="import_declaration",
        texts=rf"{_SLASHES}|{_TRIPLE}|{_STRING}",
        container=_braces("(?:class|struct|extension|protocol|actor) (?!func |var )"),
    ),
    Language(
        name="bash",
        extensions="sh bash zsh ksh bats",
        nodes={"function": "function_definition", "variable": "variable_assignment"},
        guesses=(
            (BODY, r"[ \t]*(?:function +§|§ *\(\))"),
            (VARIABLE, r"(?:(?:export|readonly|declare) +(?:-\w+ +)*)?§="),
            (LOOSE, r"[ \t]+(?:(?:export|readonly|declare) +(?:-\w+ +)*)?§="),
        ),
        import_line=r"(?:source|\.) ",
        comment_line="#",
        texts=rf"""\\.|(?<!\S)#[^\n]*|{_HEREDOC}|"(?:[^"\\]++|\\.)*+"|'[^']*'""",
    ),
    Language(name="markdown", extensions="md markdown mdx", nodes={}, import_line="(?!)", comment_line="<!--"),
)
_BY_EXTENSION = {extension: row for row in LANGUAGES for extension in row.extensions.split()}


def language_of(path: str) -> Language | None:
    stem, _, extension = path.rpartition(".")
    return _BY_EXTENSION.get(extension.lower()) if stem else None
