"""The forms in which credentials are written: well-known shapes, and places beside a secret's name."""

from typing import NamedTuple

# The text may begin with the lines above the one in question. Only \s and \n reach from one line to the next.
ASSIGN = (
    r"""(?:\\?["'`]|\*\*)?(?:\[[\w +*-]{0,30}\]|\])?[ \t]*+(?:\{ get;[ a-z;]{0,20}\} |PROGMEM )?"""
    r"(?:(?::[ \t]*+[\w\[\]|&.' ]{1,30}?|(?i:string))[ \t]*+=(?!=)|=>|<-|[:?]=|[:=](?!=))(?:\*\*(?= ))?[ \t]*+"
)
STRING = (
    r"(?i:[bfru@]{0,2})"
    r"""(?:\\"(.*?)\\"|"{3}\n?(.*?)(?:"{3}|$)|'{3}\n?(.*?)(?:'{3}|$)"""
    r"""|"((?:[^"\\\n]|\\.)*+)|'((?:[^'\\\n]|\\.)*+)|`\n?([^`\n]*+))"""
)
QUOTED = rf"(?:[(\[]\s*+)?{STRING}"
DOCSTRING = r""":\n\s*+r?(?:"{3}|'{3})"""
ENDS_A_KEY = r"""["']\s*:\s"""
GAP = r"(?:\s|\\\n|(?://|#) [^\n]{0,120}+\n)*+"  # blanks, line ends and comments
WRAPPER = r"(?:\[\]byte|String::from|Secret\w{0,9}(?:::new)?|Buffer\.from|new String|Field)\((?:default=)?"
BARE = r"""([^\s"'`](?:[^\r\n]*[^\s,;])?)"""
WORD = r"""([^\s"'`,;<>(){}\[\]|\\]++)"""
# A word with a letter and a digit is seldom prose, a keyword or another name.
ODD_WORD = r"""(?=[^\s"'`]{0,99}\d)(?=[^\s"'`]{0,99}[A-Za-z])([\w!@#$%^&*+=~-]{8,}+)(?![(/]|[.:]\w)"""
SIGN_IN = r"(?:auth ?= ?|[Bb]asic_?[Aa]uth|\.login|Credentials?)"  # takes a user and a password
TOKEN_PREFIXES = (
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk_live_ sk_test_ rk_live_ whsec_ pypi-Ag AIza AGE-SECRET- GOCSPX-"
    " shpat_ shpss_ dop_v1_ PMAK-"
)
RANDOM = r"(?=[A-Za-z0-9+/]{0,99}\d)(?=[\w+/-]{0,99}[A-Za-z0-9+/]{10})[\w+/=-]{10,200}+(?![(.])[\w+/=-]*"


class Shape(NamedTuple):
    clues: str  # the text must hold one of these, in lower case; most lines hold none, and compile no regex
    regex: str  # the value is the last group that takes part in the match


SHAPES = (
    Shape("://", r"://[^\s:/@\"']{0,200}:([^\s/\"']{1,500}|(?!\d+/)[^\s@\"']{1,200})@(?=[\w\[\x01])"),
    Shape("://", r"://([\w-]{20,})(?::[\w-]*)?@"),
    Shape("%3a%2f%2f", r"(?i)%3A%2F%2F[\w.-]{0,200}%3A((?:(?!%2F)[\w.%-]){1,200}?)%40"),
    Shape("@tcp( @unix(", r"\w:([^\s:\"']{1,200})@(?:tcp|unix)\("),
    Shape(TOKEN_PREFIXES.lower(), rf"(?<![A-Za-z0-9])((?:{'|'.join(TOKEN_PREFIXES.split())})[\w.-]{{16,}})"),
    Shape("xox sk- ya29. sg.", r"(?<![A-Za-z0-9])((?:xox[abeprs]-|sk-|ya29\.|SG\.)(?=[\w.-]{0,200}\d)[\w.-]{16,})"),
    Shape("npm_ hf_", r"\b((?:npm|hf)_[A-Za-z0-9]{30,})"),
    Shape("akia asia", r"(?<![A-Za-z0-9])(A[KS]IA[0-9A-Z]{16})"),
    Shape("eyj", r"(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"),
    Shape("hooks.slack.com", r"hooks\.slack\.com/services/([\w/]+)"),
    Shape("authorization", r"(?i)authorization\W{1,6}(?:bearer|basic|token) ([^\s\"'`]+)"),
    Shape("bearer", r"Bearer ((?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{12,})"),
    Shape("curl", r"\s(?:-u|--user)[ =][\"']?[^\s:]{0,200}:([^\s\"']+)"),
    Shape("mysql mariadb", r"\b(?:mysql|mariadb)[\w-]{0,9} [^|;\n]{0,200}?(?<= )-p[\"']?([^\s\"']+)"),
    Shape("sshpass login mongo", r"\b(?:sshpass|login|mongo\w{0,9}) [^|;\n]{0,200}?(?<= )-p ?[\"']?([^\s\"']+)"),
    Shape("redis-cli", r"redis-cli [^|;\n]{0,200}?(?<= )-a [\"']?([^\s\"']+)"),
    Shape("requirepass masterauth", r"\b(?:requirepass|masterauth) [\"']?([^\s\"']+)"),
    Shape("--from-literal", r"--from-literal[= ][\"']?[\w.-]{1,99}=([^\s\"']+)"),
    Shape("identified", rf"(?i:identified (?:with \w+ )?by) (?!`){STRING}"),
    Shape("securestring", rf"ConvertTo-SecureString (?:-String )?{STRING}"),
    Shape("auth login credential", rf"""{SIGN_IN}\(\s*["'][^"'\n]{{0,99}}["'],\s*{STRING}(?=["']\s*\))"""),
    Shape("-----begin", r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.{16,})"),
    Shape("password= pwd= token= key= sig=", r"(?i)[?&;](?:password|pwd|\w{0,20}token|api_?key|sig)=([^\s&;\"'`]+)"),
    # A name that only may be a secret's needs a value that looks random.
    Shape("key auth salt", rf"(?i:key|auth|salt){ASSIGN}[\"'`]?({RANDOM})"),
)


class Rule(NamedTuple):
    """Where the value of a secret's name stands."""

    clues: str  # one of these must follow the name closely
    after: str  # matches from the name's end on
    before: str = ""  # the text before the name must end in this
    in_source: bool = True  # in source code, a bare value is a variable


VALUE_FIELD = r"""["']?(?:\w{1,20}:|Parameter)?(?i:value|default|content)["']?[ \t]*+[:=]\s*+"""
OTHER_FIELD = r"""(?!["']?(?i:name|key)\b)["']?\w{1,30}+["']?[ \t]*+[:=][ \t]*+["']?[\w ./-]{0,80}+["']?,?\s*+"""
UP_TO_VALUE = rf"""["']?[\s,{{]++(?:{OTHER_FIELD}){{0,2}}?{VALUE_FIELD}"""
NAME_FIELD = r"""(?:(?i:name|key|id)["']?\s*[:=]\s*["']?|variable ")[\w./:-]*$"""
VALUE_ELEMENT = r"<(?:string|data|[\w-]{0,20}[Vv]alue)>\s*+([^<\n]+)"
FLAG = r"""(?<![^\s"'\[>])--?(?:\w[\w-]*)?$"""
SETTER = r"(?:^\s*(?:ENV|ARG|SetEnv|setenv|setx|set -\w+) \w*|\bset \w+_|(?:WITH|ENCRYPTED|(?:user|login) \S+) )$"
AFTER_BLANK = rf"[ \t]{GAP}(?:{QUOTED}|([^\s-]\S*))"
LAST_WORD = r"[ \t]++([^\s=:{#]\S*?);?(?:\s*$|\s+#)"
LOOKUP = r"""(?:[\w$.:>?!-]|\([^()\n]{0,99}\)|\[[^\[\]\n]{0,99}\])++"""  # such as process.env.A or ENV["A"]
OR_ELSE = r"\s*+(?:\|\||\?\?|\?:|or(?=\s))\s*+"
WITH_DEFAULT = r"""[\w$.:]{0,40}(?i:env|environ\.get|env\.fetch|getProperty)\(\s*["'][\w.]+["'],\s*+(?:default=)?"""
LOOKUP_UP_TO_DEFAULT = r"[\w:]{1,40}\([^()\n]{0,99}\)\.(?:unwrap_or|orElse)\("
ENCODED_QUOTE = r"(?:%(?:25)?2[27]|&quot;|&#34;|\\u0022)"
ENCODED_SIGN = rf"(?:%(?:25)?3[DdAa]|&#61;|&#x3[Dd];|\\u003[Dd]|\\x3[Dd]|[:=](?= ?{ENCODED_QUOTE}))"
ENCODED_WORD = rf"""((?:(?!{ENCODED_QUOTE}|%(?:25)?26|\\u0026)[^\s&"'`<>])++)"""
NO_HEADING = r"(?<!\bPassword)(?<!\bToken)(?<!\bSecret)(?<!\bCredentials)"  # as in "Password reset"
RULES = (
    # An assignment.
    Rule("= : <-", rf"(?!{DOCSTRING}){ASSIGN}{GAP}(?:{WRAPPER})?{QUOTED}(?!{ENDS_A_KEY})"),
    Rule("= :", rf"{ASSIGN}(?![(\[]?[\"'`]){BARE}", in_source=False),
    Rule("= :", rf"{ASSIGN}(?:\\\n\s*+|<<[-~]?[\"']?\w+[\"']?\n\s*+){BARE}", in_source=False),
    Rule("= :", rf"(?:[ \t]*+=\n[ \t]++|:\n\s*+)(?!\S*[:=]){WORD}\s*$", in_source=False),
    Rule("|| ?? or", rf"[\"'\])]*[ \t]*+(?:\|\|=?|\?\?=?|\?:|or(?= ))\s*+{QUOTED}"),
    # A default for a value that is looked up.
    Rule("= :", rf"{ASSIGN}\s*+(?:{LOOKUP}{OR_ELSE}){{1,4}}{STRING}"),
    Rule("= :", rf"{ASSIGN}(?:{WITH_DEFAULT}|{LOOKUP_UP_TO_DEFAULT}){STRING}"),
    # An assignment inside a URL, or escaped for HTML or JSON.
    Rule("% & \\", rf"{ENCODED_QUOTE}?{ENCODED_SIGN}(?:%20| )?{ENCODED_QUOTE}?{ENCODED_WORD}"),
    # An element's text, or the next element, as in a plist.
    Rule(">", r"""["']?>\s*+(?:<!\[CDATA\[)?([^<\n]+?)(?:\]\]>)?</"""),
    Rule(">", r">\n\s*+([^<\s]++)\s*$", before=r"<[\w:.-]*$"),
    Rule("</", rf"</(?:key|[\w-]{{0,20}}[Nn]ame)>\s*+{VALUE_ELEMENT}"),
    Rule("</", r"</string>\s*+<string>(?!-)([^<\n]+)", before=FLAG),
    Rule(">", rf"""["'][^<>]{{0,80}}>\s*+{VALUE_ELEMENT}""", before=NAME_FIELD),
    # A name and a value that are fields of one thing.
    Rule("= :", UP_TO_VALUE + STRING, before=NAME_FIELD),
    Rule("= :", UP_TO_VALUE + WORD, before=NAME_FIELD, in_source=False),
    Rule("{", rf"{ASSIGN}\{{\s*+{VALUE_FIELD}{STRING}"),
    Rule("value=", rf"[\"']\s*+value={STRING}"),
    # Neighbours in a call or a list.
    Rule(",", rf"""["'][ \t]*+,\s*+(?:default=)?{STRING}(?=["'],?\s*[)/])"""),
    Rule(",", r"""["'],\s*+["'](?![A-Z_]+["'])([^"'\s]++)["']\s*\]""", before=r"""\[\s*["'][\w.-]*$"""),
    Rule(",", rf"""["'],\s*+(?!["']-){STRING}""", before=FLAG),
    Rule(",", rf",\s*+(?!-){WORD}(?=[,\]])", before=FLAG, in_source=False),
    Rule("\n", rf"""["']?\n\s*+- ["']?(?!-){WORD}""", before=FLAG, in_source=False),
    Rule("\" '", rf"""["']?[\s,(]++\\?["'`]{ODD_WORD}\\?["'`]"""),
    # A call in place of `=`.
    Rule("(", rf"""\(\s*+{STRING}(?=["']\s*(?:[,)]|$))""", before=r"(?<![A-Za-z])(?i:set|with)\w*$"),
    Rule("(", r"""(?<![Tt]oken)\(\s*+["']([^"'\s]++)["']\s*\)""", before=r"(?<!\w)$"),
    Rule("(", r"""\(["']([^"'\s]++)["']\)""", before=r"(?:\)|^\s*)\.$"),
    # A blank in place of `=`: #define, a command's flag, a Dockerfile's ENV, SQL, Lisp, and a line of two words.
    Rule(" ", rf"(?![ \t]++(?:0x|\w*\(|\d\d?\b)){AFTER_BLANK}", before=r"#define \w*$"),
    Rule(" ", AFTER_BLANK, before=rf"{FLAG}|{SETTER}", in_source=False),
    Rule(" ", rf"""[ \t]++(?!`){STRING}(?=["'];?\s*$)""", before=r"(?:^\s*[\w.-]*|(?i:with|role \w+|user \w+) )$"),
    Rule(" ", rf""",?[ \t]++(?!`){STRING}(?=["']\s*(?:[)}}]|$))""", before=r"(?:[\s{]:|set\(|\(setq )[\w-]*$"),
    Rule(" ", NO_HEADING + LAST_WORD, before=r"^\s*[\w.-]*$", in_source=False),
    Rule(" ", rf"[ \t]++(?:(?:is|was|-|\|) )?`?{ODD_WORD}", in_source=False),
)
VALUE_THEN_NAME = (
    rf"""(?i:value)["']?[ \t]*[:=][ \t]*{STRING}["'],?[ \t]*["']?(?i:name|key)["']?[ \t]*[:=][ \t]*["'][\w./-]*$"""
)
# The shapes that can go on from one line to the next begin with one of these, in lower case.
SHAPE_GOES_ON = r"authorization|curl|identified|securestring|auth ?=? ?\(|login\(|credentials?\("
# After a name: its value is there on its line, and no rule would go on to the next, unless by a `+` between strings.
CLOSED_STRING = r"""(?:"(?:[^"\\]|\\.)++"|'(?:[^'\\]|\\.)++')"""
PLAIN_REST = r"""(?!.*(?:[(\[|?"'`]|\bor\b|=(?!\w)))\w"""  # nothing on the rest of the line opens a value
SETTLED = rf"""["']?[ \t]*+[=:][ \t]*+(?:{CLOSED_STRING}|{PLAIN_REST})"""
# How a value goes on after a string's end, by the bracket that it began with.
NEXT_STRING = {"[": rf"""["'],\s*+{STRING}""", "(": rf"""["'][\s+]++{STRING}""", "": rf"""["']\s*+\+\s*+{STRING}"""}
