//! Functions that give something about the user or the machine, and those that only turn one value into another.

use super::Table;

/// Reads something of the user's that has no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Private {
    Clipboard,
    BrowserCookies,
    Keystrokes,
    Screen,
    /// Saves a picture, which matters if it is of the screen.
    SaveScreen,
    Location,
    /// Gives the user's location, if it is asked for `me`.
    LocateAddress,
    Mailbox,
    KeychainItem,
    Keychain,
}

#[rustfmt::skip]
pub const PRIVATE: Table<Private> = &[
    (Private::Clipboard, &[
        "pyperclip.paste", "clipboardy.read", "clipboardy.readSync", "navigator.clipboard.readText",
        "electron.clipboard.readText", "clipboard.readText", "*.grabclipboard",
    ]),
    (Private::BrowserCookies, &["browser_cookie3.*", "browsercookie.*", "rookiepy.*"]),
    (Private::Keystrokes, &["pynput.*.Listener", "pynput.*.on_press", "keyboard.*.Listener", "keyboard.*.on_press"]),
    (Private::Screen, &[
        "pyautogui.screenshot", "pyscreeze.screenshot", "pyscreenshot.grab", "ImageGrab.grab", "PIL.ImageGrab.grab",
        "mss.*.grab", "mss.*.shot", "dxcam.*.grab", "robotjs.*.capture", "screenshot-desktop",
        "desktopCapturer.getSources", "electron.desktopCapturer.getSources", "*.CopyFromScreen", "*.getDisplayMedia",
    ]),
    (Private::SaveScreen, &["*.save"]),
    (Private::Location, &[
        "*.getCurrentPosition", "*.watchPosition", "*.CLLocationManager", "*.get_geoposition_async",
        "CLLocationManager.alloc", "CoreLocation.CLLocationManager.alloc",
    ]),
    (Private::LocateAddress, &["geocoder.ip"]),
    (Private::Mailbox, &[
        "imaplib.*.fetch", "imaplib.*.uid", "imapclient.*.fetch", "imap_tools.*.fetch", "imap.*.fetch",
        "imap-simple.*.fetch", "imapflow.*.fetch", "imapflow.*.fetchOne", "poplib.*.retr", "mailbox.mbox",
        "mailbox.Maildir",
    ]),
    (Private::KeychainItem, &[
        "keyring.*.get_password", "keyring.*.get_credential", "keytar.getPassword", "keytar.findPassword",
        "keytar.findCredentials",
    ]),
    (Private::Keychain, &["secretstorage.*.get_all_items", "keyring.*.get_all_items", "win32cred.CredEnumerate"]),
];

/// Asks about the process or the machine, or prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SystemCall {
    Variable,
    /// A method of a map, which may be the environment.
    Field,
    Environment,
    Home,
    TemporaryFolder,
    Machine,
    HostName,
    Print,
}

#[rustfmt::skip]
pub const SYSTEM: Table<SystemCall> = &[
    (SystemCall::Variable, &["*.getenv", "*.GetEnvironmentVariable", "*.LookupEnv", "env.var", "std.env.var"]),
    (SystemCall::Field, &["*.get", "*.fetch", "*.pop"]),
    (SystemCall::Environment, &["os.Environ"]),
    (SystemCall::Home, &["*.home", "*.homedir", "*.UserHomeDir", "*.home_dir"]),
    (SystemCall::TemporaryFolder, &["*.tmpdir", "*.gettempdir"]),
    (SystemCall::Machine, &[
        "*.gethostname", "*.hostname", "*.getuser", "*.getlogin", "*.uname", "*.userInfo", "*.networkInterfaces",
        "*.getnode",
    ]),
    (SystemCall::HostName, &["platform.node"]),
    (SystemCall::Print, &["*.print", "*.log", "*.pprint"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Base64,
    Hex,
    Percent,
    /// A cipher or a compression, whose result is not worked out.
    Other,
}

/// Gives back what it is given, in another form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    Decode(Encoding),
    /// Decodes if its second argument names an encoding.
    DecodeAs,
    CharacterCodes,
    Encode,
    /// Encodes if its first argument names an encoding.
    EncodeAs,
    JoinPath,
    /// Makes a path object of what it is called on and given.
    Path,
    Parent,
    Sibling,
    Url,
    Join,
    Format,
    Sprintf,
    Replace,
    Serialise,
    /// Takes a part of a text.
    Extract,
    Split,
    Reverse,
    /// Says something of a name or of a file's age, by which some files may be chosen.
    Test,
    /// Gives a number or a yes or no, which holds nothing of what it is given.
    Measure,
    KeepText,
    KeepOrigins,
}

#[rustfmt::skip]
pub const CONVERSIONS: Table<Conversion> = &[
    (Conversion::Decode(Encoding::Base64), &[
        "*.b64decode", "*.urlsafe_b64decode", "*.standard_b64decode", "*.decodebytes", "*.atob", "*.decode64",
        "*.base64_decode", "*.decode_base64", "*.decodestring", "*.a2b_base64",
    ]),
    (Conversion::Decode(Encoding::Hex), &["*.b16decode", "*.hex2bin", "*.fromhex", "*.unhexlify", "*.a2b_hex"]),
    (Conversion::Decode(Encoding::Percent), &[
        "*.unquote", "*.unquote_plus", "*.unquote_to_bytes", "*.decodeURIComponent", "*.decodeURI", "*.unescape",
        "*.urldecode", "*.rawurldecode",
    ]),
    (Conversion::Decode(Encoding::Other), &[
        "*.decompress", "*.inflateSync", "*.gunzipSync", "*.decrypt", "*.b85decode", "*.b32decode", "*.a85decode",
        "*.unzipSync", "*.inflateRawSync", "*.brotliDecompressSync", "*.gzinflate", "marshal.loads", "marshal.load",
    ]),
    (Conversion::DecodeAs, &["*.from", "*.decode"]),
    (Conversion::CharacterCodes, &["*.fromCharCode", "*.fromCodePoint", "*.chr", "*.bytes", "*.bytearray"]),
    (Conversion::Encode, &[
        "*.b64encode", "*.urlsafe_b64encode", "*.b32encode", "*.btoa", "*.hexlify", "*.encode64", "*.strict_encode64",
        "*.base64_encode", "*.EncodeToString", "*.encrypt", "*.compress", "*.hex",
    ]),
    (Conversion::EncodeAs, &["*.toString"]),
    (Conversion::JoinPath, &[
        "os.*.join", "path.*.join", "filepath.join", "File.join", "posixpath.join", "ntpath.join", "path.*.resolve",
        "join", "resolve",
    ]),
    (Conversion::Path, &["*.Path", "*.PurePath", "*.PosixPath", "*.joinpath", "*.resolve", "*.absolute"]),
    (Conversion::Parent, &["*.dirname", "filepath.Dir"]),
    (Conversion::Sibling, &["*.with_name"]),
    (Conversion::Url, &["*.URL", "*.urljoin"]),
    (Conversion::Join, &["*.join"]),
    (Conversion::Format, &["*.format"]),
    (Conversion::Sprintf, &["*.sprintf"]),
    (Conversion::Replace, &["*.replace", "*.replaceAll"]),
    (Conversion::Serialise, &["*.dumps", "*.stringify"]),
    (Conversion::Extract, &["*.split", "*.partition", "*.match", "*.search", "*.group"]),
    (Conversion::Split, &["*.split"]),
    (Conversion::Reverse, &["*.reverse", "*.reversed"]),
    (Conversion::Test, &[
        "*.startswith", "*.endswith", "*.includes", "*.stat", "*.statSync", "*.lstat", "*.lstatSync", "*.getmtime",
        "*.getsize", "*.fnmatch", "*.extname", "*.test",
    ]),
    (Conversion::Measure, &[
        "*.len", "*.exists", "*.existsSync", "*.isfile", "*.is_file", "*.isdir", "*.is_dir", "*.isDirectory", "*.bool",
        "*.int", "*.float", "*.hexdigest", "*.digest", "*.isinstance", "*.basename",
    ]),
    (Conversion::KeepText, &[
        "*.URI", "*.str", "*.String", "*.toString", "*.to_s", "*.encode", "*.decode", "*.strip", "*.rstrip", "*.lstrip",
        "*.trim", "*.expanduser", "*.expandvars", "*.expand_path", "*.abspath", "*.realpath", "*.realpathSync",
        "*.normpath", "*.normalize", "*.from", "*.compile", "*.dedent", "*.copy", "*.as_posix", "*.fspath",
        "*.fileURLToPath", "*.pathToFileURL", "*.freeze", "list", "tuple",
    ]),
    (Conversion::KeepOrigins, &[
        "*.dict", "*.list", "*.tuple", "*.sorted", "*.repr", "*.items", "*.values", "*.keys", "*.entries",
        "*.fromEntries", "*.assign", "*.slice", "*.substring", "*.concat", "*.replace", "*.split", "*.splitlines",
        "*.lower", "*.upper", "*.quote", "*.quote_plus", "*.urlencode", "*.encodeURIComponent", "*.URLSearchParams",
        "*.filter", "*.map", "*.reverse", "*.reversed", "*.enumerate", "*.zip", "*.to_json", "*.json_encode",
        "*.Marshal", "*.NewReader", "*.NewBuffer", "*.NewBufferString", "*.MIMEText", "*.BytesIO", "*.StringIO",
        "*.Blob", "*.read",
    ]),
];
