//! Stands in for `git.exe` under Wine, by having Linux's git do the work.
//!
//! Wine can start a Linux program but cannot wait for it, so the streams and the exit code go through files.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

/// A word for Linux's shell. Wine shows Linux's root as the drive `Z:`.
fn quoted(word: &str) -> String {
    let word = match word.split_once("Z:") {
        Some((before, path)) => format!("{before}{}", path.replace('\\', "/")),
        None => word.to_owned(),
    };
    format!("'{}'", word.replace('\'', r"'\''"))
}

fn shown(path: &Path) -> String {
    quoted(&path.to_string_lossy())
}

fn main() -> io::Result<()> {
    let folder = env::current_exe()?.with_file_name(format!("call-{}", std::process::id()));
    fs::create_dir_all(&folder)?;
    let [script, input, output, errors, code] = ["run", "in", "out", "err", "code"].map(|name| folder.join(name));
    io::copy(&mut io::stdin(), &mut fs::File::create(&input)?)?;

    let variables = env::vars().filter(|(name, _)| name.starts_with("GIT_"));
    let mut words: Vec<String> = variables.map(|(name, value)| quoted(&format!("{name}={value}"))).collect();
    words.push("git".to_owned());
    words.extend(env::args().skip(1).map(|word| quoted(&word)));
    let streams = format!("<{} >{} 2>{}", shown(&input), shown(&output), shown(&errors));
    let call = format!("cd {} && env -i PATH=/usr/bin:/bin {} {streams}", shown(&env::current_dir()?), words.join(" "));
    fs::write(&script, format!("{call}\necho $? >{0}.new && mv {0}.new {0}\n", shown(&code)))?;

    let mut shell = Command::new(r"Z:\bin\sh");
    shell.arg(shown(&script).trim_matches('\'')).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    shell.spawn()?;
    while !code.exists() {
        std::thread::sleep(Duration::from_millis(10));
    }
    io::stdout().write_all(&fs::read(output)?)?;
    io::stdout().flush()?;
    io::stderr().write_all(&fs::read(errors)?)?;
    let code = fs::read_to_string(code)?.trim().parse().map_err(io::Error::other)?;
    fs::remove_dir_all(folder)?;
    std::process::exit(code)
}
