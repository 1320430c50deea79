"""Tells which names are a secret's."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rf.files.masks.mask import compiled

DECLARED = r"(?:\[[\w +*-]{0,30}\]|: ?&?\w{1,20}| string)?(?: PROGMEM)?[ \t]*:?="  # as in `char pass[32] =`
# A name such as DB_PASSWORD, dbPass or tokenForCi, but not tokenizer, token_url, bypass, or "pass" in a sentence.
SECRET_WORD = (
    r"passw(?:or)?ds?|passphrase|passcode|secrets?|token|credentials?|(?<![a-z])(?:pwd|psk|pw(?![a-z]))"
    r"|(?:(?<=[_.-])|(?<=db)|(?<=require)|(?<=store)|(?<=key))pass|(?:(?<=root)|(?<=bind))pwd?|masterauth|authtok(?!en)"
    rf"|(?-i:(?<=[a-z])Pass|(?<![a-zA-Z])(?<![a-z] )pass)|(?<![a-z])pass(?={DECLARED})"
    r"|(?:api|access|private|signing|encryption|master|auth|account|license|client|shared)[_.-]?keys?"
    r"|(?:api|access) key|api_?hash"
    r"""|(?:(?<=[_.-])(?:pat|salt)|(?<![a-z])(?-i:PAT|SALT|(?:pat|salt)(?=["']?[ \t]*[:=])))(?![a-z])"""
    r"|(?-i:(?<=[a-z])(?:Pat|Salt)(?![a-z]))"
)
NEXT_WORD = r"(?:[_-][a-z\d]{1,20}+|(?-i:[A-Z][a-z]{1,20}+)|\d{1,4}+)"
FIRST_LETTERS = "(?=[acelmpst][acehilnoprsuw])"  # of every secret word. They spare trying each word at each place.
NAME = rf"(?i){FIRST_LETTERS}(?:{SECRET_WORD})({NEXT_WORD}){{0,3}}+"
# In lower case, every name holds one of these. Most lines hold none, and need no regex.
CLUES = ("pass", "pw", "psk", "secret", "token", "credential", "key", "auth", "api_hash", "apihash", "pat", "salt")
# A name that ends in one of these is about a secret, and holds none.
ABOUT = frozenset(
    "url uri file path dir name type kind id len length size count limit ttl timeout expiry expires lifetime header"
    " field env stdin scan endpoint policy rounds".split()
)
# Words that are too common to mask any value by, but enough for one that looks like a secret.
WEAK_WORD = (
    r"(?=(?i:[abcjklpst][aehiorsuw]|ap))(?:"
    r"(?i:pass(?:w|phrase)|secret|token(?!i[sz])|credential|bearer|cookie|session|login|community|apikey|authorization)"
    r"|(?:(?<![A-Za-z])(?:[Kk]eys?|[Aa]uth|pass|pwd?|psk|jwt)|Key|Auth|Pass)(?![a-z])"
    r"|(?<![A-Z])(?:KEYS?|AUTH|PASS|PWD?|PAT|SALT)(?![A-Z])|SecureString)"
)
WEAK_CLUES = (*CLUES, "bearer", "cookie", "session", "login", "community", "jwt", "securestring")
# Even a short number is a secret under one of these words. `value` and `default` belong to a name on another line.
SHORT_SECRET_WORD = (
    r"\w*(?:passw(?:or)?d|secret|token|key|credential|pincode|passcode)s?\d*|pass(?:w|phrase)\w*|(?:db|user|admin)?"
    r"(?:pass|pwd?|pin)s?\d*|code|[th]?otp|cv[cv]|puk|psk|auth|salt|seed|value|default"
)
SETTING_WORDS = ABOUT | frozenset("port enabled disabled required seconds minutes hours days ms".split())


def has_clue(lowered: str, clues: tuple[str, ...] = CLUES) -> bool:
    return any(map(lowered.__contains__, clues))


@lru_cache(maxsize=2)  # a line is asked about for itself, and again for the line below it
def secret_names(text: str) -> Sequence[re.Match[str]]:
    if not has_clue(text.lower()):
        return []
    return [name for name in compiled(NAME).finditer(text) if not name[1] or name[1].strip("_-").lower() not in ABOUT]


def is_ambiguous(name: re.Match[str]) -> bool:
    """PAT is a personal access token or a pattern, and many a salt is public."""
    return name[0].lower().startswith(("pat", "salt"))


def mentions_a_secret(text: str) -> bool:
    return has_clue(text.lower(), WEAK_CLUES) and bool(compiled(WEAK_WORD).search(text))


def may_name_a_credential(key: str) -> bool:
    """For a key in a sensitive file, where doubt counts against showing its value."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", key)]
    if words and words[-1] in SETTING_WORDS:
        return False
    return bool(secret_names(key)) or any(re.fullmatch(SHORT_SECRET_WORD, word) for word in words)
