"""Every limit on what rf reads and prints."""

KIB = 1024
MIB = 1024 * KIB

TIMEOUT_SECONDS = 30
PAGE_BYTES = 16_000
PAGE_ROWS = 100
BROAD_FILES, BROAD_PAGE_BYTES = 1000, 4000
OWN_ROWS_FIRST = 10
DEPENDENCY_ROWS = 10
TEXT_CHARS = 200
BODY_CHARS = 2000
LINES_AROUND = 10
DOC_LINES = 150  # a longer comment above a definition would fill the page before the code begins
LONG_CLASS_LINES = 60
LONG_COMMENT_LINES = 12
COMMENT_LINES_KEPT = 5
ALL_LINES = 750_000  # more would take a gigabyte, and longer than the time limit
DEFINITIONS_BYTES = 4000
PARSE_BYTES = 512 * KIB
MOST_PARSED_PAGES = 8
CONFIRMED_FILES = 20
HINT_LINES = 5
WARNING_FILES = 5
FOLDERS_COUNTED = 12
MAX_FILESIZE = 100 * MIB
BULKY_BYTES = MIB
ARCHIVE_MEMBERS = 65_535
ARCHIVE_INDEX_BYTES = 8 * MIB
XML_DEPTH = 1000
XML_ELEMENT_BYTES = 50
PDF_PAGE_SECONDS = 3
PDF_SECONDS = 10
PDF_MEMORY_BYTES = 768 * MIB
READ_BYTES = 64 * KIB
LINE_BYTES = 32 * MIB
MULTILINE_BYTES = 256 * MIB
SYNTAX_BYTES = 32 * MIB
SYNTAX_RECOVERED_BYTES = 2 * MIB
PATTERN_BYTES = 10 * MIB
MAX_PATTERNS = 100_000
STDIN_BYTES = 1024 * MIB
MAX_COMMITS = 50_000
MESSAGE_BYTES = 9 * MIB  # of MCP: the TypeScript SDK closes the connection at 10 MiB
MAX_WORKERS = 64
INDEX_BYTES = 512 * MIB
IDLE_SECONDS = 30 * 60
SCORE_TIMEOUT_SECONDS = 15
VCS_FOLDERS = (".git", ".hg", ".svn", ".jj")

PUBLISHED: dict[str, tuple[int | list[str], str]] = {
    "timeout": (TIMEOUT_SECONDS, "Seconds for a search (--timeout); the page's lines may take 1 more."),
    "broad_files": (BROAD_FILES, "Past this, a first plain page is short."),
    "max_bytes": (PAGE_BYTES, "Bytes printed for a page (--max-bytes)."),
    "page_rows": (PAGE_ROWS, "Rows in a page of JSON (--limit)."),
    "dependency_rows": (DEPENDENCY_ROWS, "Rows from ignored folders on the first page."),
    "text_chars": (TEXT_CHARS, "Characters shown of a line."),
    "body_chars": (BODY_CHARS, "The same in a body, and under rf show."),
    "parse_bytes": (PARSE_BYTES, "Bytes parsed for the labels of a page; 8 times that under --all."),
    "doc_lines": (DOC_LINES, "A longer doc comment is left out of a definition's body, except under --all."),
    "long_class_lines": (LONG_CLASS_LINES, "The plain view of def outlines a longer class, except under --all."),
    "long_comment_lines": (LONG_COMMENT_LINES, f"In a body it shows {COMMENT_LINES_KEPT} lines of a longer comment."),
    "all_lines": (ALL_LINES, "Lines under --all; INVALID_INPUT beyond, unless --timeout is 0."),
    "warning_files": (WARNING_FILES, "Files named in a warning."),
    "max_filesize": (MAX_FILESIZE, "Bytes, also decompressed, of a file that rg wouldn't read (--max-filesize)."),
    "bulky_bytes": (BULKY_BYTES, "A larger binary or archive is read only if nothing else matches."),
    "archive_members": (ARCHIVE_MEMBERS, "Members of an archive; LARGE_SKIPPED beyond."),
    "archive_index_bytes": (ARCHIVE_INDEX_BYTES, "Bytes of its list of members; the same."),
    "archive_depth": (1, "A nested archive is NOT_DECODED, but for a plain tar in a tar."),
    "xml_depth": (XML_DEPTH, "A document that nests deeper, or declares entities, is damaged."),
    "xml_element_bytes": (XML_ELEMENT_BYTES, "Each element of a document counts this much towards max_filesize."),
    "pdf_page_seconds": (PDF_PAGE_SECONDS, "Seconds to open a PDF, or to read one page; NOT_DECODED beyond."),
    "pdf_seconds": (PDF_SECONDS, "Seconds of processor time for all its pages; LARGE_SKIPPED beyond."),
    "pdf_memory_bytes": (PDF_MEMORY_BYTES, "Bytes of memory to read it in, on Linux; NOT_DECODED beyond."),
    "line_bytes": (LINE_BYTES, "A longer line is searched in pieces; UNREADABLE if that can't decide."),
    "multiline_bytes": (MULTILINE_BYTES, "Bytes of a file under -U; UNREADABLE beyond."),
    "syntax_bytes": (SYNTAX_BYTES, "Bytes of a file that syntax parses; UNREADABLE beyond."),
    "syntax_recovered_bytes": (SYNTAX_RECOVERED_BYTES, "The same for an ignored or hidden file; LARGE_SKIPPED beyond."),
    "pattern_bytes": (PATTERN_BYTES, "Bytes of a compiled pattern; BAD_PATTERN beyond."),
    "max_patterns": (MAX_PATTERNS, "Patterns in one search; BAD_PATTERN beyond."),
    "stdin_bytes": (STDIN_BYTES, "Bytes of stdin; UNREADABLE beyond."),
    "max_commits": (MAX_COMMITS, "Commits under --history (--max-commits)."),
    "max_workers": (MAX_WORKERS, "Worker processes (-j)."),
    "index_bytes": (INDEX_BYTES, "Bytes of a watcher's index; further files are always read."),
    "never_searched": (
        [
            f"folders named {', '.join(VCS_FOLDERS)}, unless given as PATH",
            "devices, sockets and FIFOs",
            "the file that stdout is redirected to",
            "a saved answer to the same request",
        ],
        "Left out even where rg would search.",
    ),
}
