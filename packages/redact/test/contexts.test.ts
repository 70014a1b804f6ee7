// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the cases quote shell and template text
import { createHash } from "node:crypto";
import { createRedactor } from "@counterfoil/redact";
import { expect, it } from "vitest";

const redactor = createRedactor({ env: {} });
const drawn = (seed, length) =>
  createHash("sha512").update(String(seed)).digest("base64").replace(/\W/g, "").slice(0, length);

// § stands for the secret; all else must stay.
const MASKED = `
<password>§</password>
<add key="ApiKey" value="§" />
<input name="csrf_token" value="§">
- name: DB_PASSWORD↵  value: §
{"name":"API_KEY","value":"§"}
{"ParameterKey":"DbPassword","ParameterValue":"§"}
password: |↵  §↵next: 1
ENV API_TOKEN §
docker run -e MYSQL_ROOT_PASSWORD=§ mysql
docker login -u ana -p § registry.example.com
mysql -u root -p§ shop
sshpass -p '§' ssh ana@example.com
redis-cli -h cache -a § ping
aws configure set aws_secret_access_key §
echo § | docker login --password-stdin
openssl rsa -passin pass:§ -in a.pem
java -Dspring.datasource.password=§ -jar app.jar
keytool -storepass § -list
kubectl create secret generic db --from-literal=password=§
machine example.com login ana password §
db.example.com:5432:shop:app:§
CREATE USER app IDENTIFIED BY '§';
ALTER ROLE app WITH PASSWORD '§';
jdbc:postgresql://db/shop?user=app&password=§&ssl=true
app:§@tcp(db:3306)/shop
AccountName=a;AccountKey=§;EndpointSuffix=example.com
Driver={x};Uid=a;Pwd=§;
git clone https://§@example.com/a.git
https://example.com/cb?code=§&state=1
https://example.com/a?sv=2024&sig=§
next=%2Fa%3Faccess_token%3D§%26page%3D2
grant_type=password&client_secret=§&scope=all
const apiKey = "§";
const apiKey: string = '§';
token := "§"
'password' => '§',
os.environ["API_KEY"] = "§"
define('DB_PASSWORD', '§');
conn.setPassword("§");
headers.set("X-Api-Key", "§")
requests.get(url, auth=("ana", "§"))
$env:API_TOKEN = "§"
{User:ana Password:§ Port:5432}
map[Authorization:[Bearer §]]
Config { token: Some("§") }
password=SecretStr('§')
b'api_key': b'§'
&quot;token&quot;:&quot;§&quot;
PRIVATE-TOKEN: §
Authorization: token §
Proxy-Authorization: Custom §
Ocp-Apim-Subscription-Key: §
{"auths":{"example.com":{"auth":"§"}}}
client-key-data: §
Your API key is §
Generated password: §
Using token § for the upload
| api_key | § |
**Password:** §
Password for 'ana': §
::add-mask::§
SECRET_KEY_BASE=§
STRIPE_KEY=§
GITHUB_TOKEN_CI=§
PresharedKey = §
requirepass §
tool login --token § --yes
['tool', '--password', '§']
curl -b "sid=§" example.com`;

it.each(MASKED.trim().split("\n"))("masks %s", (line) => {
  const template = line.replaceAll("↵", "\n");
  for (let seed = 0; seed < 20; seed++) {
    expect(redactor.text(template.replaceAll("§", drawn(seed, 24)))).toBe(template.replaceAll("§", "[REDACTED]"));
  }
});

it.each([
  ["password: hunter2", "password: [REDACTED]"],
  ["  password: correct horse battery staple\n", "  password: [REDACTED]\n"],
  ["DB_PASS=letmein ./start", "DB_PASS=[REDACTED] ./start"],
  ["PASSWORD=a;b,c&d(e)f9 next", "PASSWORD=[REDACTED] next"],
  ["the password is Tr0ub4dor&3", "the password is [REDACTED]"],
  ["amqp://ana:p@ss#1@mq.example.com/", "amqp://ana:[REDACTED]@mq.example.com/"],
  ["A=1\0API_TOKEN=abc123def456\0B=2", "A=1\0API_TOKEN=[REDACTED]"],
  [`issued acme_sk_${drawn(1, 24)} today`, "issued [REDACTED] today"],
  [`issued zq_${drawn(2, 40)} today`, "issued [REDACTED] today"],
  [`"a\\ngh${"p"}_${drawn(3, 36)}"`, '"a\\n[REDACTED]"'],
])("turns %j into %j", (text, expected) => {
  expect(redactor.text(text)).toContain(expected);
});

const BENIGN = `
--- PASS: TestRefreshToken (0.00s)
PASS: test_login
# pass 12
tests: 3 passed, pass=3 fail=0
const token = await getToken();
token = request.headers.get("Authorization")
password = os.environ["DB_PASSWORD"]
connect(user=user, password=password)
login(password=settings.db_password, retries=3)
self.api_key = api_key
{ accessToken: session.accessToken, secret: string }
password: str
def check(password: str, token: Optional[str] = None):
if (password === confirmation) {
items.map(token => token.value)
Error: invalid token: expired at noon
password: must be at least 8 characters
"password": "Password is required"
Enter password:
Password: ********
password = (sensitive value)
API_KEY=<your key here>
API_KEY=your_api_key_here
Authorization: Bearer $TOKEN
Authorization: Bearer <token>
postgres://app:\${DB_PASSWORD}@db/shop
TOKEN_FILE=/run/secrets/token
GOOGLE_APPLICATION_CREDENTIALS=/srv/app/account.json
SSH_AUTH_SOCK=/tmp/ssh-abc123XYZ/agent.1
token_type=bearer token_url=https://example.com/token
credentials: 'same-origin'
id-token: write
secrets: inherit
secretName: app-tls
Cache restored from key: Linux-node-3f2a9c1d5e7b8a60413f2a9c1d5e7b8a
cache_key=3f2a9c1d5e7b8a60413f2a9c1d5e7b8a
KeyError: 'access_token'
  --token TOKEN      the token to use
  --password <value>  Password for the account
mkdir -p build && docker run -p 8080:80 -u 1000:1000 app
git commit -m "Fix password reset for OAuth2 users"
Author: Ana Example <ana@example.com>
src/auth/password.ts:12:5 - error TS2322
src/token.py:41: AssertionError
auth.token.test.ts   12 passed
+ jsonwebtoken 9.0.2
"js-tokens": "^4.0.0",
"jsonwebtoken": "^9.0.2",
"registry-auth-token": "5.0.2-beta.1",
Downloading secretstorage-3.3.3-py3-none-any.whl
pip install scikit-learn sk-learn-extras-for-the-win
request req_011CSHoEeqs5C35K2UUqR7Fy took 3 ms
dist/assets/index-Bx7Kq2Lm9Zt4Rw8Yc1Vn5Hj3Df6Gs0Pa.js
test_refreshesTheAccessTokenWhenItExpiresAfter60Seconds ok
token expired at 2026-01-02T03:04:05Z
The secret to good tests is isolation.
Basic authentication is disabled
tokenizer: bert-base-uncased
eos_token="</s>" pad_token='<pad>'
bypass=true compass: north`;

it.each(BENIGN.trim().split("\n"))("leaves %s", (line) => {
  expect(redactor.text(line)).toBe(line);
});

it("masks a key block with a prefix on each line, and one whose start was cut off", () => {
  const lines = [drawn(1, 64), drawn(2, 64), `${drawn(3, 10)}==`];
  const marker = (word) => `-----${word} EC PRIVATE ${"KEY"}-----`;
  const logged = [marker("BEGIN"), ...lines, marker("END")].map((line) => `web-1 | ${line}`).join("\n");
  expect(redactor.text(logged)).toBe(`web-1 | ${marker("BEGIN")}\n[REDACTED] ${marker("END")}`);
  expect(redactor.text(["tail:", ...lines, marker("END")].join("\n"))).toBe(`tail:\n[REDACTED]${marker("END")}`);
});
