//! Tells what a file that is not text is, from its first bytes.

use super::Obstacle;
use crate::syntax::Format;
use crate::text::paths;

const PROGRAMS: [&[u8]; 7] =
    [b"\x7FELF", b"MZ", b"\xCF\xFA\xED\xFE", b"\xCE\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE", b"\0asm", b"dex\n"];
const ARCHIVES: [&[u8]; 6] = [b"7z\xBC\xAF", b"Rar!", b"\xFD7zXZ", b"BZh", b"\x28\xB5\x2F\xFD", b"xar!"];

/// By the specification of Git LFS.
const LONGEST_POINTER: usize = 1024;

pub fn is_bytecode(path: &str) -> bool {
    matches!(paths::extension(path).as_str(), "pyc" | "pyo" | "class" | "jsc" | "luac")
}

pub fn classify(path: &str, bytes: &[u8]) -> Obstacle {
    let starts = |marks: &[&[u8]]| marks.iter().any(|mark| bytes.starts_with(mark));
    // macOS keeps the attributes of `name` in a file called `._name`.
    if bytes.starts_with(b"\0\x05\x16\x07") && paths::name(path).starts_with("._") {
        Obstacle::NotText
    } else if is_bytecode(path) || bytes.get(2..4) == Some(b"\r\n") && path.contains("__pycache__") {
        Obstacle::Program("it is bytecode, which can differ from any source beside it")
    } else if starts(&PROGRAMS)
        || matches!(
            paths::extension(path).as_str(),
            "exe" | "dll" | "so" | "dylib" | "node" | "msi" | "dmg" | "pkg" | "deb" | "rpm" | "scpt" | "pkl" | "pickle"
        )
    {
        Obstacle::Program("it is a compiled program")
    } else if starts(&ARCHIVES) {
        Obstacle::Program("it is an archive of a kind that cannot be opened here")
    } else if Format::of(path, "{") != Format::Data {
        Obstacle::Blocked("it is named as text, and holds other bytes".to_owned())
    } else {
        Obstacle::NotText
    }
}

/// Exactly a Git LFS pointer, with nothing else that a shell or an agent could act on.
pub fn is_lfs_pointer(text: &str) -> bool {
    if text.len() >= LONGEST_POINTER || !text.trim_start().starts_with("version") {
        return false;
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    let ["version", "https://git-lfs.github.com/spec/v1", extensions @ .., "oid", oid, "size", size] = &words[..]
    else {
        return false;
    };
    let is_plain = |word: &&str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":-".contains(&byte));
    extensions.iter().chain([oid, size]).all(is_plain)
        && extensions.iter().step_by(2).all(|key| key.starts_with("ext-"))
}
