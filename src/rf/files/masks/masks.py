"""Chooses a file's mask by its name. Most searches mask nothing, so the rules are imported only when one does."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache

from rf.files.masks.mask import Mask, Span

__all__ = ["Mask", "Span", "for_commit_subject", "for_unknown_members", "mask_for"]

KEY_FILES = (
    "id_rsa id_dsa id_ecdsa* id_ed25519* id_rsa_* ssh_host_*_key *.pem *.key *.ppk *.p8 *.p12 *.pfx *.jks *.keystore"
    " .vault-token .vault_pass* .password .token token.txt password.txt secret.txt apikey.txt api_key.txt api-key.txt"
)
SETTINGS_FILES = (
    ".env .env.* .env-* .env_* *.env *.env.local env.local .envrc .dev.vars .secrets .netrc _netrc .authinfo .npmrc"
    " .pypirc .pgpass .my.cnf .htpasswd .git-credentials .dockercfg .s3cfg .boto kubeconfig"
    " credentials .credentials *credentials.json credentials.y*ml credentials.toml credentials.ini credentials.txt"
    " secrets.json secrets.y*ml secrets.toml secrets.ini secrets.cfg secrets.conf secrets.properties secrets.txt"
    " secrets.xml secrets.plist client_secret*.json service[-_]account*.json"
    " *.tfstate *.tfstate.* *.tfvars *.tfvars.json"
)
SETTINGS_PATHS = ("/.kube/config", "/.docker/config.json", "/.bundle/config", "/gh/hosts.yml")
# Published files have such names too, so these count only for a private file of the project's own.
PRIVATE_KEY_FILE = (
    r"(?:.*[._-])?(?:tokens?|passw(?:or)?ds?|passphrase|pass|secrets?|creds|credentials?|(?:api)?keys?)(?:\.txt)?"
)
EXAMPLE = (
    r"[._-](?:example|sample|template|tmpl|tpl|dist|defaults?)(?:$|[._-])|^(?:example|sample|template)[._-]|\.pub$"
)
# What file managers, browsers and editors add to the name of a copy: `.env copy 2`, `secrets (1).yml`, `#.env#`.
COPY_WORD = "(?:copy|kopie|kopia|copie|c[oó]pia|копия|副本|コピー|backup|old)"
COPY_MARK = rf"(?:(?: - |[ _-]){COPY_WORD}| ?\([^()]*\)| \d+)+(?=\.|$)|^copy of |^#|#$"
COPY_SUFFIXES = frozenset("gz bz2 xz zst lzma bak backup old orig save swp".split())
SOURCE_SUFFIXES = frozenset(
    "c cc cjs clj cpp cs cts cxx dart erl ex exs go groovy h hpp hs java js jsx kt lua m map mjs mts php pl pm py pyi"
    " pyx r rb rs scala svelte swift ts tsx vue zig".split()
)


def mask_for(
    paths: list[str],
    *,
    private: bool,
    third_party: bool = False,
    history: bool = False,
    tracked: Callable[[], bool] = bool,
    sensitive: tuple[str, ...] = (),
) -> Mask | None:
    """The mask for a file that goes by these paths, such as a link's and its target's.

    `private` is true if it is ignored, hidden or from history. `tracked` asks git, and is called only for a `.env.*`.
    `sensitive` has the user's globs for more sensitive files.
    """
    paths = [path.lower() for path in paths]
    originals = [_original(path) for path in paths]
    if sensitive and any(_is_listed(path, sensitive) for path in paths + originals):
        return _keys_only(history=history)
    for path in originals:
        name = _name(path)
        if _suffix(name) in SOURCE_SUFFIXES:
            continue
        is_settings = (
            _is_one_of(name, SETTINGS_FILES) or name.startswith(".env ") or f"/{path}".endswith(SETTINGS_PATHS)
        )
        if not (is_settings or _is_one_of(name, KEY_FILES)) or re.search(EXAMPLE, name):
            continue
        if not is_settings:
            return _everything()
        # A tracked link says nothing of the file that it leads to.
        shared = not history and all(_name(each).startswith(".env.") for each in originals) and tracked()
        return _keys_only(history=history, show_urls=shared)
    return _private(originals[0], third_party=third_party, history=history) if private else None


def for_commit_subject() -> Mask:
    from rf.files.masks.private import Credentials

    return Credentials(source=False, by_looks=True)


def for_unknown_members() -> Mask:
    """For an archive's raw bytes, in which any line may be of a `.env`."""
    return _keys_only(history=True)


def _private(path: str, *, third_party: bool, history: bool) -> Mask:
    from rf.files.masks.private import Credentials

    folder, _, name = f"/{path}".rpartition("/")
    suffix = _suffix(name)
    if suffix in SOURCE_SUFFIXES:
        return Credentials(source=True, by_looks=not third_party)
    if not third_party and re.fullmatch(PRIVATE_KEY_FILE, name) and not re.search(EXAMPLE, name):
        return _everything()
    if folder.endswith(("/secrets", "/.secrets")):
        return _keys_only(history=history)
    return Credentials(source=False, by_looks=not third_party, suffix=suffix)


def _everything() -> Mask:
    from rf.files.masks.sensitive import Everything

    return Everything()


def _keys_only(*, history: bool, show_urls: bool = False) -> Mask:
    from rf.files.masks.sensitive import KeysOnly

    return KeysOnly(show_switches=not history, show_urls=show_urls)


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _suffix(name: str) -> str:
    return name.rpartition(".")[2] if "." in name else ""


def _original(path: str) -> str:
    """Without what backups, rotation and compression add to a name."""
    folder, slash, name = path.rpartition("/")
    path = folder + slash + re.sub(COPY_MARK, "", name)
    while True:
        path = path.rstrip("~")
        stem, dot, suffix = path.rpartition(".")
        if not dot or not (suffix in COPY_SUFFIXES or suffix.isdigit()):
            return path
        path = stem


def _is_listed(path: str, globs: tuple[str, ...]) -> bool:
    for glob in map(str.lower, globs):
        if fnmatchcase(_name(path), glob) or fnmatchcase(path, glob):
            return True
        if "/" in glob and fnmatchcase(path, f"*/{glob}"):
            return True
    return False


@cache
def _with_longest_literal(globs: str) -> list[tuple[str, str]]:
    return [(glob, max(glob.replace("[", "*").replace("]", "*").split("*"), key=len)) for glob in globs.split()]


def _is_one_of(name: str, globs: str) -> bool:
    # Most names are ruled out without compiling anything.
    return any(fnmatchcase(name, glob) for glob, literal in _with_longest_literal(globs) if literal in name)
