"""What may be shown of a file's lines. This guards against accidents, and is no access control."""

import re
from fnmatch import fnmatchcase
from functools import cache

from rf.model.findings import Span
from rf.secrets.credentials import credentials_in, is_value, secret_names, without_references

KEY_FILES = ("id_rsa", "id_dsa", "id_ecdsa*", "id_ed25519*", "id_rsa_*", "ssh_host_*_key", "*.pem", "*.key", "*.ppk")
KEY_STORES = ("*.p8", "*.p12", "*.pfx", "*.jks", "*.keystore", ".vault-token", ".vault_pass*", ".password", ".token")
SETTINGS_FILES = (
    *(".env", ".env.*", ".env-*", ".env_*", "*.env", ".envrc", ".dev.vars", ".secrets", ".netrc", "_netrc", ".npmrc"),
    *(".pypirc", ".pgpass", ".my.cnf", ".htpasswd", ".git-credentials", ".dockercfg", ".s3cfg", ".boto", "kubeconfig"),
    *("credentials", ".credentials", "*credentials.json", "credentials.y*ml", "credentials.toml", "credentials.ini"),
    *("secrets.json", "secrets.y*ml", "secrets.toml", "client_secret*.json", "service[-_]account*.json"),
    *("*.env.local", "env.local", "*.tfstate", "*.tfstate.*", "*.tfvars", "*.tfvars.json"),
)
SETTINGS_PATHS = ("/.kube/config", "/.docker/config.json", "/.bundle/config", "/gh/hosts.yml")
EXAMPLE = (
    r"[._-](?:example|sample|template|tmpl|tpl|dist|defaults?)(?:$|[._-])|^(?:example|sample|template)[._-]|\.pub$"
)
COPY_SUFFIX = r"(?:\.(?:gz|bz2|xz|bak|backup|old|orig|save|swp|\d+)|~)+$"
SOURCE_SUFFIXES = (
    ".c .cc .cjs .clj .cpp .cs .cts .cxx .dart .erl .ex .exs .go .groovy .h .hpp .hs .java .js .jsx .kt .lua .m .map"
    " .mjs .mts .php .pl .pm .py .pyi .pyx .r .rb .rs .scala .svelte .swift .ts .tsx .vue .zig"
)

# In a sensitive file: what may be shown of a line.
LEADING_KEY = r"""(?x) [\ufeff\s]* (?:
      (?:(?:export|set)\s+|-\s+|\{\s*)? (["']?) [A-Za-z_][\w.-]{0,63} \1 \s* (?:=(?!=)|:(?!//)) [ \t]*
    | \#\s*(?:export\s+)? [A-Z][A-Z_]{0,63} =(?!=)
    | (?://[\w.:/-]+|@[\w.-]+) :\w+ \s*= [ \t]*
    | (?:machine|login|password|account) [ \t]+ )"""
# What may be a value and no key: base64 up to its padding, or a token before a colon.
RANDOM_KEY = r"(?=.*[a-z])(?=.*[A-Z\d])^\s*[\w-]{8,}=\s*$|(?:[A-Za-z]+\d+){4}|(?=[A-Za-z]*\d)[A-Za-z\d]{24}"
# Lines in which no quote is left open, and nothing else begins that spans lines.
SELF_CONTAINED = rb"""(?:[^"'`\\<|>-]++|-(?!----)|(?<!\w)"(?:[^"\\\n-]++|-(?!----)|\\.)*+"(?!"))*+"""
QUOTE_OR_COMMENT = r"""(?<!\w)(?:\"\"\"|'''|["'`])|(?<!\S)\#"""
PEM_EDGE = rb"-----(?:BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*|(END) [A-Z0-9 ]*)-----"


def mask_for(paths: list[str], private: bool, more: tuple[str, ...]) -> "Mask | None":
    """The mask for a file that goes by these paths. `private` is true if it is ignored, hidden or from history."""
    for path in map(str.lower, paths):
        full, path = path, re.sub(COPY_SUFFIX, "", path)
        name = path.rpartition("/")[2]
        spellings = (name, path, full.rpartition("/")[2], full)
        if any(fnmatchcase(each, pattern) for glob in more for pattern in _anywhere(glob) for each in spellings):
            return KeysOnly()
        is_settings = _is_one_of(name, SETTINGS_FILES) or f"/{path}".endswith(SETTINGS_PATHS)
        if (is_settings or _is_one_of(name, KEY_FILES + KEY_STORES)) and not re.search(EXAMPLE, name):
            return KeysOnly() if is_settings else Everything()
    if not private:
        return None
    path = "/" + re.sub(COPY_SUFFIX, "", paths[0].lower())
    if path.endswith(tuple(SOURCE_SUFFIXES.split())):
        return Credentials(source=True)
    if path.rpartition("/")[0].endswith(("/secrets", "/.secrets")):
        return KeysOnly()
    return YamlCredentials() if path.endswith((".yml", ".yaml")) else Credentials(source=False)


def _anywhere(glob: str) -> tuple[str, ...]:
    return (glob.lower(), "*/" + glob.lower()) if "/" in glob else (glob.lower(),)


@cache
def _by_longest_piece(globs: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(max(glob.replace("[", "*").replace("]", "*").split("*"), key=len), glob) for glob in globs]


def _is_one_of(name: str, globs: tuple[str, ...]) -> bool:
    # Most names are ruled out without compiling anything.
    return any(fnmatchcase(name, glob) for piece, glob in _by_longest_piece(globs) if piece in name)


class Mask:
    def __init__(self) -> None:
        self.whole_lines: set[int] = set()

    def read(self, data: bytes, number: int) -> None:
        """Takes the file's next lines, the first of which has this number, to learn which lie inside a value."""

    def spans(self, text: str, number: int, from_start: bool) -> list[Span]:
        """The ordered, separate parts of a line, or of a stretch of it, that must not be shown."""
        raise NotImplementedError


def _all_of(text: str, start: int = 0) -> list[Span]:
    return [(start, len(text))] if text[start:].strip() else []


class Everything(Mask):
    def spans(self, text: str, number: int, from_start: bool) -> list[Span]:
        return _all_of(text)


class KeysOnly(Mask):
    """For a file that is sensitive by name."""

    def __init__(self) -> None:
        super().__init__()
        self.quote = ""  # the quote that an earlier line left open
        self.until = ""  # what ends a PEM block or a here-document
        self.indent: int | None = None  # of the key whose block scalar this is
        self.continued = False

    @property
    def inside(self) -> bool:
        return bool(self.quote or self.until or self.continued or self.indent is not None)

    def read(self, data: bytes, number: int) -> None:
        if not self.inside and re.fullmatch(SELF_CONTAINED, data):
            return
        for offset, line in enumerate(data.removesuffix(b"\n").decode(errors="replace").split("\n")):
            line = line.replace("\0", "").rstrip()
            indent = len(line) - len(line.lstrip())
            if self.indent is not None and line and indent <= self.indent:
                self.indent = None
            if self.inside:
                self.whole_lines.add(number + offset)
            self.continued = line.endswith("\\")
            if self.until and self.until in line:
                self.until = ""
            elif line.rfind("-----BEGIN") > line.rfind("-----END"):
                self.until = "-----END"
            elif not self.until and not self.quote and self.indent is None:
                if heredoc := re.search(r"<<[-~]?['\"]?(\w+)['\"]?$", line):
                    self.until = heredoc[1]
                elif re.search(r":\s+[|>][+\d-]*$", line):
                    self.indent = indent
            if self.indent is None:
                self._follow_quotes(line)

    def _follow_quotes(self, line: str) -> None:
        at = 0
        while True:
            if self.quote:
                close = re.compile(rf"(?:[^\\]|\\.)*?{self.quote}").match(line, at)
                if not close:
                    return
                self.quote, at = "", close.end()
            opening = re.compile(QUOTE_OR_COMMENT).search(line, at)
            if not opening or opening[0] == "#":
                return
            self.quote, at = opening[0], opening.end()

    def spans(self, text: str, number: int, from_start: bool) -> list[Span]:
        key = re.match(LEADING_KEY, text) if from_start and number not in self.whole_lines else None
        if key and re.search(RANDOM_KEY, key[0] + "x" * bool(text[key.end() :].strip())):
            key = None
        return _all_of(text, key.end() if key else 0)


class Credentials(Mask):
    """For any other file that isn't meant to be published."""

    def __init__(self, source: bool) -> None:
        super().__init__()
        self.source = source
        self.in_pem = False

    def read(self, data: bytes, number: int) -> None:
        if not self.in_pem and b"PRIVATE KEY" not in data:
            return
        for offset, line in enumerate(data.removesuffix(b"\n").split(b"\n")):
            # Code that only names the header has no base64 after it.
            self.in_pem = self.in_pem and bool(
                re.search(rb"[A-Za-z0-9+/]{16}|^\W*[\w+/=]*(?:\\n)?\W*$|^[\w-]+: ", line)
            )
            if self.in_pem:
                self.whole_lines.add(number + offset)
            for edge in re.finditer(PEM_EDGE, line):
                self.in_pem = not edge[1]

    def spans(self, text: str, number: int, from_start: bool) -> list[Span]:
        return _all_of(text) if number in self.whole_lines else credentials_in(text, self.source)


class YamlCredentials(Credentials):
    """In YAML a secret's value may stand on the lines below its name."""

    def __init__(self) -> None:
        super().__init__(source=False)
        self.values: dict[int, int] = {}  # by line, where the value starts
        self.indent: int | None = None  # of the secret's name
        self.block = self.listed = False

    def read(self, data: bytes, number: int) -> None:
        super().read(data, number)
        for offset, line in enumerate(data.removesuffix(b"\n").decode(errors="replace").split("\n")):
            body = line.lstrip(" \t-").rstrip()
            indent = len(line.rstrip()) - len(body)
            key, colon, value = re.sub(":$", ": ", body).partition(": ")
            if self.listed and key == "value":  # as in `- name: DB_PASSWORD`, then `value: ...`
                self.values[number + offset] = indent + len("value: ")
            if self.indent is not None and (indent > self.indent or not body) and (self.block or not colon):
                self.values[number + offset] = indent
                continue
            names = secret_names(value if key == "name" else key) if colon else []
            self.listed, self.block = bool(names) and key == "name", value.startswith(("|", ">"))
            # The plural heads a list of names, as `secrets:` does in a compose file.
            opens = bool(names) and not self.listed and (self.block or not (value or key.endswith("s")))
            self.indent = indent if opens else None

    def spans(self, text: str, number: int, from_start: bool) -> list[Span]:
        start = self.values.get(number)
        if start is not None and is_value(without_references(text[start:])):
            return _all_of(text, start if from_start else 0)
        return super().spans(text, number, from_start)
