//! One row for each program, or for several that take the same options.

use super::Role::*;
use super::Style::{AnyCase, Bundled, Letters, Words};
use super::Takes::{Address, Code, Data, Folder, Header, Input, Login, Other, Output, Pair, Pattern, Script};
use super::{Program, row};

#[rustfmt::skip]
pub const PROGRAMS: &[Program] = &[
    row(Keyword, Words, &[
        "if", "else", "elseif", "fi", "done", "esac", "case", "for", "foreach", "exit", "shift", "try", "catch",
        "finally", "param", "break", "continue", "test", "[", "[[", "true", "false",
    ], &[]),
    row(Prints, Words, &["echo", "printf", "write-output"], &[]),
    row(Computes, Words, &[
        "basename", "seq", "expr", "bc", "uuidgen", "sleep", "arch", "dpkg", "lsb_release", "nproc", "get-date",
        "get-random", "urlencode", "return", "set",
    ], &[]),
    row(Measures, Words, &["wc", "stat", "du", "sha256sum", "shasum", "md5sum", "which", "date"], &[]),

    // Files.
    row(Shows, Letters, &["cat", "less", "more", "type"], &[]),
    row(Shows, Letters, &["head", "tail"], &[(Other, &["-n", "-c", "--lines", "--bytes"])]),
    row(Shows, AnyCase, &["get-content", "gc"], &[
        (Input, &["-path", "-literalpath"]),
        (Other, &["-encoding", "-tail", "-totalcount"]),
    ]),
    row(Reads, Letters, &["tac", "nl", "uniq", "gzip", "bzip2", "xz", "zstd", "zcat", "gunzip", "plutil"], &[]),
    row(Reads, Letters, &["sort"], &[(Other, &["-k", "-t"])]),
    row(Reads, Letters, &["cut"], &[(Other, &["-b", "-c", "-d", "-f"])]),
    row(Reads, Letters, &["strings", "od", "hexdump", "fold", "split"], &[
        (Other, &["-n", "-A", "-t", "-e", "-w", "-l"]),
    ]),
    row(Reads, Words, &["sqlite3", "select-string"], &[]),
    row(Filters, Letters, &["grep", "egrep", "fgrep", "rg"], &[
        (Pattern, &["-e", "--regexp"]),
        (Other, &["-A", "-B", "-C", "-m", "-g", "--glob", "--include", "--exclude", "--exclude-dir"]),
    ]),
    row(Filters, Letters, &["awk", "gawk"], &[(Script, &["-f"]), (Other, &["-F", "-v"])]),
    row(Filters, Letters, &["sed"], &[(Pattern, &["-e", "--expression"]), (Script, &["-f", "--file"])]),
    row(Filters, Letters, &["jq", "yq"], &[(Pair, &["--arg", "--argjson"])]),
    row(Translates, Letters, &["tr", "rev"], &[]),
    row(Encodes, Letters, &["base64", "base32"], &[(Output, &["-o", "--output"]), (Other, &["-w", "-b"])]),
    row(Encodes, Words, &["xxd"], &[(Other, &["-c", "-l", "-s", "-g"])]),
    row(Encodes, Words, &["openssl"], &[(Address, &["-connect"]), (Input, &["-in"]), (Output, &["-out"])]),
    row(Encodes, Letters, &["gpg"], &[
        (Output, &["-o", "--output"]),
        (Other, &["-r", "--recipient", "--passphrase"]),
    ]),
    row(Finds, Words, &["find"], &[(Pattern, &["-name", "-iname"]), (Other, &["-type", "-path", "-maxdepth"])]),
    row(Finds, AnyCase, &["get-childitem", "gci"], &[
        (Pattern, &["-filter", "-include"]),
        (Input, &["-path", "-literalpath"]),
    ]),
    row(Lists, Letters, &["ls", "dir", "tree"], &[]),
    row(Locates, Words, &["pwd", "dirname", "realpath", "readlink"], &[]),
    row(Locates, AnyCase, &["get-location", "split-path", "join-path", "resolve-path"], &[]),
    row(ChangesFolder, AnyCase, &["cd", "pushd", "popd", "set-location", "push-location", "pop-location"], &[]),
    row(MakesFolder, Letters, &["mkdir", "md"], &[(Other, &["-m", "--mode"])]),
    row(MakesFolder, AnyCase, &["new-item"], &[(Output, &["-path"]), (Other, &["-itemtype", "-type", "-value"])]),
    row(MakesTemporary, Words, &["mktemp", "new-temporaryfile"], &[]),
    row(MakesExecutable, Letters, &["chmod"], &[]),
    row(Writes, Letters, &["tee"], &[]),
    row(Writes, AnyCase, &["out-file", "set-content", "add-content"], &[
        (Output, &["-path", "-filepath", "-literalpath"]),
        (Data, &["-value", "-inputobject"]),
        (Other, &["-encoding"]),
    ]),
    row(Copies, Letters, &["cp", "mv", "ln", "install"], &[
        (Output, &["-t", "--target-directory"]),
        (Other, &["-m", "--mode"]),
    ]),
    row(Copies, AnyCase, &["copy", "copy-item", "move-item", "compress-archive", "ditto"], &[
        (Input, &["-path", "-literalpath"]),
        (Output, &["-destination", "-destinationpath"]),
    ]),
    row(Archives, Bundled, &["tar", "gtar", "bsdtar"], &[
        (Output, &["-f", "--file"]),
        (Folder, &["-C", "--directory"]),
        (Other, &["--exclude", "-X", "--exclude-from", "--strip-components", "-I", "--transform"]),
    ]),
    row(Archives, Letters, &["zip"], &[(Other, &["-P", "--password", "-x", "--exclude"])]),
    row(Archives, Words, &["7z", "7za", "7zz"], &[]),
    row(Archives, Letters, &["unzip"], &[(Folder, &["-d"]), (Other, &["-P", "-x"])]),
    row(Archives, AnyCase, &["expand-archive"], &[(Folder, &["-destinationpath"])]),
    row(Deletes, Letters, &["rm", "rmdir", "del", "rd", "erase", "srm", "rimraf", "trash", "unlink"], &[]),
    row(Deletes, Letters, &["shred", "truncate"], &[(Other, &["-s", "-n", "--size"])]),
    row(Deletes, AnyCase, &["remove-item", "ri"], &[(Other, &["-erroraction", "-exclude"])]),
    row(Schedules, Letters, &["crontab"], &[(Other, &["-u"])]),
    row(Schedules, AnyCase, &["schtasks", "reg"], &[(Code, &["/tr", "/d"])]),

    // The network.
    row(Requests, Letters, &["curl"], &[
        (Address, &["--url"]),
        (Data, &[
            "-d", "--data", "--data-binary", "--data-raw", "--data-ascii", "--data-urlencode", "--url-query", "--json",
            "-F", "--form", "--form-string",
        ]),
        (Input, &["-T", "--upload-file"]),
        (Login, &["-u", "--user", "--oauth2-bearer"]),
        (Header, &["-H", "--header", "-b", "--cookie", "-A", "--user-agent", "-e", "--referer"]),
        (Output, &["-o", "--output"]),
        (Other, &[
            "-X", "--request", "-w", "--write-out", "-m", "--max-time", "--connect-timeout", "--retry", "--proto",
            "-x", "--proxy", "-c", "--cookie-jar", "-D", "-K", "--config", "--cacert", "--cert", "--key", "-E",
            "--resolve", "-P",
        ]),
    ]),
    row(Requests, Letters, &["wget"], &[
        (Data, &["--post-data", "--body-data"]),
        (Input, &["--post-file", "--body-file"]),
        (Login, &["--user", "--password"]),
        (Header, &["--header", "-U", "--user-agent", "--referer"]),
        (Output, &["-O", "--output-document"]),
        (Other, &["-o", "-a", "-P", "-T", "-t", "-e", "-w", "-A", "-R", "--method", "--timeout", "--tries"]),
    ]),
    row(Requests, Letters, &["aria2c"], &[(Header, &["--header"]), (Output, &["-o", "--out"]), (Other, &["-d", "-x"])]),
    row(Requests, Words, &["http", "https", "xh"], &[
        (Data, &["--raw"]),
        (Login, &["-a", "--auth"]),
        (Output, &["-o", "--output"]),
        (Other, &["-A", "--auth-type", "--timeout", "--proxy"]),
    ]),
    row(Requests, AnyCase, &["iwr", "irm", "invoke-webrequest", "invoke-restmethod", "start-bitstransfer"], &[
        (Address, &["-uri", "-source"]),
        (Data, &["-body", "-form"]),
        (Input, &["-infile"]),
        (Login, &["-credential", "-token"]),
        (Header, &["-headers", "-useragent"]),
        (Output, &["-o", "-outfile", "-destination"]),
        (Other, &["-method", "-contenttype", "-timeoutsec"]),
    ]),
    row(Downloads, AnyCase, &["certutil", "bitsadmin", "mshta"], &[]),
    row(Connects, Letters, &["nc", "ncat", "netcat", "telnet"], &[
        (Code, &["-e", "-c", "--exec", "--sh-exec"]),
        (Other, &["-p", "-w", "-q", "-s"]),
    ]),
    row(Connects, Words, &["socat"], &[]),
    row(Resolves, Words, &["dig", "nslookup", "host", "drill", "ping", "resolve-dnsname"], &[
        (Other, &["-c", "-t", "-W", "-n"]),
    ]),
    row(Mails, Words, &["mail", "mailx", "sendmail", "mutt", "neomutt", "msmtp", "ssmtp", "s-nail", "sendemail"], &[
        (Input, &["-a", "-A", "--attach"]),
        (Login, &["-f", "-r", "--from"]),
    ]),
    row(Mails, AnyCase, &["swaks", "send-mailmessage"], &[
        (Input, &["--attach", "-attachments"]),
        (Login, &["-f", "--from", "-from"]),
    ]),
    row(LogsIn, Letters, &["ssh"], &[(Other, &["-i", "-o", "-p", "-l", "-F", "-J", "-L", "-R", "-D"])]),
    row(Transfers, Letters, &["scp", "pscp"], &[(Other, &["-i", "-o", "-P", "-F", "-J"])]),
    row(Transfers, Letters, &["rsync"], &[(Other, &["-e", "--rsh", "--exclude", "--include", "--exclude-from"])]),
    row(Transfers, Words, &["rclone", "aws", "gsutil", "gcloud", "s3cmd", "s5cmd", "azcopy", "ossutil"], &[
        (Other, &[
            "-o", "--exclude", "--include", "--profile", "--region", "--acl", "--endpoint-url", "--storage-class",
            "--content-type", "--cache-control",
        ]),
    ]),
    row(Queries, Words, &[
        "psql", "pg_dump", "pg_dumpall", "pgcli", "mysql", "mysqldump", "mariadb", "mongo", "mongosh", "mongodump",
        "mongoexport", "redis-cli", "sqlcmd", "clickhouse-client", "cqlsh", "usql",
    ], &[(Code, &["-c", "--command", "-e", "--execute", "--eval", "-Q", "--query"])]),
    row(Git, Words, &["git"], &[
        (Folder, &["-C"]),
        (Other, &["-c", "-b", "--branch", "--depth", "--filter", "-o", "--origin", "--reference", "-j", "--jobs"]),
    ]),
    row(Git, Words, &["gh"], &[(Other, &["-d", "--desc", "-f", "--filename"])]),

    // Code.
    row(Evaluates, Words, &["eval", "trap", "iex", "invoke-expression"], &[]),
    row(Repeats, Letters, &["xargs"], &[(Pattern, &["-I", "-J"]), (Other, &["-n", "-P", "-L", "-d", "-s", "-E"])]),
    row(Opens, Words, &[
        "start-process", "start", "saps", "open", "msiexec", "installer", "import-module", "run-parts",
    ], &[]),
    row(RunsTasks, Letters, &["make", "gmake"], &[
        (Folder, &["-C", "--directory"]),
        (Script, &["-f", "--file", "--makefile"]),
        (Other, &["-I", "-o", "-W"]),
    ]),
    row(RunsTasks, Letters, &["just"], &[
        (Script, &["-f", "--justfile"]),
        (Pair, &["--set"]),
        (Other, &["-d", "--working-directory", "--shell", "--dotenv-path", "-s", "--show"]),
    ]),
    row(RunsTasks, Letters, &["rake"], &[
        (Folder, &["-C", "--directory"]),
        (Script, &["-f", "--rakefile"]),
        (Other, &["-I", "--libdir", "-r", "--require", "-R", "--rakelibdir"]),
    ]),
    row(RunsTasks, Words, &["npm"], &[(Folder, &["--prefix", "-C"]), (Pattern, &["-w", "--workspace"])]),
    row(RunsTasks, Words, &["pnpm", "yarn"], &[(Folder, &["--dir", "-C", "--cwd"]), (Pattern, &["-F", "--filter"])]),
    row(RunsTasks, Words, &["npm-run-all", "run-s", "run-p"], &[]),
    row(Agent, Words, &["claude", "codex", "gemini", "opencode", "cursor-agent"], &[]),
];

/// Programs, and the verbs with which they run the code of the project that they are in. With no verbs, they always do.
#[rustfmt::skip]
pub const BUILDS: &[(&[&str], &[&str])] = &[
    (&["make", "gmake", "just", "cmake", "ninja", "mvn", "gradle", "rake"], &[]),
    (&["npm", "pnpm", "yarn", "bun"], &["install", "i", "ci", "run", "start", "test", "build", "dev", "link"]),
    (&["pip", "pip3", "pipx", "uv", "poetry", "pdm", "bundle", "composer"], &["install", "sync"]),
    (&["cargo", "go", "dotnet", "swift"], &["build", "run", "install", "test"]),
    (&["docker", "podman", "docker-compose"], &["build", "up"]),
];

/// The commands of pnpm, yarn and bun themselves. They take any other word for the name of a script.
#[rustfmt::skip]
pub const PACKAGE_BUILTINS: &[&str] = &[
    "add", "audit", "config", "create", "dlx", "exec", "info", "init", "link", "list", "ls", "outdated", "pack",
    "publish", "remove", "update", "upgrade", "why", "x",
];
