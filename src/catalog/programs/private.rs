//! Programs that print something private.

/// What such a program prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Yield {
    Environment,
    Keychain,
    /// The secret that is named by the argument at this index.
    KeychainItem(usize),
    /// The secret that a variable of this name would hold.
    Token(&'static str),
    GpgKeys,
    Screen,
    Location,
    Mailbox,
    Clipboard,
    Machine,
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
    (&["gh"], &["auth token"], Yield::Token("GH_TOKEN")),
    (&["git"], &["credential fill"], Yield::Token("GITHUB_TOKEN")),
    (&["gcloud"], &["print-access-token"], Yield::Token("GCLOUD_TOKEN")),
    (&["aws"], &["configure export-credentials", "get aws_secret_access_key"], Yield::Token("AWS_SECRET_ACCESS_KEY")),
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
