use super::*;

/// Made-up tokens are put together here, so that no scanner takes this file for a leak.
fn token(prefix: &str, length: usize) -> String {
    prefix.chars().chain("aB3dE5fG7hJ9kL1mN2pQ4rS6".chars().cycle().take(length)).collect()
}

#[test]
fn vendor_tokens_go() {
    for secret in [
        token("ghp_", 36),
        token("github_pat_11A_", 60),
        token("sk-ant-api03-", 90),
        token("sk-proj-", 48),
        token("xoxb-1234567890-", 24),
        token("AKIA", 16).to_uppercase(),
        token("AIza", 35),
        token("123456789:AA", 33),
        format!("{}.{}.{}", token("eyJ", 20), token("eyJ", 40), token("", 43)),
    ] {
        assert_eq!(
            redact(&format!("用{secret}登录, or ({secret}).")),
            "用[REDACTED]登录, or ([REDACTED])."
        );
    }
}

#[test]
fn private_keys_go_whole_or_cut_short() {
    let start = format!("-----BEGIN RSA {0}-----\n{1}\n{1}", "PRIVATE KEY", token("", 64));
    assert_eq!(
        redact(&format!("a\n{start}\nAA==\n-----END RSA PRIVATE KEY-----\nb")),
        "a\n[REDACTED]\nb"
    );
    assert_eq!(redact(&format!("{start}\nand so on")), "[REDACTED]\nand so on");
}

#[test]
fn labelled_values_go_and_their_surroundings_stay() {
    for (template, secret) in [
        ("postgres://app:§@db.internal:5432/app", "p@ssw0rd"),
        ("redis://:§@cache", "swordfish"),
        ("amqp://me:§@host/v", "a/b+c"),
        ("export DB_PASSWORD=§ # prod", "swordfish"),
        ("DB_PASSWORD_PROD=§", "Xk9mP2qL7z"),
        ("PASSWORD2=§", "Xk9mP2qL7z"),
        ("SECRET_KEY_BASE=§", "Xk9mP2qL7z"),
        ("STRIPE_KEY=§", "Xk9mP2qL7zXk9mP2qL7z"),
        ("password: §", "pässwörd123"),
        ("password: \"§\"", "$ecret!word"),
        ("password=§", "abc(123)xyz"),
        ("password: §", "aes256Rocks!"),
        ("password: §", "Xk9m'P2qL7z"),
        ("数据库密码：§", "你好世界123"),
        ("password:\n  §", "Xk9mP2qL7z"),
        ("Authorization: ApiKey §", "Xk9mP2qL7z"),
        ("https://§@x.test/a/b", "0123456789abcdef0123456789abcdef"),
        ("postgres://u:§@host/db", "1234#abcd"),
        ("mysql -u root -p§ app", "S3cretPw1"),
        ("<password>§</password>", "swordfish"),
        ("The password for the staging db is §", "Xk9mP2qL7z"),
        ("PGPASSWORD=§ psql", "hunter2"),
        ("password: §", "swordfish"),
        ("**Password:** `§`", "hunter2"),
        (r#"{"password": "§", "user": "ann"}"#, "correct horse battery"),
        ("the admin password is §.", "Tr0ub4dor&3"),
        ("mysql --password § app", "hunter22"),
        ("Server=db;Pwd=§;Database=app", "hunter2"),
        ("https://x.test/cb?access_token=§&page=2", "abc123def456"),
        ("api_key = '§'", "0123456789abcdef0123456789abcdef"),
        ("X-Api-Key: §", "550e8400-e29b-41d4-a716-446655440000"),
        ("aws_secret_access_key=§", "wJalr/K7MDENG+bPxRfi1CY"),
        ("-H 'Authorization: Bearer §' url", "abc.DEF-123_xyz"),
        ("Authorization: Basic §", "dXNlcjpwYXNz"),
        ("curl -u ann:§ https://x.test", "swordfish"),
        ("数据库密码：§，不要外传", "Abc12345"),
        ("密码是§。", "123456"),
        ("測試密碼 §", "qwe123!"),
        ("API密钥为 §", "9f8e7d6c5b4a"),
        ("docker exec db mysql -uroot -p§ shop", "123456"),
        ("$password = '§'", "Summer2024"),
        ("password = §", "swordfish"),
        ("password = §;", "Winter2025!"),
        ("DB_PASSWORD=§", "john.doe99"),
        ("password: \"§\"", "blue-horse"),
        ("JWT_SECRET=§", "supersecret123"),
        ("client_secret: '§'", "correct-horse-battery-staple"),
        ("DEPLOY_TOKEN=§", "abcd1234efgh"),
        ("const STORAGE_KEY = '§'", "q8ZxT2vLm4Rk9WcB"),
        ("密码：§", "默认888888"),
        ("密码：§", "我的生日1990"),
        ("PGPASSWORD=§", "Kx->9fQ2zz"),
        ("password=§", "*Sunshine"),
        ("password=§", "Summer.Rain"),
        ("password=§", "Monkey_Business"),
        ("password=\"§\"", "Welcome to Paris"),
        ("JWT_SECRET=§", "purple-monkey-dishwasher"),
        ("API_TOKEN=§", "correct-horse-battery-staple"),
        ("client_secret: \"§\"", "blue-falcon-77"),
        ("User Id=sa;Password = §;", "Winter"),
    ] {
        let clean = redact(&template.replace('§', secret)).into_owned();
        assert_eq!(clean, template.replace('§', MASK));
        assert_eq!(redact(&clean), clean);
    }
}

#[test]
fn hashes_variables_code_and_prose_stay() {
    for text in [
        "fixed in 3fa9c1d7e2b84f60a5c9d1e7b3a8f42c6d0e9b15, id \
         550e8400-e29b-41d4-a716-446655440000",
        "password=$DB_PASSWORD token: ${{ secrets.TOKEN }} api_key=<your key> pwd=%PASS%",
        "postgres://app:${DB_PASS}@db and https://x.test:8080/@ann and git@host:a/b.git",
        "Authorization: Bearer $TOKEN. Use bearer authentication.",
        "The password is stored in 1Password. Password: must have twelve characters.",
        "A password is 12-character at least; the password is argon2id hashed.",
        "password = os.environ['X']; token = getToken(); secret = config.secret",
        "password: string, max_token=4096, token: expires hourly, if password == other",
        "The commit that removed the secret: 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "next_token: 550e8400-e29b-41d4-a716-446655440000, PASSWORD_FILE=db2.txt, \
         CACHE_KEY=v2-linux-node-modules",
        "Reset password: done",
        "To change a password: Settings, then Security",
        "The password is Base32-encoded",
        "password: SecretStr",
        "token: CancellationToken",
        "password = password_hash",
        "OLDPWD=/Users/Ann/x",
        "credentials: application-default",
        "cookie: SameSite=Lax",
        "密码：至少12位",
        "mkdir -p2x and ssh://git@host/a",
        "It runs from -----BEGIN PRIVATE KEY----- down to -----END PRIVATE KEY-----.",
        "PWD=/home/ann/app api_key=OPENAI_API_KEY",
        "sk-learn-is-a-library-for-python task-1234567890abcdef1234 \
         npm_config_cache_directory_path_name",
        "密码必须至少12位，密码是用 bcrypt 加密的，令牌：每小时过期",
        "docker run --name mysql -p3306:3306 mysql:8",
        "docker run -d --name mysql -p3306 -p127.0.0.1:33060:33060 mysql:8",
        "mysql app | grep -perl x",
        "existingSecret: \"grafana-admin\"\nimagePullSecret: \"regcred1\"\nsecret: tls-wildcard-v2",
        "const STORAGE_KEY = 'user-preferences'; const THEME_KEY = \"darkModeEnabled\"",
        "$password = Read-Host -AsSecureString\n$apiKey = (Get-Secret -Name x)",
        "let password = await ask();\nself.password = value;",
        "fn open(secret: &SharedKey, token: Token![if], password: Bytes)",
        "password: \"Enter your password\", password: '请输入密码'",
        "密码：长度不能超过128，密钥：有效期为3600",
        "inbox/2026-12-25-azure-and-xai-reuse-the-openai-codec-so-changes-affect-3fa91c70.md",
        "sk-learning-3fa91c70",
        "password = user_input\nconnect(password=db_pass)\npassword = args.password2",
        "password: CharField\n$password = Generate-Password\npwd: C:\\Users\\me",
        "passwordSecret: db-credentials-prod-eu\nconst PASSWORD = 'password-input'",
        "WWW-Authenticate: Bearer realm=\"api\" and https://user:password@example.com",
        "A key starts with -----BEGIN RSA PRIVATE KEY----- on a line of its own.",
    ] {
        assert_eq!(redact(text), text);
    }
}

#[test]
fn a_mark_keeps_its_own_line_and_no_other() {
    let written = "password=hunter2 <!-- mam:allow -->\npassword=hunter3";
    assert_eq!(redact(written), written.replace("hunter3", MASK));
    assert_eq!(redact_despite_marks(written).matches(MASK).count(), 2);
    assert_eq!(
        redact_shown("password=hunter2\npassword=hunter3", written),
        "password=hunter2\npassword=[REDACTED]"
    );
}

/// The kinds of made-up value: a name, its characters, and its length.
const DRAWN: [(&str, &str, usize); 4] = [
    ("hex", "0123456789abcdef", 32),
    ("base62", "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", 20),
    ("base64", "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/", 40),
    ("signs", "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!@#%^*-_", 14),
];

#[test]
fn few_made_up_secrets_are_missed() {
    let passwords =
        ["DB_PASSWORD=§", "password: §", "\"password\": \"§\"", "password = §", "密码：§"];
    let keys = ["API_KEY=§", "token: §", "secret = '§'", "SERVICE_KEY=§", "Bearer §"];
    let mut state = 1_u64;
    let mut draw = |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % below
    };
    let (mut missed, mut tried) = (0, 0);
    for _ in 0..100 {
        let word = ["Summer", "dragon", "letmein", "Wangwei", "P@ssword", "qwerty"][draw(6)];
        let chosen = format!("{word}{}{}", draw(3000), ["", "!", "#"][draw(3)]);
        let mut cases: Vec<(&str, String)> = passwords.map(|place| (place, chosen.clone())).into();
        for (kind, characters, length) in DRAWN {
            let value: String = (0..length)
                .map(|_| char::from(characters.as_bytes()[draw(characters.len())]))
                .collect();
            let places = passwords.iter().chain(keys.iter().filter(|_| kind != "signs"));
            cases.extend(places.map(|place| (*place, value.clone())));
        }
        for (place, value) in cases {
            tried += 1;
            missed += usize::from(redact(&place.replace('§', &value)).contains(&value));
        }
    }
    println!("missed {missed} of {tried}");
    assert!(missed * 100 < tried, "missed {missed} of {tried}");
}
