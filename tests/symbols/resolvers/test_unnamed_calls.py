"""An answer of "No uses" says so where the language may call the symbol without its name."""

import pytest
from annotated import relations

from rf.search.relations import unseen
from rf.search.relations.targets import target_at


@pytest.mark.parametrize(
    ("file", "text", "word", "clause"),
    [
        ("A.java", "class A { public String toString() {} }", "toString", "the JDK may call it"),
        ("A.java", "class A implements Runnable { public void run() {} }", "run", "a library's base type may call it"),
        ("A.java", "class A implements Runnable { private void help() {} }", "help", ""),
        ("a.rs", "impl Drop for A { fn drop(&mut self) {} }", "drop", "Rust may call it through its trait"),
        ("a.rs", "trait B {} impl B for A { fn help(&self) {} }", "help", ""),
        ("a.cc", "struct A { int* begin() {} };", "begin", "C++ calls it without its name"),
        ("a.c", "int size_show(void) {}\nATTR_RO(size);", "size_show", "ATTR_RO may paste its name together"),
        ("a.c", "int size_show(void) {}\nATTR_RO(other);", "size_show", ""),
        ("a.c", "SYSCALL_DEFINE1(close, int, fd)\n{\n}", "close", "its macro may give it another name"),
    ],
)
def test_what_may_call_it_is_named(tree, file, text, word, clause):
    tree.write({file: text + "\n"})
    with relations() as found:
        target = target_at(found.project, (tree.root / file).resolve().as_posix(), 1, word)
        assert target.kind
        assert unseen.by_convention(found, target) == clause
