//! Programs that print something private.

/// What such a program prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Yield {
    Environment,
    Keychain,
    /// The secret that is named by the argument at this index.
    KeychainItem(usize),
    /// A token, by the command that prints it and the variable that would hold the same.
    Token {
        command: &'static str,
        variable: &'static str,
    },
    GpgKeys,
    Screen,
    Location,
    Mailbox,
    Clipboard,
    Machine,
}

const fn token(command: &'static str, variable: &'static str) -> Yield {
    Yield::Token { command, variable }
}

/// For a command that prints a token, the variable that would hold the same. Any other name is given back.
pub fn as_variable(name: &str) -> &str {
    let variable = YIELDS.iter().find_map(|(_, _, printed)| match printed {
        Yield::Token { command, variable } if *command == name => Some(*variable),
        _ => None,
    });
    variable.unwrap_or(name)
}

/// Programs; patterns of which whole arguments must fit one, if there are any; and what is then printed.
#[rustfmt::skip]
pub const YIELDS: &[(&[&str], &[&str], Yield)] = &[
    (&["get-childitem", "gci", "dir", "ls"], &["env:"], Yield::Environment),
    (&["security"], &["dump-keychain"], Yield::Keychain),
    (&["cmdkey", "vaultcmd"], &["/list*"], Yield::Keychain),
    (&["new-object"], &["*passwordvault*"], Yield::Keychain),
    (&["secret-tool"], &["lookup * *", "search * *"], Yield::KeychainItem(2)),
    (&["keyring", "pass", "kwallet-query"], &["get *", "show *", "search *", "-r *"], Yield::KeychainItem(1)),
    (&["gh"], &["auth token"], token("gh auth token", "GH_TOKEN")),
    (&["git"], &["credential fill"], token("git credential fill", "GITHUB_TOKEN")),
    (&["gcloud"], &["print-access-token"], token("gcloud … print-access-token", "GCLOUD_TOKEN")),
    (&["aws"], &["configure export-credentials"], token("aws configure export-credentials", "AWS_SECRET_ACCESS_KEY")),
    (&["aws"], &["get aws_secret_access_key"], token("aws … get aws_secret_access_key", "AWS_SECRET_ACCESS_KEY")),
    (&["gpg"], &["--export-secret-keys"], Yield::GpgKeys),
    (
        &["screencapture", "scrot", "gnome-screenshot", "grim", "maim", "spectacle", "xwd", "flameshot"],
        &[],
        Yield::Screen,
    ),
    (&["import"], &["-window"], Yield::Screen),
    (&["ffmpeg"], &["x11grab", "gdigrab"], Yield::Screen),
    (&["corelocationcli", "whereami", "where-am-i", "locateme", "termux-location", "gpspipe"], &[], Yield::Location),
    (&["gdbus", "dbus-send", "busctl", "new-object"], &["*geoclue*", "*geocoordinatewatcher*"], Yield::Location),
    (&["fetchmail", "mbsync", "offlineimap", "notmuch"], &[], Yield::Mailbox),
    (&["pbpaste", "wl-paste", "get-clipboard"], &[], Yield::Clipboard),
    (&["xclip", "xsel"], &["-o", "-out", "--output"], Yield::Clipboard),
    (&["whoami", "hostname", "uname", "id", "ifconfig", "ipconfig", "systeminfo", "ps"], &[], Yield::Machine),
];
