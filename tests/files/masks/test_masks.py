"""Which mask a file gets, and what each leaves of its lines."""

import planted_secrets
import pytest
from support import call, texts

from rf.files.masks.masks import for_commit_subject, mask_for

TOKEN = "Zq7mK29xPv81Kd4RtB6w"
COMMIT = "96d290abc2cba336b21a06b754edbb1867428adc"


def apply(mask, text, *, by_line=False):
    """The text with § for each masked part. Lines are asked for last to first, as no order may be relied on."""
    lines = text.split("\n")
    for number, block in enumerate([f"{line}\n" for line in lines] if by_line else [text], 1):
        mask.read(block.encode(), number)
    for index in reversed(range(len(lines))):
        for start, end in reversed(mask.spans(lines[index], index + 1, True)):
            lines[index] = f"{lines[index][:start]}§{lines[index][end:]}"
    return "\n".join(lines)


def shown(path, text, *, private=True, **facts):
    mask = mask_for([path], private=private, **facts)
    return apply(mask, text) if mask else text


def test_hardly_any_planted_token_is_printed(tree):
    secrets = planted_secrets.plant(seed=0)
    tree.write({".ignore": "local/\n"} | {each.path: each.text for each in secrets})
    envelope = call("content", ".", "local", "--all")
    assert {row["file"] for row in envelope["data"]} == {each.path for each in secrets}
    output = "\n".join(texts(envelope))
    printed = [each for each in secrets if planted_secrets.is_printed(each.token, output)]
    assert len(printed) <= 0.01 * len(secrets), printed


def test_where_blocks_end_makes_no_difference():
    for each in planted_secrets.plant(seed=1):
        assert apply(mask_for([each.path], private=True), each.text, by_line=True) == shown(each.path, each.text)


BY_NAME = r"""
a.js const apiKey =\n  "§";\nconst next = "word";
a.js apiKey: // prod\n  // and test\n\n  "§",
a.js const token = "§" +\n  "§";
a.py PASSWORDS = [\n  "§",\n  "§",\n  "§",\n  "§",\n  "§",\n]\nx = "word"
a.py run(["app", "--token", "§", "word"])
a.py x = [("password", "§"), ["api_key", "§"]]
a.go {\n\tName: "DB_PASSWORD",\n\tValue: "§",\n},\n{\n\tName: "HOST",\n\tValue: "word",\n}
A.java source.setPassword("§"); source.setUser("word");
A.java builder().password("§").user("word")
a.json [{"name": "API_TOKEN", "value": "§"}, {"name": "HOST", "value": "word"}]
a.json {"value": "§", "name": "API_TOKEN"}
a.json {\n "value": §\n "name": "API_TOKEN"\n}
a.yml args:\n- --token\n- §\n- word
a.yml - name: DB_PASSWORD\n  # why\n  value: §\n- name: HOST\n  value: word
a.yml - value: §\n  name: DB_PASSWORD\n- value: word\n- name: API_TOKEN
a.yml apiVersion: v1\nkind: Secret\nmetadata:\n  name: word\ndata:\n  a: §\n---\nkind: ConfigMap\ndata:\n  a: word
a.yml apiVersion: v1\nitems:\n- apiVersion: v1\n  data:\n    a: §\n  kind: Secret\nkind: List
a.plist <key>Password</key>\n<string>§</string>\n<key>User</key>\n<string>word</string>
a.xml <password>\n  §\n</password>\n<user>word</user>
a.csv user,password,role\nword,§,word\n"a, b",§,word
a.tsv user\tAPI key\nword\t§
a.md | user | password |\n|---|---|\n| word | § |\n\n| a | b |\n| word | word |
a.conf requirepass §\nbind word
a.conf auth_token §;
a.txt Password:\n§\nword
a.sql CREATE USER word IDENTIFIED BY '§';
a.js const token = process.env.T ?? "§";
a.js password: options.word || env["WORD"] ||\n  '§',
a.js token ??= "§"
a.py password = os.environ.get("WORD") or "§"
a.py password = os.getenv("WORD", "§")
a.kt val token = System.getenv("WORD") ?: "§"
a.rs let token = env::var("WORD").unwrap_or("§".into());
a.c char pass[] = "§";
a.c const char pass[MAX + 1] PROGMEM = "§";
a.ts const pass: string = "§";
a.go var pass string = "§"
a.json {"env": {"GITHUB_PAT": "§", "PATH": "word"}}
a.yml - name: AZURE_PAT\n  value: §
a.yml hashSalt: §
a.ini salt = §
a.php define('NONCE_SALT', '§');
a.log GET /?next=login%3Fuser%3Dword%26password%3D§%26a%3Dword
a.log body=%7B%22token%22%3A%22§%22%7D
a.log url=db%3A%2F%2Fword%3A§%40host
a.html {&quot;password&quot;:&quot;§&quot;}
a.json "word\u0026password\u003d§\u0026word"
a.sql INSERT INTO t (id, password, role) VALUES (1, '§', 'word'), (2, md5('§'), 'it''s, (a) word');
a.sql insert into t (\n"name",\n"api_key"\n)\nvalues\n('a\nb', '§'), -- it's\n(f(1, 2), '§');\nSELECT ('a', 'word');
a.sql CREATE TABLE `t` (\nn decimal(8,2),\n`pwd` text\n);\nINSERT INTO t VALUES (1,'§');\nINSERT INTO u VALUES (1,'a');
a.sql COPY public.t (id, password, role) FROM stdin;\n1\t§\tword\n\.\n2\tword
a.log > INSERT INTO u (a, b) SELECT 1, 2\n> INSERT INTO t (name, password) VALUES ('word', '§')
a.py run("INSERT INTO t (name, password) VALUES ('word', '§')")
token.txt §
gh_token §
.authinfo machine §
secrets.ini main = §
"""


@pytest.mark.parametrize(("name", "expected"), list(planted_secrets.forms(BY_NAME)))
def test_a_name_gives_away_a_value_made_of_words_and_nothing_else(name, expected):
    assert shown(name, expected.replace("§", "plantedword")) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", 'def copy(self) -> PrivateKey:\n    """Returns a copy."""'),
        ("a.py", 'token = next(stream)\nname = "word"'),
        ("a.py", 'getpass("Your password: ")\nget_token("name")'),
        ("a.py", 'run(["app", "--token", "--verbose"])'),
        ("a.ini", "password =\nuser = word"),
        ("a.yml", "password:\nuser: word"),
        ("a.yml", "secrets:\n  - word"),
        ("a.yml", "apiVersion: v1\ndata:\n  a: word\nkind: ConfigMap"),
        ("a.yml", f"- uses: actions/create-github-app-token@{COMMIT}"),
        ("a.json", '"jsonwebtoken": "^9.0.2",'),
        ("a.txt", "Password reset\nThe token has expired."),
        ("a.txt", f"{COMMIT} Refresh the token"),
        ("a.txt", f"-----BEGIN CERTIFICATE-----\n{TOKEN}{TOKEN}\n-----END CERTIFICATE-----"),
        ("a.csv", "name,token_count\nword,12"),
        ("a.py", 'NAME_PAT = r"[a-z]+_word"\npat = "something"\nsalt = "cookie-session"\nkey_pat = other_name1'),
        ("a.py", 'FACTORY_PAT = "__factory_%s"'),
        ("a.c", "#define _PAGE_PAT _PAGE_BIT_PAT"),
        ("a.yml", "SALT_ROUNDS: 10\npath: something\ncompat: something"),
        ("a.py", 'run("INSERT INTO t (name, password) VALUES (?, ?), (%s, $2)", ("word", "word"))'),
        (".env.ts", "export const env = load(schema);"),
    ],
)
def test_what_only_stands_near_a_name_stays(name, text):
    assert shown(name, text) == text


@pytest.mark.parametrize(
    "line",
    ["A=false", "A='True'", "PORT=65535", "RATE=0.25", '  "debug": true,', "TOKEN_TTL=3600", "SHIPPING=1", "a: no"],
)
def test_a_sensitive_file_shows_a_switch_but_not_in_history(line):
    assert shown(".env", line) == line
    assert shown(".env", line, history=True).endswith("§")


@pytest.mark.parametrize(
    "expected",
    ["PIN=§", "appPin: §", "PIN_CODE=§", "DBPASSWORD=§", "A_TOKEN=§", "MAIL_KEY=§", "password §", "me:§", "§"],
)
def test_a_small_number_is_masked_where_it_may_be_a_credential(expected):
    assert shown(".env", expected.replace("§", "7291")) == expected


@pytest.mark.parametrize(
    "name",
    "authToken AUTHTOKEN auth_token ldap_authtok rootpw rootpwd db_pw keypass storePassword api_hash PresharedKey"
    " x-api-key clientSecret SECRET_KEY_BASE passcode wifi_psk".split(),
)
def test_a_secret_has_many_names(name):
    assert shown("a.yml", f"{name}: plantedword") == f"{name}: §"
    assert shown("a.js", f'{name} = "plantedword"') == f'{name} = "§"'


@pytest.mark.parametrize(
    "name",
    [".env copy", ".env copy 2", ".env (1)", ".env - Kopie", "Copy of .env", "#.env#", ".env prod", "secrets copy.yml"],
)
def test_a_copy_is_masked_as_its_original_is(name):
    assert shown(name, "A=plantedword", private=False) == "A=§"


def test_a_switch_must_be_the_whole_value():
    assert shown(".env", 'A=123456\nB=true1\nC=80 x\nD=80 # x\nE="1\nF=1\n"') == "A=§\nB=§\nC=§\nD=80 §\nE=§\n§\n§"


def test_a_tracked_env_file_shows_a_plain_url():
    plain = "A=https://api.example.com:8443/v1"
    assert shown(".env.production", plain, private=False, tracked=lambda: True) == plain
    assert shown(".env.production", plain) == "A=§"
    assert shown(".env.production", plain, history=True, tracked=lambda: True) == "A=§"
    assert apply(mask_for([".env.production", "/a/.env"], private=True, tracked=lambda: True), plain) == "A=§"
    for rest in ("me@h/", "h/?a=b", "h/#a", f"h/hooks/{TOKEN}", f"h/{COMMIT}", "h/a;b=c"):
        assert shown(".env.production", f"A=https://{rest}", tracked=lambda: True) == "A=§"


def test_git_is_asked_only_about_an_env_file_with_a_suffix():
    asked = []
    for name in (".env", ".env.local", ".env.ts", ".env.example", "a.py", "secrets.yml", "id_rsa", "notes.txt"):
        mask_for([name], private=True, tracked=lambda name=name: asked.append(name))
    assert asked == [".env.local"]


def test_only_a_private_file_of_the_project_is_masked_by_looks():
    text = f"a {TOKEN} {COMMIT}\npassword: word"
    assert shown("a.txt", text) == f"a § {COMMIT}\npassword: §"
    assert shown("a.txt", text, third_party=True) == f"a {TOKEN} {COMMIT}\npassword: §"
    assert shown("a.txt", text, private=False) == text
    assert apply(for_commit_subject(), f"Use {TOKEN} since {COMMIT}") == f"Use § since {COMMIT}"


def test_a_value_longer_than_a_rule_reaches_is_masked_to_its_end():
    assert shown("a.js", f'token = "{"word " * 2000}"; next()') == 'token = "§"; next()'
