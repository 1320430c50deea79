"""What a file's path says about how much its matches matter."""

from functools import lru_cache

SOURCE, TEST, DOC, GENERATED = range(4)

TEST_FOLDERS = frozenset(
    "t test tests __tests__ __mocks__ spec specs testing testdata test-data fixtures e2e selftests testsuite"
    " examples example samples bench benches benchmarks".split()
)
VENDOR_FOLDERS = frozenset("vendor vendors _vendor vendored third_party third-party thirdparty 3rdparty".split())
DOC_FOLDERS = frozenset(("doc", "docs", "documentation", "man"))
GENERATED_FOLDERS = frozenset(("generated", "__generated__", "__snapshots__", "__pycache__"))
TEST_STEM_ENDS = ("_test", "_tests", "-test", ".test", ".spec", "_spec", ".test-d", "_unittest", "Test", "Tests")
DOC_EXTENSIONS = frozenset(
    "md markdown mdx rst txt adoc asciidoc org tex rtf pdf docx odt xlsx pptx 1 5 7 8 json jsonl ndjson json5 yaml yml"
    " toml ini cfg conf properties xml csv tsv log po pot svg".split()
)
DOC_NAMES = ("README", "CHANGELOG", "CHANGES", "NEWS", "LICENSE", "COPYING", "AUTHORS", "CREDITS", "MAINTAINERS")
GENERATED_ENDS = (
    *(".map", ".min.js", ".min.mjs", ".min.css", "-min.js", ".bundle.js", ".pyc", ".pyo", ".class", ".o", ".snap"),
    *(".lock", "-lock.json", "-lock.yaml", ".lockb", ".lockfile", "go.sum", "npm-shrinkwrap.json", ".tsbuildinfo"),
    *(".pb.go", ".pb.cc", ".pb.h", "_pb2.py", "_pb2.pyi", "_pb2_grpc.py", "_gen.go", ".gen.go", ".g.dart", ".g.cs"),
)


def kind_of(path: str) -> int:
    """The lower, the earlier it comes."""
    folder, _, name = path.rpartition("/")
    stem, _, extension = name.rpartition(".") if "." in name else (name, "", "")
    of_folder = _kind_of_folder(folder)
    if of_folder == GENERATED or name.endswith(GENERATED_ENDS) or stem.endswith("generated"):
        return GENERATED
    if of_folder == DOC or extension.lower() in DOC_EXTENSIONS or name in DOC_NAMES:
        return DOC
    if name.startswith("test_") or stem.endswith(TEST_STEM_ENDS) or stem in ("conftest", "test", "tests"):
        return TEST
    return of_folder


@lru_cache(maxsize=4096)
def _kind_of_folder(folder: str) -> int:
    names = folder.lower().split("/")
    for kind, folders in ((GENERATED, GENERATED_FOLDERS), (TEST, TEST_FOLDERS), (DOC, DOC_FOLDERS)):
        if not folders.isdisjoint(names):
            return kind
    return SOURCE


def is_vendored(path: str) -> bool:
    """Whether it is likely a copy of another project's file, though committed in this one."""
    return not VENDOR_FOLDERS.isdisjoint(path.lower().split("/")[:-1])


def below(path: str, prefix: str) -> str:
    """Without the PATH that it was reached through, which says nothing of one file as against another."""
    return path[len(prefix) :] if path.startswith(prefix) else path.rpartition("/")[2]
