import { generateKeyPairSync } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isCredentialFolder, isCredentialPath } from './credential-files.js';
import { lineWindow } from './numbered-source.js';
import { maskedBlocks } from './reading/masked-blocks.js';
import { markOf, maskedSlice, maskSecrets } from './secrets.js';

const filler = (length: number) => 'Zq7Lm2Xw9Rt4'.repeat(10).slice(0, length);
const token = `ghp_${filler(36)}`;
const pem = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({ type: 'pkcs8', format: 'pem' });
const keyLines = pem.toString().trim().split('\n');
const body = keyLines.slice(1, -1);

describe('masked', () => {
  test.each([
    token,
    `github_pat_${filler(60)}`,
    `glpat-${filler(20)}`,
    `AKIA${filler(16).toUpperCase()}`,
    `AIza${filler(35)}`,
    `sk-ant-api03-${filler(80)}`,
    `sk-${filler(48)}`,
    `xoxb-1234567890-${filler(24)}`,
    `sk_live_${filler(24)}`,
    `npm_${filler(36)}`,
    `eyJ${filler(20)}.eyJ${filler(30)}.${filler(30)}`,
  ])('provider token %#', (secret) => {
    expect(maskSecrets(`use("${secret}", "a\\n${secret}")`)).toMatch(
      /^use\("\[REDACTED-[A-Z-]+\]", "a\\n\[REDACTED-[A-Z-]+\]"\)$/,
    );
  });

  test.each([
    ['a.yml', 'db:\n  password: «k9x» # note\n  port: 1'],
    ['a.yml', 'password: «two words»\r\nnext: 1'],
    ['a.yml', 'db: {user: a, password: «k9x», port: 1}'],
    ['a.yml', 'password: «!k9x»'],
    ['a.yml', '- DB_PASSWORD=«hunter»'],
    ['a.yml', '- name: DB_PASSWORD\n  value: «hunter»'],
    ['a.yml', 'secret: |\n  «first»\n  «second»\nnext: 1'],
    ['a.yml', 'token: «k9x»'],
    ['a.ini', 'db.password = «hunter»'],
    ['a.toml', 'api_key = "«k9x»"'],
    ['a.json', '{"clientSecret":"«k9x»","a":1}'],
    ['a.json', '"Server=a;Password=«hunter»;Port=1"'],
    ['a.xml', '<password>«k9x»</password><add key="ApiKey" value="«k9x»"/>'],
    ['a.sh', 'export PGPASSWORD=«hunter» && psql'],
    ['Dockerfile', 'ENV DB_PASSWORD «hunter»'],
    ['redis.conf', 'requirepass «hunter»'],
    ['a.py', 'connect(password="«k9x»")\nSECRET_KEY: str = \'«k9x»\'\nos.getenv("DB_PASSWORD", "«k9x»")'],
    ['a.go', 'var password string = "«k9x»"\napiKey := "«k9x»"'],
    ['a.c', '#define WIFI_PASSWORD "«k9x»"\nchar password[] = "«k9x»";'],
    ['a.php', "['password' => '«k9x»']; $db->setPassword('«k9x»');"],
    ['a.ts', 'const url = "postgres://app:«p@ss9»@db/main?access_token=«k9x»&a=1";'],
    ['a.ts', `headers.set("Authorization", "Bearer «${filler(24)}»")`],
    ['a.md', '12| password: «k9x»'],
    // Wrapped by a formatter.
    ['a.ts', 'const apiKey =\n  "«hunter»";\nconst next = "plain";'],
    ['a.ts', 'const apiKey = // rotated\r\n  "«first»" +\r\n  "«second»";'],
    ['a.py', 'SECRET_KEY = (\n    "«first»"\n    "«second»"\n)\nDEBUG = "plain"'],
    ['a.py', 'PASSWORD = \\\n    "«hunter»"\nSECRET = """\n  «first»\n  «second»\n"""'],
    ['a.json', '{"password":\n  "«hunter»", "user": "plain"}'],
    ['a.yml', 'password:\n  «hunter»\nuser: plain'],
    ['a.rs', 'const API_KEY: &str =\n    "«hunter»";\nlet password = String::from("«hunter»");'],
    ['a.ts', 'const secret = process.env.JWT_SECRET\n  ?? "«hunter»";'],
    // Files of variables, whatever they are called.
    ...['.dev.vars', '.flaskenv', 'env.list', '.env~', 'deploy.list', 'notes'].map((path) => [
      path,
      'HOST=db\nDB_PASSWORD=«hun;t(er»\n',
    ]),
    // Columns.
    ['accessKeys.csv', `Access key ID,Secret access key\r\n«AKIA${filler(16).toUpperCase()}»,«${filler(40)}»\r\n`],
    ['users.tsv', 'name\tpassword\trole\nann\t"«hunter»"\tadmin\nbob\t«k9x»\tguest'],
    ['a.sql', "INSERT INTO users (id, password, role) VALUES (f(1, 2), '«hunter»', 'admin'),\n (2, '«k9x»', 'guest');"],
    // Names.
    ['a.py', `STRIPE_KEY = "«${filler(12)}»"\nAZURE_OPENAI_KEY = "«${'0a1b2c3d'.repeat(4)}»"`],
    ['a.py', `DB_PASSWORD_STAGING = "«hunter»"\nDB_PASSWORD_TOKYO = "«${filler(12)}»"`],
    ['a.py', 'API_KEYS = [\n  "«first»",  # ours\n  "«second»",\n]\nHOSTS = ["plain"]'],
    ['a.yml', `api_keys:\n  - «${filler(12)}»\n  - "«${filler(14)}»"\nhosts:\n  - db1`],
    ['a.json', '{"Jwt":{"Issuer":"plain","Key":"«a long signing phrase»"}}'],
    ['a.ts', `const options = { key: "«${filler(32)}»" };`],
    ['a.py', 'PASSPHRASE = "«Correct horse battery staple»"\nlogin(password="«correct horse battery»")'],
    ['a.py', `SECRET_KEY = '«${filler(20)}$(a)%(b)s{}${filler(9)}»'`],
    ['a.rb', 'sign_up(password_confirmation: "«hunter»")\nfail if user.password() != "«hunter22»"'],
    ['tempkey.jwk', `{"D":"«${filler(40)}»","E":"AQAB","Kty":"RSA","N":"${filler(40)}","QI":"«${filler(30)}»"}`],
    ['a.java', '@Value("${db.password:«hunter»}")'],
    // Side by side.
    ['a.php', "define( 'DB_PASSWORD', '«hunter»' );\ndefine( 'DB_HOST', 'plain' );"],
    ['a.java', 'props.put("password","«hunter»");\nMap.of(\n  "password",\n  "«hunter22»");'],
    ['build.gradle', 'storePassword "«hunter»"\nkeyAlias "plain"'],
    ['Info.plist', '<key>APIKey</key>\n\t<string>«hunter»</string>\n<key>Name</key><string>plain</string>'],
    ['a.xml', `<add value="«hunter»" key="Password"/><string name="api_key">«${filler(12)}»</string>`],
    ['a.tf', 'variable "db_password" {\n  type = string\n  default = "«hunter»"\n}'],
    ['a.ts', 'spawn("db", ["--password", "«hunter»", "--host", "plain"]);'],
    // Connection strings, SQL and commands.
    ['a.go', 'sql.Open("postgres", "host=db password=«hunter» sslmode=disable")'],
    ['a.sql', "CREATE ROLE app WITH PASSWORD '«hun''ter»';\ncreate user b identified by '«hunter»';"],
    ['a.py', `run("ALTER USER app WITH PASSWORD '«hunter»'")`],
    ['a.sh', "mysql -u root -p«hunter» app\nmysqldump -p'«two words»' app\nsshpass -p «hunter» ssh db"],
    ['a.md', 'curl -s \\\n  -u ann:«hunter» https://example.com'],
    ['a.sh', 'PGPASSWORD=«hunter» psql -h db -f migrate.sql\n: "${DB_PASSWORD:-«hunter»}"'],
    ['a.yml', 'run: PGPASSWORD=«hunter» psql -h db'],
  ])('%s: %j', (path, marked) => {
    const masked = maskSecrets(marked.replace(/[«»]/g, ''), path);
    expect(masked.replace(/\[REDACTED-[A-Z-]+\]/g, '«»')).toBe(marked.replace(/«.*?»/g, '«»'));
    expect(maskSecrets(masked, path)).toBe(masked);
  });

  test.each([
    ['a file', keyLines.join('\n')],
    ['CRLF', keyLines.join('\r\n')],
    ['JSON', JSON.stringify({ key: keyLines.join('\n') })],
    ['joined literals', keyLines.map((line) => `  "${line}\\n" +`).join('\n')],
    ['its middle', body.slice(2, 5).join('\n')],
    ['its end', keyLines.slice(-3).join('\n')],
    ['a diff', body.map((line) => `+${line}`).join('\n')],
  ])('a private key in %s', (_form, text) => {
    const masked = maskSecrets(text);
    for (const line of body) expect(masked).not.toContain(line.slice(0, 12));
    expect(masked.split('\n')).toHaveLength(text.split('\n').length);
  });
});

test.each([
  ['a.py', 'password = form["password"]\nconnect(password=password1, token=self.token2)'],
  ['a.py', 'def login(password: str, token: Token2 = None):\n    """password: The user\'s password."""'],
  ['a.py', 'PASSWORD_FIELD = "pw1"\nif password == "k9x": pass\ntoken = "identifier"'],
  ['a.ts', 'interface A { password: string; apiKey?: Base64 }\nconst q = "password=" + a + "&b=" + c;'],
  ['a.ts', 'const API_KEY = "x-api-key", label = { password: "Enter it again" }, apiKey = "<your key>";'],
  ['a.ts', 'const url = `https://${user}:${password}@host`, spinner = "sk-fading-circle-of-many-dots";'],
  ['a.yml', 'password: ${{ secrets.DB }}\nid-token: write\nsecret: true\npassword:\n  type: string\npassword: *db'],
  ['a.txt', '/home/dev/code/linux/drivers/staging/media/deprecated/mi/Kconfig'],
  ['a.txt', '/Users/Dana/Documents/Projects/Storefront/Sources/Views/Checkout'],
  ['a.sh', 'PGPASSWORD=$PW psql -h db -f migrate.sql\nmysql -u root -p app\ncurl -u "$USER:$PW" host'],
  ['a.sh', 'docker run --name mysql -p3306:3306 mysql\nTOKEN=$(cat file) run\nread -p "Password: " pw'],
  ['a.yml', 'existingSecret: postgres-credentials\nsecretName: tls\nsecrets:\n  - database\nkey: cache-v2-linux'],
  ['a.ts', 'const ERR_WEAK_PASSWORD = "auth/too-weak", API_KEY = "x-goog-api-key", CACHE_KEY = "users:v2";'],
  ['a.ts', 'pick("username", "password", "email"); const type = hide ? "password" : "plain";'],
  ['a.ts', 'const password = read("database"), secret = { "kind": "opaque" }; log("the password ", a, "is set");'],
  ['a.py', 'if not password:\n    "Nothing to check"\npassword = None\n"plain"'],
  ['a.html', '<label id="password">Kennwort</label><input name="password" type="password">'],
  ['a.csv', 'key,token\nhome.title,identifier'],
  ['a.php', "['password' => 'required|max:255', 'password' => ['required', 'confirmed'], 'passwords' => 'users'];"],
  ['a.sh', 'docker build --secret id=npm,src=.npmrc -t app/secret:v2-k8s .\necho ${DB_PASSWORD:+is-set}'],
  ['a.rb', 'get "/hooks/:secret" => "hooks#show"\nsecret = env("S3_SECRET")\napi_key = envsecret("S3_API_KEY")'],
  ['lang/de_informal/auth.php', "'password' => 'Kennwort'"],
  ['a.md', 'connect(user=name, password=typed)'],
  ['locales/de.yml', 'password: Kennwort'],
  ['a.html', '<a class="token" href="#/s9Alamofire22String">'],
  ['package.json', '"next-auth": "5.0.0-beta.25"'],
  ['a.md', 'Set the password: any will do. Use postgres://user:password@host.'],
  ['a.go', 'const begin = "-----BEGIN RSA PRIVATE KEY-----"\nconst end = "-----END RSA PRIVATE KEY-----"'],
  ['a.txt', ['-----BEGIN CERTIFICATE-----', ...body, '-----END CERTIFICATE-----'].join('\n')],
])('left alone in %s: %j', (path, text) => {
  expect(maskSecrets(text, path)).toBe(text);
});

test('no cut shows part of a secret', () => {
  const text = `${'pad '.repeat(30)}${token} and ${JSON.stringify(keyLines.join('\n'))} password="Zq7Lm2Xw" end`;
  const parts = [filler(36), ...body].flatMap((secret) => secret.match(/.{6}/g) ?? []);
  const offset = fc.nat(text.length);
  fc.assert(
    fc.property(offset, offset, (start, width) => {
      const shown = maskedSlice(text, start, start + width) + lineWindow(text, { around: start, width: width % 1000 });
      expect(parts.filter((part) => shown.includes(part))).toEqual([]);
    }),
    { seed: 1 },
  );
});

test('a text that is read in blocks is masked as it is whole', async () => {
  const row = (at: number) => (at % 3 ? `ann,Zq7Lm2Xw${at},😀\n` : `bob,,${token}\n`);
  const code = (at: number) => (at % 3 ? `password = (\n  "Zq7Lm2Xw${at}")\n` : `${keyLines.join('\n')}\n`);
  const texts = [
    ['a.csv', `name,password,note\n${Array.from({ length: 2500 }, (_, at) => row(at)).join('')}`],
    ['a.py', Array.from({ length: 200 }, (_, at) => code(at)).join('')],
  ] as const;
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...texts), fc.integer({ min: 500, max: 30_000 }), async ([path, text], size) => {
      let masked = '';
      for await (const block of maskedBlocks(text.match(new RegExp(`[^]{1,${size}}`, 'g'))!, path, markOf))
        masked += block;
      expect(masked).toBe(maskSecrets(text, path));
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('line breaks always survive', () => {
  const piece = fc.constantFrom('\n', '\r\n', ' ', '  ', '"', 'password', ': ', '=', '|', 'k9x', token, ...keyLines);
  fc.assert(
    fc.property(fc.array(piece, { size: 'medium' }), fc.constantFrom('a.yml', 'a.py', 'a.md'), (pieces, path) => {
      const text = pieces.join('');
      expect(maskSecrets(text, path).match(/\r?\n/g)).toEqual(text.match(/\r?\n/g));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ...['.env', 'a/.env.production', 'prod.env', '.git/config', '.ssh/config', '.aws/credentials', '.config/gcloud/a.db'],
  ...['id_ed25519', 'tls/server.key', 'a.P12', '.npmrc', '.docker/config.json', 'credentials.json', 'secrets.yaml'],
  ...['secrets/db.txt', '.zsh_history', 'main.tfstate', 'wallet.dat', 'core.4211'],
  ...['.dev.vars', '.env~', 'id_rsa.bak', 'secrets.yaml.orig', 'app/secrets/rotate-key'],
])('%s holds credentials', (path) => expect(isCredentialPath(path)).toBe(true));

test.each([
  ...['core/a.py', 'private/a.ts', 'secrets.py', 'secrets/vault.go', 'credentials.ts', '.env.example', 'src/env.ts'],
  ...['.github/ci.yml', '.gitignore', 'id_rsa.pub', 'keys.ts', 'core', 'config/.env.local.sample', 'dump.py'],
])('%s is ordinary', (path) => expect(isCredentialPath(path)).toBe(false));

test('the patterns of files do not apply to folders', () => {
  const folders = ['app/api/secrets/rotate-key', 'Acme.Key', '.env', '.ssh', '.aws/sso'];
  expect(folders.filter(isCredentialFolder)).toEqual(['.ssh', '.aws/sso']);
});
