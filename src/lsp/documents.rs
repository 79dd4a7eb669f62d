//! The buffers that are open in the editor.

use std::path::{Path, PathBuf};

use gen_lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};
use url::Url;

use super::positions::{Columns, MARK, Positions};
use crate::disk::resolved;
use crate::machine::project::Project;
use crate::text::{Encoding, Text};

pub struct Document {
    /// As the editor spells it.
    pub uri: Uri,
    /// With links resolved.
    pub file: PathBuf,
    pub project: Project,
    pub version: i32,
    pub text: String,
    /// Set if the editor took a byte order mark off the file, which it will put back on saving.
    hidden_encoding: Option<Encoding>,
}

/// `None` for a buffer that is no file.
pub fn file_of(uri: &Uri) -> Option<PathBuf> {
    resolved(&Url::parse(&uri.0).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()?)
}

pub fn uri_of(file: &Path) -> Option<Uri> {
    Some(Uri(Url::from_file_path(file).ok()?.into()))
}

impl Document {
    pub fn open(TextDocumentItem { uri, version, text, .. }: TextDocumentItem, folders: &[PathBuf]) -> Option<Self> {
        let file = file_of(&uri)?;
        let hidden_encoding = hidden_encoding(&file, &text);
        Some(Self { uri, project: Project::around(&file, folders), file, version, text, hidden_encoding })
    }

    pub fn change(&mut self, change: TextDocumentContentChangeEvent, columns: Columns) {
        match change {
            TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => self.text = whole.text,
            TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
                let positions = Positions::new(&self.text, columns);
                let (start, end) = (positions.offset(part.range.start), positions.offset(part.range.end));
                self.text.replace_range(start.min(end)..end.max(start), &part.text);
            }
        }
    }

    /// The user may have saved it in another encoding.
    pub fn note_saved(&mut self) {
        self.hidden_encoding = hidden_encoding(&self.file, &self.text);
    }

    /// What saving it would write.
    pub fn bytes(&self) -> Vec<u8> {
        let marked = || format!("{MARK}{}", self.text);
        match self.hidden_encoding {
            Some(Encoding::Utf16) => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(_) => marked().into_bytes(),
            None => self.text.clone().into_bytes(),
        }
    }
}

/// The encoding of `file`, if it has a byte order mark that the editor's `text` lacks.
fn hidden_encoding(file: &Path, text: &str) -> Option<Encoding> {
    if text.starts_with(MARK) || !file.is_file() {
        return None;
    }
    let bytes = std::fs::read(file).ok()?;
    Some(Text::decode(bytes).ok()?.encoding).filter(|found| matches!(found, Encoding::Utf8WithMark | Encoding::Utf16))
}
