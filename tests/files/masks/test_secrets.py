"""Credentials stay out of answers."""

import gzip
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FUZZ, call, host, texts

from rf.app.totality import respond

SECRET = "Zq8Xw7Jv6Qz5Xj4W"
PEM = "-----BEGIN RSA PRIVATE KEY-----\n{0}{0}\n{0}==\n-----END RSA PRIVATE KEY-----\n"
PLANTED = [
    (".env", "NAME={}\n"),
    (".env", "export NAME='{} more'\r\nNEXT={}\r\n"),
    (".env.local", 'NAME="first\n{0}=x\n{0}: y"\nNEXT=1\n'),
    (".env", "# was {0}\n# {0}: old\n{0}\n{0}=\nNAME=a\\\n{0}=b\n"),
    (".env", "NAME=" + "a" * 40_000 + "{}" + "b" * 300 + "\n"),
    ("prod.env", "KEY=" + PEM),
    ("id_rsa", PEM),
    ("server.key", "{0}: {0}\n"),
    (".netrc", "machine host login me password {0}\npassword {0}\n"),
    (".npmrc", "//registry.example.com/:_authToken={}\n"),
    (".pypirc", "[pypi]\npassword = {}\n"),
    (".git-credentials", "https://me:{}@example.com\n"),
    ("credentials", "[default]\naws_secret_access_key = {}\n"),
    ("a.tfstate", '{{\n  "value": "{0}",\n  "list": [\n    "{0}"\n  ]\n}}\n'),
    ("secrets.yml", "name: |\n  {0}: x\nnext: {0}\n"),
    ("local/settings.py", 'DSN = "postgres://app:{0}@db/app"\nSECRET_KEY: str = "{0}"\nx = dict(api_key=\'{0}\')\n'),
    ("local/a.yml", "password: {0}\ndb_pass: two words {0}\nkey: |\n" + PEM),
    ("local/a.json", '{{"auth": {{"token": "{0}", "clientSecret":"a\\"{0}"}}}}\n'),
    ("local/a.min.js", "var a=1;" * 5000 + 'c={{password:"{}"}};' + "var b=2;" * 50),
    ("local/a.log", "GET /x?token={0}&a=1\nAuthorization: Bearer {0}\nghp_{0}{0}\nrun --password {0}\n"),
    (".app.xml", '<password>{0}</password>\n<add key="ApiToken" value="{0}"/>\n'),
    (".secrets", "{0}_a-{0}=\n{0}{0}:x-oauth-basic\n"),
    (".kube/config", "    client-key-data: {0}\n"),
    ("local/secrets/db.txt", "{0}\n"),
    (".c.ini", "SMTP_PASS_PROD={0}\ndbPass={0}\nDBPASS: {0}\ndsn: me:{0}@tcp(h:1)/db\nurl=https://{0}{0}@host/x\n"),
    (".c.yml", "password: |\n  {0}\n  {0}: x\ntoken:\n  {0}\nenv:\n- name: DB_PASSWORD\n  value: {0}\npass: {0}\n"),
    (".c.py", "password = '''{0}'''\npassword = f'{0}'\nPASSWORD = ('{0}')\nAPI_KEYS = ['{0}']\n"),
    (".c.c", 'char password[] = "{0}";\n#define WIFI_PASSWORD "{0}"\nvar password string = "{0}"\ne.SECRET || "{0}"\n'),
    (".script", "ENV DB_PASSWORD {0}\ncurl -u admin:{0} x\nCREATE USER u WITH PASSWORD '{0}'\nA_TOKEN=${{A:-{0}}}\n"),
    (".hidden.mk", "TOKEN_FOR_CI ?= {0}\npasswordAdmin := {0}\nSECRET_KEY_BASE={0}\n"),
    (".hidden.sh", "export MAIL_KEY={0}\nTOKEN={0} ./run\n"),
]
SAVED = {
    "": str.encode,
    " as UTF-16": lambda text: text.encode("utf-16"),
    ".gz": lambda text: gzip.compress(text.encode()),
}


@settings(max_examples=500 * FUZZ)
@given(
    st.sampled_from(PLANTED),
    st.sampled_from(["", "", "", " as UTF-16", ".gz"]),
    st.sampled_from([".", ".*", "Z.8", r"\w{16}", "(?i)name|pass|token|key", "^", "[:=].+", r"(?s).+", "b{9}"]),
    st.lists(
        st.sampled_from(
            ["-o", "-C2", "-A9", "-B1", "-uu", "-U", "-a", "-m1", "--all", "--json", "-g*", "--color=always"]
        ),
        max_size=3,
    ),
    st.booleans(),
    st.booleans(),
)
def test_a_planted_secret_reaches_neither_stream(tree, planted, saved, pattern, flags, named, in_repository):
    name = planted[0] + saved * saved.startswith(".")
    tree.clear().write({".ignore": "local/\n", name: SAVED[saved](planted[1].replace("{}", "{0}").format(SECRET))})
    tree.write({".git": None} if in_repository else {})
    output = respond(["content", *flags, "-e", pattern, name if named else "."], host(json=False))
    assert output.exit_code == 0
    printed = output.stdout.decode() + output.stderr
    assert not any(SECRET[at : at + 3] in printed for at in range(len(SECRET) - 2))
    # Under -o a letter could come out alone. The raw bytes of an archive may have a Z of their own.
    assert saved == ".gz" or ('"text":"Z"' not in printed and ":Z\n" not in printed)


def test_a_sensitive_file_shows_its_keys_and_reveal_shows_the_rest(tree):
    tree.write({".env": f"export A='{SECRET}'\nEMPTY=\n\nB = x\n"})
    envelope = call("content", "^", ".env")
    assert (texts(envelope), envelope["data"][0]["masked"]) == (
        ["export A=[masked]", "EMPTY=", "", "B = [masked]"],
        True,
    )
    revealed = call("content", "A=", "--reveal")
    assert (texts(revealed), "masked" in revealed["data"][0]) == ([f"export A='{SECRET}'"], False)


@pytest.mark.parametrize(
    ("name", "line"),
    [
        (".github/ci.yml", "token: ${{ secrets.TOKEN }}"),
        (".github/ci.yml", "run: GH_TOKEN=${{ secrets.GH }} gh release create v1"),
        (".github/ci.yml", 'run: echo "token=$TOKEN" >> $GITHUB_OUTPUT'),
        (".github/ci.yml", "run: npm publish --token ${{ secrets.NPM }} --access public"),
        (".github/ci.yml", "Authorization: Bearer ${{ secrets.T }}"),
        (".github/ci.yml", "password: ${DB_PASS:?must be set}"),
        (".github/ci.yml", "key: v1-deps-node18"),
        (".github/ci.yml", "run: docker login --password-stdin example.com"),
        (".notes.md", "First pass: read the file. PASS: test_foo"),
        (".hidden.js", 'f({credentials: "same-origin"}, ok ? token : "none of it")'),
        (".github/ci.yml", "id-token: write"),
        (".github/ci.yml", "url: https://me:$TOKEN@example.com"),
        (".hidden.sh", 'PASSWORD="${DB_PASSWORD}"'),
        (".hidden.py", "password = read_password(prompt)"),
        (".hidden.py", 'tokenizer = "bert"; max_tokens = 100; sort_key = "name"'),
        (".hidden.py", 'if token == "word": pass'),
        (".hidden.js", 'fetch("https://example.com:8080/@scope/a")'),
        (".hidden.yml", "max_tokens: 100"),
        (".hidden.yml", "token_url: https://example.com/token"),
        (".hidden.yml", "secretName: tls"),
        (".env.example", "HOST=localhost"),
        ("id_rsa.pub", "ssh-rsa AAAA"),
        ("credentials.py", "def load(): pass"),
        ("tracked.py", 'password = "in plain sight"'),
    ],
)
def test_what_is_no_secret_is_not_masked(tree, name, line):
    tree.write({name: line})
    envelope = call("content", ".", name)
    assert (texts(envelope), "masked" in envelope["data"][0]) == ([line], False)


def test_patterns_from_a_file_are_not_repeated(tree):
    tree.write({".env": f"A={SECRET}(b)\n", ".bad": f"{SECRET}(", "copy": f"A={SECRET}(b)"})
    for name in (".env", ".bad"):
        assert SECRET.encode() not in respond(["content", "-f", name, "copy"], host()).stdout


@pytest.mark.parametrize("words", [["content", "password"], ["content", "-u", "password"], ["show", "out/a.yml"]])
def test_an_ignored_file_is_masked_at_the_root_of_a_repository(tree, words):
    tree.init().write({".gitignore": "out/\n", "out/a.yml": f"password: {SECRET}\n"})
    assert b"password: [masked]" in respond(words, host()).stdout


def test_a_file_is_masked_under_the_name_of_a_link_and_from_inside_an_ignored_folder(tree):
    tree.write({".env": f"A={SECRET}\n", ".ignore": "out/\n", "out/a.yml": f"password: {SECRET}\n"})
    os.symlink(".env", "settings")
    assert texts(call("content", "A", "settings")) == ["A=[masked]"]
    os.chdir("out")
    assert texts(call("content", "password")) == ["password: [masked]"]
