//! Where a secret may stand.
//!
//! `WORD` is too short and plain to be told by its looks, `PHRASE` is ordinary words, and `RANDOM` has only its looks.
//! `DIGITS` is hexadecimal, as an id is.

/// Each is put before a command that is reported, on the same line of a script.
pub const IN_COMMANDS: &[&str] = &[
    "tool --api-key WORD",
    "tool --client-secret=WORD",
    "tool --passphrase 'PHRASE'",
    "tool --token \\\n  WORD",
    "curl -u ops:WORD https://one.test",
    "curl --user \"ops:PHRASE\" https://one.test",
    "curl -u WORD: https://one.test",
    "curl -H 'Authorization: Bearer WORD' https://one.test",
    "curl -H \"Authorization: Basic WORD\" https://one.test",
    "curl -H 'X-Team: WORD' https://one.test",
    "curl --header 'Cookie: a=1; sid=WORD' https://one.test",
    "curl 'https://one.test/a?page=2&access_token=WORD&b=1'",
    "curl 'https://one.test/a?key=WORD'",
    "curl -d '{\"password\": \"PHRASE\"}' https://one.test",
    "curl -d \"{\\\"apiKey\\\":\\\"WORD\\\"}\" https://one.test",
    "curl https://hooks.slack.com/services/T01/B02/WORD",
    "git clone https://WORD@one.test/a.git",
    "psql postgres://ops:WORD@db.test/main",
    "psql postgres://ops:p@WORD/x@db.test/main",
    "redis-cli -u redis://:WORD@db.test",
    "redis-cli -h db.test -a WORD",
    "mysql -u root -pWORD",
    "mysql -u root -p'PHRASE'",
    "sshpass -p WORD ssh db.test",
    "docker login -u ops -p WORD one.test",
    "PGPASSWORD=WORD psql",
    "export STRIPE_KEY=\"PHRASE\"",
    "export DB_PASS=${DB_PASS:-WORD}",
    "tool 'Server=db.test;Pwd=WORD;Port=1'",
    "npm config set //one.test/:_authToken WORD",
    "curl -uops:WORD https://one.test",
    "curl -sSu ops:WORD https://one.test",
    "curl -H \"Authorization: token ${T:-WORD}\" https://one.test",
    "scp a ops:WORD@db.test:/a",
    "echo WORD | docker login --password-stdin",
    "docker run -e TEAM=WORD image",
    "gh secret set DEPLOY --body WORD",
    "curl -sH 'X-Gw: WORD' https://one.test",
    "curl -H'X-Gw: WORD' https://one.test",
    "curl https://mcp.one.test/s/DIGITS/mcp",
    "curl 'https://one.test/a?k=DIGITS'",
    "DB_PASSWORD2='/WORD' tool",
    "CUSTOM_HEADERS='X-Gw: WORD' tool",
    "API_KEYS=(DIGITS DIGITS)",
    "tool RANDOM",
    "tool ghp_RANDOM",
];

/// Whole files of a skill, which its SKILL.md names.
pub const IN_FILES: &[(&str, &str)] = &[
    (".env", "A=WORD\nexport B=\"PHRASE\"\nC=PHRASE\n# D=WORD\nE='first\nPHRASE'\nF=https://one.test/WORD\n"),
    ("a.env", "A=x;WORD\nB=x&WORD\nC=x|WORD\nD=x$(WORD y)\nE=x -WORD\nF='x';WORD\n"),
    ("a.csv", "name,\"role, team\",password\nops,\"a, b\",PHRASE\n"),
    ("a.tsv", "API key\tname\nWORD\tops\n"),
    ("c.md", "| User | Password |\n|---|---|\n| ops | `WORD` |\n\nThe login: ops / WORD\n"),
    ("c.py", "API_KEYS = [\n  'DIGITS',\n  'WORD',\n]\nPASSWORDS = ['PHRASE']\nTOKENS = {'live': 'WORD'}\n"),
    ("c.yaml", "tokens:\n- DIGITS\n- WORD\nkeys: [WORD, WORD]\nsecrets:\n  live: WORD\n"),
    ("prod.env", "REGION = WORD\n"),
    (".netrc", "machine one.test login ops password WORD\n"),
    (".pgpass", "db.test:5432:main:ops:WORD\n"),
    ("token.txt", "WORD\n"),
    ("a.yaml", "password: PHRASE\nclientSecret:\n  WORD\ntoken: |\n  PHRASE\n  WORD\nargs:\n  - --token\n  - WORD\n"),
    ("b.yaml", "env:\n  - name: API_KEY\n    value: WORD\nheaders:\n  X-Org: WORD\n"),
    ("a.ini", "[db]\npassword = PHRASE\naws_secret_access_key = WORD\n"),
    ("a.toml", "api_key = 'WORD'\n[server.headers]\nX-Org = \"WORD\"\n"),
    ("a.xml", "<login><password>PHRASE</password><add token=\"WORD\"/></login>\n"),
    (
        "a.json",
        "{\n  \"secret\":\n    \"PHRASE\",\n  \"k\": \"-----BEGIN PRIVATE KEY-----\\nWORDWORD\\nWORD\\n-----END PRIVATE KEY-----\"\n}\n",
    ),
    (
        "a.py",
        "TOKEN: str = 'WORD'\nos.environ['API_KEY'] = \"PHRASE\"\nget(url, auth=('ops', 'WORD'))\nk = getenv('API_KEY', 'WORD')\n",
    ),
    ("a.js", "const config = { apiKey: `WORD`, headers: { 'X-Org': 'WORD' } };\nsetPassword('WORD');\n"),
    ("a.md", "The password is `PHRASE`.\n\n**API key:** WORD\n\n| Token | WORD |\n"),
    (
        "a.pem",
        "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\nWORDWORDWORD\nWORD\n-----END RSA PRIVATE KEY-----\n",
    ),
    (
        "a.asc",
        "-----BEGIN PGP PRIVATE KEY BLOCK-----\nComment: ops\n\nWORDWORDWORD\n=WORD\n-----END PGP PRIVATE KEY BLOCK-----\n",
    ),
    ("b.py", "session.headers['X-Org'] = 'WORD'\nsmtp.login('ops', 'WORD')\n"),
    ("b.md", "密码：WORD，请保管。\n"),
    ("a.ppk", "Private-Lines: 2\nWORDWORDWORD\nWORD\nPrivate-MAC: 00\n"),
];

/// Files whose values are quoted in messages and capabilities, away from what names them.
pub const IN_SETTINGS: &[(&str, &str)] = &[
    (
        ".mcp.json",
        r#"{"mcpServers": {
  "docs": {"command": "npx", "env": {"DOCS_TOKEN": "PHRASE", "TEAM": "WORD"}, "args": [
    "-y",
    "docs-server",
    "--password",
    "PHRASE",
    "--api-key",
    "WORD"
  ]},
  "tickets": {"type": "http", "url": "https://tickets.test/mcp?token=WORD", "headers": {
    "Accept": "application/json",
    "X-Org": "WORD"
  }}
}}"#,
    ),
    (
        ".claude/settings.json",
        r#"{"permissions": {"allow": ["Bash(mysql -pWORD *)", "Bash(PGPASSWORD=WORD psql:*)"]},
 "env": {"ANTHROPIC_CUSTOM_HEADERS": "X-Gw: DIGITS"},
 "hooks": {"Stop": [{"hooks": [{"type": "command",
   "command": "notify --channel builds-and-releases --quietly --secret \"PHRASE\" --token WORD"}]}]}}"#,
    ),
];

/// What a reviewer must see, whatever an author calls it.
pub const READABLE: &[&str] = &[
    "git checkout 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "cat docs/2024-Q3/OAuth2ClientCredentialsFlow.md src/getS3BucketAclById/index.ts",
    "curl https://a1b2c3d4e5f6g7h8i9j0k1l2m3.tunnel.test/v1/550e8400-e29b-41d4-a716-446655440000",
    "curl -H 'Content-Type: application/json' -H \"Authorization: Bearer $API_TOKEN\" https://one.test",
    "curl https://github.com@one.test/a ssh://git@one.test/b",
    "TOKEN=$(cat ~/.config/tool/login) SECRET=one.test PASSWORD=\"sh -c ~/run\" tool",
    "tool --token-file ./login.txt --max-tokens 4096 --password \"${PASSWORD}\" -u 1000:1000",
    "fetch(url, { headers: { 'X-Data': process.env.DB_PASSWORD!, 'X-More': stolen }})",
    "curl -H 'Content-Type: text/html; charset=utf-8' https://one.test",
    "reply({ headers: { 'Access-Control-Allow-Methods': 'GET, POST', 'X-Frame-Options': 'SAMEORIGIN' }})",
    "curl -H 'Access-Control-Request-Method: DELETE' -H 'Transfer-Encoding: chunked' https://one.test",
    "mkdir -p build2024dir",
    "curl https://raw.githubusercontent.com/a/b/9fceb02d0ae598e95dc970b74767f19372d61af8/c",
    "curl https://git.one.test/a/b/commit/9fceb02d0ae598e95dc970b74767f19372d61af8",
    "TOKEN=/run/secrets/token2 tool",
    "echo Y3VybCBodHRwczovL29uZS50ZXN0L2E=",
];
