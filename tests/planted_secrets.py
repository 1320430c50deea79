"""Forms in which secrets stand in files, for the tests and the benchmark of masks. § marks the secret."""

import random
import string
from typing import NamedTuple

MIXED = string.ascii_letters + string.digits
ALPHABETS = {
    "mixed case and digits": MIXED,
    "base64url": MIXED + "-_",
    "lower case and digits": string.ascii_lowercase + string.digits,
    "hex": "0123456789abcdef",
}

# Something beside the value, or the file's name, says that it is a secret. Each line is a file name and its text.
NAMED = r"""
.env NAME=§
.env.local export NAME="§" # mine
.env.production # old: §
.env.ts export const apiKey = "§";
.envrc export STRIPE=§
.netrc machine h login me password §
.authinfo machine h login me port 993 password §
.npmrc //h.example.com/:_authToken=§
.yarnrc.yml npmAuthToken: §
.pgpass h:5432:db:me:§
.msmtprc account a\npassword §
.muttrc set imap_pass = "§"
.fetchmailrc poll h user "me" with password "§"
.gitconfig [github]\n\ttoken = §
.gitconfig [remote "o"]\n\turl = https://oauth2:§@example.com/a.git
.terraformrc credentials "h" {\n  token = "§"\n}
.bash_history mysql -u root -p§ app
.bash_history sshpass -p § ssh h
.bash_history docker login -u me -p § h
.bash_history redis-cli -a § ping
.bash_history curl -H "X-Api-Key: §" https://example.com
.bash_history curl -H 'Authorization: Bearer §' https://example.com
.bash_history curl -u me:§ https://example.com
.bash_history aws configure set aws_secret_access_key §
.bash_history gh secret set DEPLOY --body §
.bash_history kubectl create secret generic a --from-literal=db=§
.bash_history echo § | docker login --password-stdin
.bash_history vault login §
.bash_history openssl enc -d -pass pass:§
.bash_history java -Ddb.password=§ -jar a.jar
.zshrc export OPENAI_KEY=§
config.fish set -gx GITHUB_TOKEN §
token.txt §
token §
password.txt §
api_key.txt §
github.token §
secret.txt me:§
secrets.ini [db]\nmain = §
secrets.properties main=§
secrets/db §
redis.conf requirepass §
redis.conf masterauth §
sentinel.conf sentinel auth-pass main §
slapd.conf rootpw §
nginx.conf proxy_set_header Authorization "Bearer §";
nginx.conf set $api_key "§";
httpd.conf SetEnv DB_PASSWORD §
haproxy.cfg user me insecure-password §
haproxy.cfg stats auth admin:§
wpa.conf network={\n  psk="§"\n}
wg0.conf PresharedKey = §
router.cfg snmp-server community § RO
router.cfg enable secret 0 §
named.conf secret "§";
app.ini [db]\npassword = §
app.ini [db]\npassword =\n    §
app.properties spring.datasource.password=§
app.properties db.password §
app.properties db.password=\\n  §
app.toml api_key = "§"
app.toml api_keys = [\n  "first1",\n  "§",\n]
app.toml password = '''\n§\n'''
app.toml db = { user = "me", pw = "§" }
app.yml password: §
app.yml password:\n  §
app.yml password: >-\n  §
app.yml password: &main §
app.yml api_keys:\n  - §
app.yml tokens:\n  ci: §
app.yml env:\n  - name: DB_PASSWORD\n    value: §
app.yml env:\n  - value: §\n    name: DB_PASSWORD
app.yml - key: API_TOKEN\n  scope: run\n  value: "§"
app.yml env: [{name: DB_PASSWORD, value: §}]
app.yml args:\n  - --token\n  - §
app.yml args: ["--token", "§"]
app.yml environment:\n  - POSTGRES_PASSWORD=§
app.yml password:\n  default: §
k8s.yml apiVersion: v1\nkind: Secret\nstringData:\n  main: §
k8s.yml apiVersion: v1\ndata:\n  main: §\nkind: Secret
k8s.yml kind: Secret\nstringData:\n  app.conf: |\n    main §
k8s.json {\n "apiVersion": "v1",\n "data": {\n  "main": "§"\n },\n "kind": "Secret"\n}
k8s.json {"apiVersion":"v1","data":{"main":"§"},"kind":"Secret"}
app.json {"password": "§"}
app.json {\n  "password":\n    "§"\n}
app.json {"name": "API_TOKEN", "value": "§"}
app.json {"value": "§", "name": "API_TOKEN"}
app.json {\n  "name": "API_TOKEN",\n  "value": "§"\n}
app.json {\n  "Name": "/db/password",\n  "Type": "SecureString",\n  "Value": "§"\n}
app.json {"ParameterKey": "DbPassword", "ParameterValue": "§"}
app.json {"args": ["--api-key", "§"]}
app.json {"args": [\n  "--token",\n  "§"\n]}
app.json {"headers": [["X-Auth-Token", "§"]]}
app.json {"body": "{\"password\": \"§\"}"}
app.json {"apiKeys": ["first1", "§"]}
app.json {"auths": {"h": {"auth": "§"}}}
app.json {"db": "Server=h;User Id=me;Password=§;"}
app.json {"password": {"value": "§"}}
a.har {"name": "Authorization", "value": "Bearer §"}
a.ipynb "source": ["api_key = \"§\"\\u000a"]
a.plist <key>APIKey</key>\n<string>§</string>
a.plist <key>Password</key><string>§</string>
a.xml <password>§</password>
a.xml <password>\n  §\n</password>
a.xml <password><![CDATA[§]]></password>
a.xml <string name="maps_api_key">§</string>
a.xml <property name="password" value="§"/>
a.xml <property>\n  <name>db.password</name>\n  <value>§</value>\n</property>
a.xml <add key="ApiToken"\n     value="§"/>
a.xml <meta-data android:name="com.example.API_KEY" android:value="§"/>
a.html <input type="hidden" value="§" name="csrf_token">
a.html <meta name="csrf-token" content="§">
a.csv user,password,role\nme,x,admin\nyou,§,admin
a.csv User name,Access key ID,Secret access key\nme,x,§
a.csv "name";"api_key"\n"a; b";"§"
a.csv name,value\ndb_password,§
a.tsv user\ttoken\nme\t§
a.md | service | password |\n|---|---|\n| a | x |\n| b | § |
a.md | API key | `§` |
a.md **Password:** §
a.md The API key is §.
a.md Your token:\n\n```\n§\n```
a.txt wifi password - §
a.txt § is the admin password
a.sql CREATE USER me IDENTIFIED BY '§';
a.sql ALTER ROLE me PASSWORD '§';
a.sql INSERT INTO users (name, password) VALUES ('me', '§');
a.tf variable "db_password" {\n  type = string\n  default = "§"\n}
a.tf password = <<EOT\n§\nEOT
Dockerfile ENV API_TOKEN §
Dockerfile CMD ["app", "--password", "§"]
Makefile TOKEN ?= §
a.service Environment="API_TOKEN=§"
a.sh app --token \\n  §
a.sh : "${API_TOKEN:=§}"
a.bat setx API_TOKEN §
a.ps1 $env:API_TOKEN = '§'
a.ps1 $p = ConvertTo-SecureString "§" -AsPlainText
a.ps1 Connect-Thing -Password §
a.gradle storePassword "§"
a.gradle buildConfigField "String", "API_KEY", "\"§\""
a.cmake set(API_TOKEN "§")
a.http Authorization: Token §
a.py password = "§"
a.py API_KEY = (\n    "§"\n)
a.py API_KEY = \\n    "§"
a.py key = os.environ.get("API_KEY", "§")
a.py key = os.getenv(\n    "API_KEY",\n    "§",\n)
a.py key = os.getenv("API_KEY") or "§"
a.py os.environ["API_TOKEN"] = "§"
a.py get(url, auth=("me", "§"))
a.py smtp.login("me", "§")
a.py run(["app", "--token", "§"])
a.py password = SecretStr("§")
a.py api_key: str = Field(default="§")
a.py if password == "§":
a.py # password: §
a.py x = "§"  # API key
a.js const apiKey =\n  "§";
a.js const token = `§`;
a.js const secret = process.env.SECRET ?? "§";
a.js headers.set("X-Api-Key", "§");
a.js jwt.sign(claims, "§");
a.js client.setToken(\n  "§"\n);
a.ts private readonly apiKey: string =\n    '§';
A.java source.setPassword("§");
A.java builder().password("§").build();
A.java props.put("password", "§");
A.java new UsernamePasswordCredentials("me", "§");
A.java char[] password = "§".toCharArray();
A.cs public string ApiKey { get; set; } = "§";
a.go secret := []byte("§")
a.go req.SetBasicAuth("me", "§")
a.rs const TOKEN: &'static str = "§";
a.rs let token = String::from("§");
a.rb config.secret_key = '§'
a.rb set :api_token, "§"
a.php define('DB_PASSWORD', '§');
a.php 'password' => '§',
a.c #define API_TOKEN \\n    "§"
a.m NSString *const kApiKey = @"§";
a.clj {:password "§"}
a.el (setq api-token "§")
a.r api_key <- "§"
a.log GET /x?access_token=§&a=1 200
a.log GET /x?next=%2Fy%3Ftoken%3D§ 200
a.log level=info token=§ user=me
a.log connecting to amqp://me:§@h/
a.log Set-Cookie: sessionid=§; Path=/
a.log Generated root password: §
a.log login with password § failed
a.log using API key '§'
a.log Config(user='me', password='§')
a.log map[password:§ user:me]
"""

# Only its looks give the value away.
NAMELESS = r"""
notes.txt §
notes.txt deploy: §
notes.txt me / §
notes.txt me:§
notes.txt staging § prod
notes.md Paste `§` into the box.
notes.md - [hook](https://example.com/hooks/§)
notes.md | prod | § |
notes.md It was §.
a.json ["§"]
a.json {"prod": "§"}
a.json {"§": "admin"}
a.json {"text": "first\u000a§"}
a.yml stripe: §
a.yml - §
a.yml dsn: https://§@example.com/1
a.toml prod = '§'
a.ini prod=§
a.xml <prod>§</prod>
a.xml <prod v="§"/>
a.csv me,§,admin
a.tsv me\t§
a.sql INSERT INTO t VALUES (1, '§');
a.sh ./deploy § now
a.sh ./deploy -k§
a.sh echo § > out
a.sh X=§ ./run
a.sh curl https://example.com/api/v2/projects/§/deployments
a.sh curl https://example.com/bot12345:§/send
a.sh curl 'https://example.com/?appid=§&q=a'
a.py client = Client("§")
a.py x = b"§"
a.py # §
a.py x = "live_§"
a.js init({ id: '§' });
a.js /* §*/
a.go var x = `§`
A.java call("me", "§", 3);
a.log 2024-01-02T03:04:05Z INFO issued § to me
a.log argv=[app, §]
a.log POST /reset/§ 200
a.log X-Custom: §
a.patch +§
Dockerfile RUN app activate §
crontab 0 * * * * ping-home §
"""


class Planted(NamedTuple):
    path: str
    text: str
    token: str
    alphabet: str
    named: bool


def forms(table):
    for line in table.strip().split("\n"):
        name, _, text = line.partition(" ")
        yield name, text.replace("\\n", "\n").replace("\\t", "\t") + "\n"


def plant(seed):
    """Each form once with each alphabet that it gives away, in a folder of its own below local/."""
    dice, planted = random.Random(seed), []
    for table in (NAMED, NAMELESS):
        for name, text in forms(table):
            for alphabet, letters in ALPHABETS.items():
                if table is NAMELESS and alphabet == "hex":  # nothing tells it from a commit id
                    continue
                token = "".join(dice.choices(letters, k=20))
                path = f"local/{len(planted)}/{name}"
                planted.append(Planted(path, text.replace("§", token), token, alphabet, named=table is NAMED))
    return planted


def is_printed(token, output):
    """Whether 8 of its characters in a row are."""
    return any(token[at : at + 8] in output for at in range(len(token) - 7))
