"""The verbs."""

from rf.core import flags, habits
from rf.core.limits import SCORE_TIMEOUT_SECONDS
from rf.core.shapes import Arg, Flag, Verb

PATHS = Arg("paths", "Files or folders; default: the current folder.", required=False, repeat=True)
REPORT = Arg("report", "The report's JSON file.")
FIXTURE_PORT = Flag("port", "", "The fixture is on N and N+1; default 27431.", "integer", "N")
SEARCH = flags.SCOPE + flags.ROWS + habits.GREP_GLOBS + habits.WITHOUT_EFFECT
LINE_SEARCH = flags.LINES + SEARCH + flags.LAYOUT + habits.WITHOUT_EFFECT_ON_LINES

_ROWS = (
    Verb(
        "content",
        "verbs.content",
        "Which files hold this regex, and which of them would rg have missed?",
        (Arg("pattern", "A regex in ripgrep's dialect, unless -e or -f gives one."), PATHS),
        habits.with_opposites(*flags.CONTENT, *LINE_SEARCH, *habits.WITHOUT_EFFECT_ON_PATTERNS),
        ("rf content DB_DSN . --json", "rf content -F 'connect(' -t py -C 2", "rf content --history legacy_flag"),
        ("rf why", "rf files", "rf syntax"),
    ),
    Verb(
        "def",
        "verbs.definition",
        "Where is this name defined, and what is its body?",
        (Arg("name", "A name, Outer.name or Outer::name."), PATHS),
        habits.with_opposites(*flags.READING, *SEARCH),
        ("rf def Crawler.crawl", "rf def parse src -t py"),
        ("rf show", "rf outline", "rf content"),
    ),
    Verb(
        "outline",
        "verbs.outline",
        "Which symbols does this file or folder have?",
        (PATHS,),
        habits.with_opposites(*flags.READING[:1], *SEARCH),
        ("rf outline src/app.py",),
        ("rf show", "rf def"),
    ),
    Verb(
        "show",
        "verbs.show",
        "What is the text of these files, ranges or symbols?",
        (Arg("targets", "FILE, FILE:A-B, FILE:Name, or FILE:LINE for its symbol; A.jar!MEMBER too.", repeat=True),),
        (
            Flag("rev", "", "Read from this commit.", "text", "COMMIT", field="rows.revision"),
            *flags.READING,
            *flags.PAGING,
        ),
        ("rf show app.py:10-40 app.py:Cart.total", "rf show --rev HEAD~3 app.py:120"),
        ("rf def", "rf outline"),
    ),
    Verb(
        "syntax",
        "verbs.syntax",
        "Which files hold this ast-grep pattern, hidden and ignored ones included?",
        (Arg("pattern", "Code with $A for one node and $$$A for any number."), PATHS),
        habits.with_opposites(
            Flag("lang", "", "The pattern's language; else each file's own.", "text", "LANG", field="query.language"),
            *flags.CONTEXT,
            *LINE_SEARCH,
        ),
        ("rf syntax 'requests.get($$$A)' --lang python",),
        ("rf content",),
    ),
    Verb(
        "files",
        "verbs.files",
        "Which files are called this, hidden and ignored ones included?",
        (Arg("name", "A glob, or a piece of the name; default: every file.", required=False), PATHS),
        habits.with_opposites(*flags.CASE, *SEARCH),
        ("rf files '*.yml'", "rf files settings --json"),
        ("rf why", "rf content"),
    ),
    Verb(
        "why",
        "verbs.why",
        "Would a search from here list this file? If not, what stops it?",
        (Arg("file", "A path, or a name that one file below has."),),
        habits.with_opposites(flags.REGEXP, *flags.MATCHING, flags.TIMEOUT),
        ("rf why .env -e DB_DSN",),
        ("rf doctor", "rf content"),
    ),
    Verb(
        "doctor",
        "app.verbs.doctor",
        "What is installed, and which ignore sources are in force here?",
        (Arg("path", "A folder; default: the current one.", required=False),),
        examples=("rf doctor",),
        related=("rf why",),
    ),
    Verb(
        "watch",
        "app.verbs.watch",
        "Keep an index in memory, so that searches below DIR are quick and never stale.",
        (Arg("dir", "Default: the current folder.", required=False),),
        (Flag("stop", "", "End the watcher."),),
        ("rf watch --stop",),
        ("rf doctor",),
    ),
    Verb(
        "capabilities",
        "app.verbs.capabilities",
        "The machine contract: verbs, flags, schemas, codes and limits.",
        (Arg("verb", "Narrow it to this verb.", required=False, repeat=True),),
        examples=("rf capabilities --json", "rf capabilities content --json"),
        related=("rf robot-docs guide",),
    ),
    Verb(
        "robot-docs",
        "app.verbs.robot_docs",
        "The guide for agents.",
        (Arg("topic", "What to print.", choices=("guide",)),),
        (Flag("compact", "", "Only the part to paste into an AGENTS.md."),),
        ("rf robot-docs guide --compact",),
        ("rf capabilities",),
    ),
    Verb(
        "conformance",
        "conformance.verbs.check",
        "Does this installation keep the contract?",
        flags=(
            Flag("require", "", "Fail unless checks with this id prefix all pass.", "text", "PREFIX", repeat=True),
            Flag("only", "", "Run only checks with this id prefix.", "text", "PREFIX", repeat=True),
        ),
        examples=("rf conformance --require oracle.",),
        related=("rf doctor", "rf conformance score", "rf conformance grade"),
    ),
    Verb(
        "conformance grade",
        "conformance.verbs.grade",
        "Does an agent's transcript meet these assertions?",
        (Arg("transcript", "Plain text or JSON Lines."),),
        (
            Flag("assertions", "", "A JSON list of {type, check}.", "text", "FILE", required=True),
            Flag("judge", "", "Decides those with no pattern: prompt on stdin.", "text", "COMMAND"),
            Flag("timeout", "", "For each judge call; default 120, 0 for none.", "seconds", "SECONDS"),
            Flag("strict", "", "Exit 1 if any fails."),
        ),
        ("rf conformance grade run.jsonl --assertions checks.json",),
        ("rf conformance",),
    ),
    Verb(
        "conformance score",
        "conformance.verbs.score",
        "How well does any CLI keep rungrad-spec/1?",
        (Arg("target", "An executable's path, or its name on PATH."),),
        (
            *(Flag(name, "", meaning, "text", "ARGS") for name, meaning in flags.FIXTURES.items()),
            Flag("secret-env", "", "That credential's variable.", "text", "NAME"),
            Flag("update", "", "TARGET has update --check."),
            Flag("manifest", "", "Discovery; default auto.", "text", "MODE", choices=("auto", "off", "required")),
            Flag("timeout", "", f"For each run; default {SCORE_TIMEOUT_SECONDS}, 0 for none.", "seconds", "SECONDS"),
            Flag("strict", "", "Exit 1 if a required rule fails."),
        ),
        ("rf conformance score ./tool --read 'item list' --strict",),
        ("rf conformance",),
    ),
    Verb(
        "conformance record",
        "conformance.verbs.record",
        "Add the JSON message on stdin to a report on an agent's client.",
        (REPORT,),
        examples=("""echo '{"action":"start"}' | rf conformance record r.json""",),
        related=("rf conformance summarize", "rf plugin export"),
        mutates=True,
    ),
    Verb(
        "conformance summarize",
        "conformance.verbs.summarize",
        "Sum up an Agent Plugins report.",
        (REPORT,),
        examples=("rf conformance summarize r.json",),
        related=("rf conformance record",),
    ),
    Verb(
        "conformance serve",
        "app.verbs.serve_fixture",
        "Run the report's HTTP and SSE fixture. With --json, only list its servers.",
        flags=(FIXTURE_PORT,),
        examples=("rf conformance serve",),
        related=("rf plugin export",),
    ),
    Verb(
        "plugin",
        "app.verbs.plugin",
        "Write rf as an Agent Plugins package.",
        (Arg("action", "What to do.", choices=("export",)), Arg("dir", "The plugin's folder.")),
        (
            Flag("dry-run", "", "List what would be written."),
            Flag("force", "", "Overwrite files that differ."),
            Flag("fixture", "", "Write the plugin for conformance serve."),
            FIXTURE_PORT,
        ),
        ("rf plugin export plugins/rf --dry-run",),
        ("rf mcp", "rf conformance record"),
        mutates=True,
    ),
    Verb(
        "mcp",
        "app.verbs.mcp",
        "Serve the search verbs over MCP. With --json, only list the tools.",
        flags=(
            Flag("root", "", "Search nothing outside DIR.", "text", "DIR"),
            Flag("text", "", "Answer with the plain view alone, for a model."),
            Flag("http", "", "Serve on 127.0.0.1, not stdio. Needs --root.", "integer", "PORT"),
            Flag("allow-reveal", "", "Offer the argument reveal."),
            Flag("probe", "", "Add a tool that reports how the server was started."),
        ),
        examples=("rf mcp --root .",),
        related=("rf plugin export",),
    ),
)

ROOT = Verb("", "", "Code search for programs: what ripgrep finds, what it would have missed, and why.")
VERBS = {verb.name: verb for verb in _ROWS}

# What callers will guess, and the words that they mean.
GUESSES = {
    **dict.fromkeys(("grep", "search", "rg"), "content"),
    **dict.fromkeys(("find", "ls", "glob", "fd"), "files"),
    **dict.fromkeys(("ast", "ast-grep", "sg"), "syntax"),
    **dict.fromkeys(("cat", "read", "view"), "show"),
    **dict.fromkeys(("definition", "defs"), "def"),
    "symbols": "outline",
    **dict.fromkeys(("refs", "references"), "content -w"),
    "history": "content --history",
    "guide": "robot-docs guide",
    "help": "--help",
    "version": "--version",
}
