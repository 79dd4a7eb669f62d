//! Library functions that read something private.

use super::call::Call;
use super::object::Object;
use crate::catalog::Source;
use crate::extract::scan::Scan;
use crate::facts::{Known, Origin};
use crate::text::among;

pub fn call(scan: &mut Scan, call: &Call<'_>, method: &str) -> Option<Object> {
    let (name, root) = (call.function.name.as_str(), call.root());
    let (source, origin): (Source, Origin) = match method {
        _ if among!(root, "pyperclip clipboardy") && (method == "paste" || method.starts_with("read"))
            || name.ends_with("clipboard.readText") =>
        {
            (Source::Personal, Known::Clipboard.into())
        }
        _ if among!(root, "browser_cookie3 browsercookie rookiepy") => {
            (Source::Credentials, Known::BrowserCookies.into())
        }
        "listener" | "on_press" if among!(root, "pynput keyboard") => (Source::Credentials, Known::Keystrokes.into()),
        "grabclipboard" => (Source::Personal, Known::Clipboard.into()),
        "screenshot" | "grab" | "shot" | "capture" | "screenshot-desktop" | "getsources" | "copyfromscreen"
        | "getdisplaymedia"
            if among!(root, "pyautogui pyscreenshot pyscreeze mss dxcam robotjs screenshot-desktop")
                || among!(method, "copyfromscreen getdisplaymedia")
                || name.contains("ImageGrab")
                || name.contains("desktopCapturer") =>
        {
            let picture = scan.read(call.span, Source::Personal, Known::Screen);
            let path = call.option("output").or(call.option("filename")).or(call.positional().next());
            path.filter(|path| path.value.is_known()).inspect(|path| scan.write_file(call.span, &path.value, &picture));
            return Some(call.result(picture));
        }
        "save" if call.holder().taints.iter().any(|taint| taint.origin == Known::Screen.into()) => {
            scan.write_file(call.span, &call.arg(0), &call.holder());
            return Some(Object::default());
        }
        "getcurrentposition" | "watchposition" | "cllocationmanager" | "get_geoposition_async" => {
            (Source::Personal, Known::Location.into())
        }
        "alloc" if name.contains("CLLocationManager") => (Source::Personal, Known::Location.into()),
        "ip" if root == "geocoder" && call.arg(0).text == "me" => (Source::Personal, Known::Location.into()),
        "fetch" | "fetchone" | "uid" | "retr" | "mbox" | "maildir"
            if among!(root, "imaplib imapclient imap_tools poplib mailbox imap imapflow imap-simple") =>
        {
            (Source::Personal, Known::Mailbox.into())
        }
        "get_password" | "get_credential" | "getpassword" | "findpassword" | "findcredentials"
            if among!(root, "keyring keytar") =>
        {
            let item = call.arg(0);
            if item.text.contains("Safe Storage") {
                (Source::Credentials, Known::Keychain.into())
            } else {
                (Source::Secret, Origin::KeychainItem(if item.is_known() { item.text } else { "…".into() }))
            }
        }
        "get_all_items" | "credenumerate" if among!(root, "secretstorage keyring win32cred") => {
            (Source::Credentials, Known::Keychain.into())
        }
        _ => return None,
    };
    Some(call.result(scan.read(call.span, source, origin)))
}
