import random
import textwrap

import pytest

from rf.symbols import code as code_module
from rf.symbols.code import Code
from rf.symbols.guesses import candidates
from rf.symbols.languages import LANGUAGES, language_of
from rf.symbols.symbol import SLICE_COST, Budget, Label

# For each file: its text, and its outline as "name kind first-last". HIT lies in the last symbol listed.
SAMPLES = {
    "a.py": (
        """\
        import dep
        LIMIT = 1

        # a NOTE
        @cache
        class Cart:
            size: int = 0

            async def total(self):
                local = 1
                def inner():
                    return HIT
                # trailing
        """,
        "LIMIT constant 2-2, Cart class 5-12, Cart.size variable 7-7, Cart.total method 9-12,"
        " Cart.total.inner function 11-12",
    ),
    "a.jsx": (
        """\
        const dep = require("x");
        Cart.prototype.add = function () {};
        exports.load = () => 1;
        items.forEach((item) => { const local = item; });
        /** a NOTE */
        export const Page = React.memo(({ id }) => {
          const local = 1;
          const click = useCallback(() => {
            return <a href={HIT}>don't</a>;
          }, []);
        });
        """,
        "Cart.add method 2-2, load function 3-3, Page function 5-11, Page.click function 8-10",
    ),
    "a.ts": (
        """\
        export {
          dep,
        } from "x";
        export type Id = string;
        enum Color { Red }
        interface Shape {
          area(): number;
        }
        // a NOTE
        @Component()
        export class Cart {
          private size = 0;
          @Input()
          total<T>(tax: T = {}): number {
            return HIT;
          }
        }
        """,
        "Id type 4-4, Color type 5-5, Color.Red constant 5-5, Shape type 6-8, Shape.area method 7-7, Cart class 9-17,"
        " Cart.size variable 12-12, Cart.total method 13-16",
    ),
    "a.tsx": (
        """\
        import dep from "x";
        // a NOTE
        export default function Page(props: Props) {
          return <b>{HIT}</b>;
        }
        """,
        "Page function 2-5",
    ),
    "a.go": (
        """\
        package a
        import (
        \t"dep"
        )
        const (
        \tFirst = iota
        \tSecond
        )
        type List[T any] struct {
        \tsize int
        }
        // a NOTE
        func (l *List[T]) Push(v T) {
        \tvar local = HIT
        }
        """,
        "First constant 6-6, Second constant 7-7, List type 9-11, List.Push method 12-15",
    ),
    "a.rs": (
        """\
        use dep::x;
        macro_rules! ready { () => {} }
        cfg_net! {
            pub struct Socket;
        }
        impl<T> Read for &net::Stream<T> {
            /// a NOTE
            #[inline]
            pub(crate) fn read(&self) -> char {
                HIT('é')
            }
        }
        """,
        "ready macro 2-2, Socket type 4-4, Stream.read method 7-11",
    ),
    "A.java": (
        """\
        import dep.X;
        class Pet {
          static final int LEGS = 4;
          /** a NOTE */
          @Override
          T name() throws Oops {
            int local = HIT;
          }
        }
        """,
        "Pet class 2-9, Pet.LEGS constant 3-3, Pet.name method 4-8",
    ),
    "a.c": (
        """\
        #include <dep.h>
        #define TWICE(x) /* two */ \\
        \t((x) * 2)
        extern int elsewhere;
        int declared(void);
        struct forward;
        static DEFINE_MUTEX(lock);
        int count __read_mostly = 1;
        typedef void (*callback)(int);
        enum state { IDLE };
        SYSCALL_DEFINE1(close, unsigned int, fd)
        {
        }
        /* a NOTE */
        static __always_inline void *__alloc_size(1) grab(int n)
        \t__acquires(lock)
        {
        #ifdef A
        \tif (a) {
        #else
        \tif (b) {
        #endif

        \t}
        \tfor_each_cpu(c) {
        \t\tint local = HIT;
        \t}
        }
        """,
        "TWICE macro 2-3, lock variable 7-7, count variable 8-8, callback type 9-9, state type 10-10,"
        " state.IDLE constant 10-10, close function 11-13, grab function 14-28",
    ),
    "a.h": (
        """\
        #include <dep>
        namespace net {

        class NET_API Socket {
          Q_OBJECT

        public:
          virtual void close() = 0;
        };

        // a NOTE
        template <class T>
        const T &Box<T>::get() const {
          return HIT;
        }

        }
        """,
        "net module 2-17, net.Socket class 4-9, net.Socket.close method 8-8, net.Box.get method 11-15",
    ),
    "a.cc": (
        """\
        #include "dep.h"
        using Id = int;
        // a NOTE
        TEST_F(Suite, Works) {
          HIT();
        }
        """,
        "Id type 2-2, Suite.Works method 3-6",
    ),
    "a.cs": (
        """\
        using dep;
        namespace Shop
        {
            class Cart
            {
                public int Size { get; set; }
                /// a NOTE
                [Pure]
                public int Total() => HIT;
            }
        }
        """,
        "Shop module 2-11, Shop.Cart class 4-10, Shop.Cart.Size variable 6-6, Shop.Cart.Total method 7-9",
    ),
    "a.kt": (
        """\
        import dep.X

        fun String.shout() = this
        class Cart {
            val size = 0
            /** a NOTE */
            @Test
            fun total(): Int {
                val local = HIT
            }
        }
        """,
        "String.shout method 3-3, Cart class 4-11, Cart.size variable 5-5, Cart.total method 6-10",
    ),
    "a.rb": (
        """\
        require "dep"
        module Shop
          class Cart
            LIMIT = 1
            # a NOTE
            def self.empty?
              local = HIT
            end
          end
        end
        """,
        "Shop module 2-10, Shop.Cart class 3-9, Shop.Cart.LIMIT constant 4-4, Shop.Cart.empty? method 5-8",
    ),
    "a.php": (
        """\
        <?php
        use dep\\X;

        class Cart {
            private $size = 0;
            /** a NOTE */
            #[Pure]
            public function total() {
                return HIT;
            }
        }
        """,
        "Cart class 4-11, Cart.size variable 5-5, Cart.total method 6-10",
    ),
    "a.swift": (
        """\
        import dep
        struct Cart {
            var size = 0
        }
        extension Cart {
            /// a NOTE
            @objc func total() -> Int {
                let local = HIT
            }
        }
        """,
        "Cart type 2-4, Cart.size variable 3-3, Cart.total method 6-9",
    ),
    "a.sh": (
        """\
        source dep.sh
        export ROOT=/srv
        LANG=C sort
        # a NOTE
        build() {
          local out=HIT
        }
        """,
        "ROOT constant 2-2, build function 4-7",
    ),
}


def sample(path):
    return textwrap.dedent(SAMPLES[path][0]).encode()


def read(path, text, budget=None):
    return Code(text if isinstance(text, bytes) else text.encode(), language_of(path), budget)


def label(code, text):
    start = code.data.index(text.encode())
    return code.label(start, start + len(text.encode()))


def brief(*symbols):
    return ", ".join(f"{symbol.name} {symbol.kind} {symbol.line}-{symbol.end_line}" for symbol in symbols)


def test_every_language_has_a_sample():
    assert {language_of(path).name for path in SAMPLES} | {"markdown"} == {row.name for row in LANGUAGES}


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("path", SAMPLES)
def test_outline_labels_and_roles(path, newline):
    data = sample(path).replace(b"\n", newline)
    outline = read(path, data).outline()
    assert brief(*outline) == SAMPLES[path][1]
    assert label(read(path, data), "HIT") == Label(outline[-1], None)
    assert label(read(path, data), "NOTE").role == "comment"
    assert label(read(path, data), "dep").role == "import"
    assert read(path, data).symbol_at(data[: data.index(b"HIT")].count(b"\n") + 1) == outline[-1]


@pytest.mark.parametrize("path", SAMPLES)
def test_every_definition_is_a_candidate_and_is_found_by_name(path):
    data = sample(path)
    for symbol in read(path, data).outline():
        assert symbol in read(path, data).definitions(symbol.name)
        bare = symbol.name.rpartition(".")[2]
        offsets = [offset for _, offset in candidates(data, language_of(path), bare)]
        assert Label(symbol, "definition") in [read(path, data).label(at, at + len(bare)) for at in offsets]


@pytest.mark.parametrize(
    ("path", "signature", "last_line"),
    [
        ("a.py", "def inner()", 11),
        ("a.ts", "total<T>(tax: T = {}): number", 14),
        ("a.tsx", "export default function Page(props: Props)", 3),
        ("A.java", "T name() throws Oops", 6),
        ("a.c", "static __always_inline void *__alloc_size(1) grab(int n) __acquires(lock)", 16),
        ("a.cs", "public int Total()", 9),
        ("a.rs", "pub(crate) fn read(&self) -> char", 9),
    ],
)
def test_a_signature_is_one_line_without_decorators(path, signature, last_line):
    symbol = read(path, sample(path)).outline()[-1]
    assert (symbol.signature, symbol.signature_end_line) == (signature, last_line)


def test_a_match_that_overlaps_the_name_is_the_definition():
    code = read("a.py", "class A:\n    def load(path):\n        return load\n")
    assert label(code, "    def lo").role == "definition"
    assert label(code, "def ").role is None
    assert label(code, "path").role is None


def test_a_qualified_name_is_a_whole_suffix():
    code = read("a.go", "package a\n\nfunc (c *Client) Do() {}\n\nfunc (s Server) Do() {}\n")
    assert brief(*code.definitions("Server::Do")) == "Server.Do method 5-5"
    assert len(code.definitions("Do")) == 2
    assert code.definitions("ver.Do") == code.definitions("") == code.definitions("\udcff") == []


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("a.c", "int f(int);\n#define f(x) x\nint f(int x) { return x; }\n", [3, 2]),
        ("a.ts", "function f(a: string): void;\nfunction f(a) {}\n", [2, 1]),
        ("a.py", "@overload\ndef f(a: int): ...\ndef f(a):\n    pass\n", [3, 2]),
        ("a.cc", "class A {\n  void f();\n};\nvoid A::f() {}\n", [4]),
        ("a.rs", "struct f;\nimpl f {}\n", [1]),
    ],
)
def test_definitions_come_best_first_and_without_prototypes(path, text, lines):
    assert [symbol.name_line for symbol in read(path, text).definitions("f")] == lines


def test_offsets_count_bytes_whatever_the_text():
    code = read(
        "a.py", b"\xef\xbb\xbf" + "x = '😀é'\x0c\n".encode() + b"# \xff\xed\xa0\x80\n" + "def größe(): hit\n".encode()
    )
    assert brief(label(code, "hit").symbol) == "größe function 3-3"
    assert label(code, "größe").role == "definition"
    assert brief(*code.definitions("x")) == "x variable 1-1"


LARGE = {
    "a.py": ("@final\nclass Big:\n", "    def m{0}(self):\n        a = 1\n\n        return hit{0}\n\n", "after = 1\n"),
    "a.ts": ("export class Big {\n", "  m{0}() {{\n    a();\n\n    hit{0}();\n  }}\n\n", "}\n"),
    "A.java": ("/**\n * Big.\n */\nclass Big {\n", "  void m{0}() {{\n    a();\n\n    hit{0}();\n  }}\n\n", "}\n"),
    "a.rs": ("impl Big {\n", "    #[inline]\n    fn m{0}() {{\n        hit{0}();\n    }}\n\n", "}\n"),
    "a.rb": ("module A\n  class Big\n", "    def m{0}\n      hit{0}\n    end\n\n", "  end\nend\n"),
    "a.php": ("<?php\n\nclass Big\n{\n", "    function m{0}() {{\n        hit{0}();\n    }}\n\n", "}\n"),
    "a.cc": ("namespace a {\n\n", "void m{0}() {{\n  hit{0}();\n}}\n\n", "}\n"),
    "a.c": ("", "void m{0}(void)\n{{\n\ta();\n\n#if A\n\tb();\n#endif\n\nout:\n\thit{0}();\n}}\n\n", ""),
}


@pytest.mark.parametrize("path", LARGE)
def test_a_slice_costs_little_and_agrees_with_the_whole_file(path):
    head, member, tail = LARGE[path]
    text = head + "".join(member.format(number) for number in range(100, 300)) + tail
    outline = read(path, text).outline()
    code = read(path, text, Budget(SLICE_COST + 600))
    assert label(code, "hit200").symbol == next(symbol for symbol in outline if symbol.name.endswith("m200"))
    assert code.skipped is None
    for symbol in outline[:2] + outline[-2:]:
        assert read(path, text, Budget(SLICE_COST + 600)).definitions(symbol.name) == [symbol]


def test_items_in_nested_rust_macros_are_found_behind_any_attribute():
    text = "cfg_a! {\n    feature! {\n        #![unix]\n        #[cfg(any(\n  a))]\n        fn f() { hit }\n    }\n}\n"
    assert label(read("a.rs", text), "hit").symbol.name == "f"


def test_private_fields_do_not_hide_how_a_large_class_is_indented():
    methods = "  m() {\n    a();\n\n    b();\n  }\n\n" * 100
    code = read("a.ts", f"class Big {{\n  #map: Map<\n    A, B>\n\n{methods}}}\n", Budget(SLICE_COST + 600))
    assert brief(label(code, "a()").symbol) == "Big.m method 5-9"


def test_an_outdented_keyword_does_not_end_a_large_class():
    methods = "".join(f"  def m{number}\n    1\n  end\n\n" for number in range(100))
    code = read("a.rb", f"class Big\n{methods}private\n\n  def last\n    hit\n  end\nend\n")
    assert label(code, "hit").symbol.name == "Big.last"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'def real():\n    return """\n\ndef fake():\n    hit\n\nx = 1\n"""\n'),
        ("a.js", "function real() {\n  return `\n\nfunction fake() { hit }\n\nx`;\n}\n"),
        ("a.go", "package a\n\nfunc real() {\n\t_ = `\n\nfunc fake() { hit }\n\nx`\n}\n"),
        ("a.c", "int real(void)\n{\n/*\n\nint fake(void) { hit; }\n\nx */\n}\n"),
        ("a.sh", "real() {\n  cat <<EOF\n\nfake() { hit; }\n\nx\nEOF\n}\n"),
    ],
)
def test_no_slice_starts_inside_a_string_or_comment(path, text):
    assert label(read(path, text), "hit").symbol.name == "real"
    assert read(path, text).definitions("fake") == []


@pytest.mark.parametrize(
    ("path", "line", "around"),
    [
        ("a.py", "from a.b import c, hit", 'def real():\n    return """\n{}\n"""\n'),
        ("a.ts", "import {{ c, hit }} from './a';", "function real() {{\n  return `\n{}\n`;\n}}\n"),
        ("a.js", 'export {{ hit }} from "a"', "function real() {{\n/*\n{}\n*/\n}}\n"),
    ],
)
def test_an_import_on_a_line_of_its_own_costs_no_parse_unless_it_is_only_text(path, line, around):
    assert label(read(path, line.format() + "\r\n", Budget(0)), "hit") == Label(None, "import")
    symbol, role = label(read(path, around.format(line.format())), "hit")
    assert symbol.name == "real" and role != "import"


def test_a_slice_that_does_not_parse_gives_way_to_the_whole_file():
    code = read("a.js", "function outer() {\n\nhit();\n}\n\nlater();\n")
    assert label(code, "hit").symbol.name == "outer"


@pytest.mark.parametrize("between", ["", "  // another\n", "\n  /** Another. */\n"])
def test_generic_call_signatures_need_no_semicolons(between):
    calls = f"  // the first\n  <T>(a: T): Box<T>\n{between}  <T, U>(a: T, b: U): T\n{between}  <V>(): V\n"
    code = read("a.ts", f"interface Maker {{\n{calls}}}\nconst same =\n  <T>(a: T) => a\n")
    assert [symbol.name for symbol in code.outline()] == ["Maker", "same"]


def test_what_does_not_parse_spoils_no_later_symbol():
    text = "interface Broken {\n  later: A ?? {\n}\n\nconst all = {\n  later(a) {\n    return a\n  }\n}\n"
    assert "all.later" in [symbol.name for symbol in read("a.ts", text).outline()]
    assert "all.later" in [symbol.name for symbol in read("a.ts", text).definitions("later")]


def test_a_slice_is_paid_for_once_from_a_budget_that_files_share():
    budget = Budget(2 * SLICE_COST + 30)  # enough for one
    first, second = (read("a.py", "def name():\n    return hit\n", budget) for _ in range(2))
    assert label(first, "hit").symbol.name == label(first, "return").symbol.name == "name"
    assert (label(second, "hit"), second.skipped, first.skipped) == (Label(None, None), "budget", None)


@pytest.mark.parametrize("before", ["", "// a licence\n" * 1000])
def test_minified_code_has_no_labels(before):
    code = read("a.js", before + "function f(){hit()};" * 2000)
    assert (label(code, "hit"), code.outline(), code.skipped) == (Label(None, None), [], "minified")


def test_binary_bytes_are_not_parsed():
    code = read("a.py", bytes(range(256)) * 8 + b"\n\ndef name():\n    pass\n")
    assert (code.outline(), code.skipped) == ([], "binary")


def test_a_long_run_of_comments_is_parsed_as_one():
    comments = "    # it's a note\n\n" * 300
    code = read("a.py", f'def f():\n    x = """\n{comments}    # """\n{comments}    return hit\n')
    assert (label(code, "hit").symbol.name, label(code, "hit").role) == ("f", None)
    last = code.data.rindex(b"note")
    assert code.label(last, last + 4).role == "comment" and len(code._whole.comments) == 1


def test_a_huge_file_is_labelled_by_slices_but_not_outlined(monkeypatch):
    monkeypatch.setattr(code_module, "PARSE_BYTES", 100)
    code = read("a.py", "def f():\n    hit\n\n" * 20)
    assert label(code, "hit").symbol.name == "f"
    assert (code.outline(), code.skipped) == ([], "too large")


def test_markdown_headings_run_to_the_next_of_their_level():
    text = "---\ntitle: x\n---\n# Top\n\n## v1.2 ##\n```sh\n# hit\n```\n\nOther\n-----\ntext\n\n# Last\n"
    code = read("a.md", text)
    assert brief(*code.outline()) == "Top heading 4-13, v1.2 heading 6-9, Other heading 11-13, Last heading 15-15"
    assert label(code, "hit").symbol.name == "v1.2"
    assert label(code, "Top").role is None
    assert brief(*code.definitions("v1.2")) == "v1.2 heading 6-9"


def test_places_outside_the_file_have_no_symbol():
    code = read("a.py", "def f():\n    pass\n")
    assert [code.symbol_at(line) for line in (-1, 0, 3, 99)] == [None] * 4
    assert code.label(99, 100) == read("a.py", "").label(0, 0) == Label(None, None)


@pytest.mark.parametrize("path", [*SAMPLES, "a.md"])
def test_damaged_code_gives_symbols_that_lie_in_the_file(path):
    dice = random.Random(path)
    noise = [b"{", b"}", b"(", b'"', b"'", b"`", b"/*", b"\n\n", b"\0", b"\xff", b"\r", b"#", b"\\", b"", b"\n# "]
    for _ in range(40):
        data = bytearray(sample(path if path in SAMPLES else "a.py"))
        for _ in range(dice.randint(1, 6)):
            at = dice.randrange(len(data))
            data[at : at + dice.randrange(8)] = dice.choice(noise)
        code = read(path, bytes(data))
        labelled = [code.label(at, at + 3).symbol for at in range(0, len(data), 11)]
        for symbol in filter(None, labelled + code.outline()):
            assert 1 <= symbol.line <= symbol.name_line <= symbol.end_line <= data.count(b"\n") + 1
