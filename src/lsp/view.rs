//! A project's findings in the editor's terms.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use gen_lsp_types::{
    Code, Contents, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Hover, Location, MarkupContent,
    MarkupKind, Message, Range, Uri,
};
use serde_json::json;

use super::audited::Audited;
use super::documents::{Document, uri_of};
use super::positions::{Columns, Positions};
use crate::finding::{Finding, Id, Place, Related, Tier};
use crate::policy::Invalid;
use crate::report::headline;
use crate::rules::library::policy_invalid;
use crate::text::{thousands, visible};

const SOURCE: &str = "skilltriage";

/// A finding, and the place at which it is shown.
pub type Shown<'a> = (&'a Finding, &'a Place);

pub struct View<'a> {
    pub audited: &'a Audited,
    /// By their paths in the tree.
    open: BTreeMap<String, &'a Document>,
    columns: Columns,
    positions: RefCell<BTreeMap<String, Rc<Positions>>>,
}

impl<'a> View<'a> {
    pub fn new(audited: &'a Audited, open: &[&'a Document], columns: Columns) -> Self {
        let open = open.iter().filter_map(|&it| Some((audited.project.inside(&it.file)?, it))).collect();
        Self { audited, open, columns, positions: RefCell::default() }
    }

    pub fn document(&self, path: &str) -> Option<&'a Document> {
        self.open.get(path).copied()
    }

    pub fn uri(&self, path: &str) -> Option<Uri> {
        self.document(path).map(|it| it.uri.clone()).or_else(|| uri_of(&self.audited.project.root.join(path)))
    }

    pub fn positions(&self, path: &str) -> Rc<Positions> {
        let read = || match self.document(path) {
            Some(document) => Positions::new(&document.text, self.columns),
            None => {
                let bytes = self.audited.live.tree().read_path(path).and_then(Result::ok).unwrap_or_default();
                Positions::of_file(
                    if bytes.len() > crate::limits::TEXT_BYTES { Vec::new() } else { bytes },
                    self.columns,
                )
            }
        };
        Rc::clone(self.positions.borrow_mut().entry(path.to_owned()).or_insert_with(|| Rc::new(read())))
    }

    /// A member of an archive is at the start of that.
    pub fn range(&self, place: &Place) -> Range {
        if place.in_repository().0 == place.path {
            self.positions(&place.path).of_place(place)
        } else {
            Range::default()
        }
    }

    /// The findings by file. A fault between units is also shown in each of them that is open.
    pub fn by_file(&self) -> BTreeMap<&'a str, Vec<Shown<'a>>> {
        let mut files: BTreeMap<&str, Vec<Shown<'a>>> = BTreeMap::new();
        for finding in &self.audited.findings {
            let members = finding.members.iter().map(|(_, place)| place);
            let also = members.filter(|place| place.path != finding.place.path && self.open.contains_key(&place.path));
            for place in std::iter::once(&finding.place).chain(also) {
                files.entry(place.in_repository().0).or_default().push((finding, place));
            }
        }
        // Each unit that uses a shared file has its findings, and the editor need show them only once.
        for shown in files.values_mut() {
            let key = |(finding, place): &Shown<'a>| (place.line, place.column, finding.rule, &finding.message);
            shown.sort_by_key(key);
            shown.dedup_by_key(|one| key(one));
        }
        files
    }

    /// It changes whenever the diagnostics would, and needs no file read.
    pub fn fingerprint(&self, path: &str, shown: &[Shown<'_>]) -> Id {
        let tree = self.audited.live.tree();
        let content = format!("{:?}", tree.listed_entry(path).and_then(|entry| tree.stored_id(entry)));
        let describe = |(finding, place): &Shown<'_>| {
            let related: Vec<String> = finding.related().iter().map(|other| other.place.line.to_string()).collect();
            let Finding { id, tier, message, advice, .. } = finding;
            format!("{id} {tier:?} {} {message} {advice} {related:?}", place.line)
        };
        let invalid = self.invalid_at(path).map(|invalid| invalid.to_string());
        Id::of(shown.iter().map(describe).chain([content]).chain(invalid))
    }

    fn invalid_at(&self, path: &str) -> Option<&Invalid> {
        self.audited.invalid.as_ref().filter(|invalid| invalid.path == path)
    }

    pub fn diagnostics(&self, path: &str, shown: &[Shown<'_>]) -> Vec<Diagnostic> {
        let of_policy = self.invalid_at(path).map(|Invalid { line, reason, .. }| {
            let range = self.range(&Place { line: *line, ..Place::file(path) });
            diagnostic(range, Tier::Must, policy_invalid::RULE.id, visible(reason))
        });
        shown.iter().map(|&one| self.diagnostic(one)).chain(of_policy).collect()
    }

    pub fn diagnostic(&self, (finding, place): Shown<'_>) -> Diagnostic {
        let note = |Related { place, message }: Related| {
            let location = Location { uri: self.uri(place.in_repository().0)?, range: self.range(&place) };
            Some(DiagnosticRelatedInformation { location, message })
        };
        let related: Vec<_> = finding.related().into_iter().filter_map(note).collect();
        let message = format!("{}\n{}", headline(finding), finding.advice);
        Diagnostic {
            related_information: (!related.is_empty()).then_some(related),
            data: Some(json!({"id": finding.id})),
            ..diagnostic(self.range(place), finding.tier, finding.rule, message)
        }
    }

    /// What the unit costs whose entry is at `path`.
    pub fn hover(&self, path: &str) -> Option<Hover> {
        let Audited { live, policy, .. } = self.audited;
        let location = live.layout().locations.iter().find(|location| location.file == path)?;
        let tokens = live.tokens(location, &policy.config);
        let costs = [
            (tokens.always_loaded, "in every conversation"),
            (tokens.on_activation, "when it is used"),
            (tokens.on_demand, "in the documents that it leads to"),
        ];
        let costs = costs.iter().filter(|(number, _)| *number > 0);
        let lines: Vec<String> = costs.map(|(number, when)| format!("- {} {when}", thousands(*number))).collect();
        let value = format!("What this {} costs, in approximate tokens:\n\n{}", location.kind.noun(), lines.join("\n"));
        let contents = Contents::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value });
        (!lines.is_empty()).then_some(Hover { contents, range: None })
    }
}

fn diagnostic(range: Range, tier: Tier, rule: &str, message: String) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(match tier {
            Tier::Must => DiagnosticSeverity::Error,
            Tier::Should => DiagnosticSeverity::Warning,
            Tier::Could => DiagnosticSeverity::Hint,
        }),
        code: Some(Code::String(rule.to_owned())),
        code_description: None,
        source: Some(SOURCE.to_owned()),
        message: Message::String(message),
        tags: None,
        related_information: None,
        data: None,
    }
}
