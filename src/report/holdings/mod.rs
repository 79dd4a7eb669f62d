//! The reports of `inventory`.

pub mod cyclonedx;

use std::collections::BTreeMap;
use std::fmt::Write;

use clap::ValueEnum;
use serde::Serialize;

use super::json::{SCHEMA, unmasked};
use super::layout::{self, BOLD, DIM, columns};
use crate::finding::{Id, Unread};
use crate::inventory::{Kind, Row, Stamp, Survey};
use crate::limits;
use crate::text::{capitalised, clip, count, thousands, visible};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// A longer cell does not widen its column for every row.
const NAME_COLUMN: usize = 44;
const DETAIL_COLUMN: usize = 24;

/// A name is broken only if no line can hold it, so that a search of the text finds it.
pub fn text(surveys: &[Survey]) -> String {
    let mut out = String::new();
    for survey in surveys.iter().filter(|it| surveys.len() == 1 || !it.rows.is_empty() || !it.unread.is_empty()) {
        let Stamp { repository, commit, modified, .. } = &survey.stamp;
        let at = commit.as_ref().map(|commit| format!(" at {commit:.12}")).unwrap_or_default();
        let state = if *modified { ", with changes" } else { "" };
        let policy = format!(" {DIM}· policy {}{DIM:#}", survey.policy.short());
        out += &layout::side_by_side(&[&format!("{BOLD}{repository}{BOLD:#}"), &at, state, &policy], "  ");
        let prefix = if surveys.len() > 1 { format!("{repository}:") } else { String::new() };
        for rows in survey.rows.chunk_by(|one, other| one.kind == other.kind) {
            let _ = writeln!(out, "\n{}s ({})", capitalised(rows[0].kind.noun()), thousands(rows.len()));
            out.push_str(&table(rows, &prefix));
        }
        for Unread { path, reason, .. } in &survey.unread {
            let line = format!("Not read: {prefix}{}: {}", visible(path), visible(reason));
            let _ = write!(out, "\n{}", layout::hanging(&line, "  ").trim_end());
        }
        out.push_str(if survey.unread.is_empty() { "\n" } else { "\n\n" });
    }
    let (rows, holding) =
        (surveys.iter().map(|it| it.rows.len()).sum(), surveys.iter().filter(|it| !it.rows.is_empty()));
    let all = if surveys.len() == 1 { "repository" } else { "repositories" };
    let (rows, holding) = (count(rows, "item"), holding.count());
    let total = format!("{rows} in {holding} of {} {all}", surveys.len());
    out + &layout::side_by_side(&[&total, &format!(" {DIM}· skilltriage {VERSION}{DIM:#}")], "  ")
}

fn table(rows: &[Row], prefix: &str) -> String {
    let cells = |row: &Row| {
        let version = row.version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
        [clip(&row.name, limits::INVENTORY_CELL_CHARS) + &version, clip(&row.detail, limits::INVENTORY_CELL_CHARS)]
    };
    let all: Vec<[String; 2]> = rows.iter().map(cells).collect();
    let width = |column: usize, most: usize| {
        all.iter().map(|cells| columns(&cells[column])).filter(|&width| width <= most).max().unwrap_or(0)
    };
    let widths = [width(0, NAME_COLUMN), width(1, DETAIL_COLUMN)];
    let mut out = String::new();
    for (row, cells) in rows.iter().zip(&all) {
        let refused = if row.allowed == Some(false) { "  not allowed" } else { "" };
        out += &aligned(cells, widths, &format!("{prefix}{}:{}{refused}", row.path, row.line));
    }
    out
}

/// The detail stays in its column. The place is in its own if it fits there, and else on the next line.
fn aligned([name, detail]: &[String; 2], [names, details]: [usize; 2], place: &str) -> String {
    let padded = |cell: &str, width: usize| format!("{cell}{}  ", " ".repeat(width.saturating_sub(columns(cell))));
    let (mut out, mut start) = (String::new(), format!("  {}", padded(name, names)));
    if columns(name) > names {
        out += &layout::hanging(&format!("  {name}"), "    ");
        start = format!("  {}", padded("", names));
    }
    let whole = format!("{start}{}{place}", padded(detail, details));
    if columns(detail) <= details && columns(&whole) <= layout::width() {
        return out + &whole + "\n";
    }
    if !(start.trim().is_empty() && detail.is_empty()) {
        out += &layout::labelled(&start, detail);
    }
    out + &layout::paragraph(place, "      ")
}

#[derive(Serialize)]
struct Report<'a> {
    schema: u32,
    version: &'static str,
    complete: bool,
    org_config: Option<Id>,
    repositories: Vec<Repository<'a>>,
}

#[derive(Serialize)]
struct Repository<'a> {
    #[serde(flatten)]
    stamp: &'a Stamp,
    policy: Id,
    #[serde(flatten)]
    lists: BTreeMap<String, Vec<Located<'a>>>,
    unread: Vec<Unread>,
}

/// So that a row says where it is from after it has been picked out of the report.
#[derive(Serialize)]
struct Located<'a> {
    repository: &'a str,
    #[serde(flatten)]
    row: &'a Row,
}

/// `is_complete` is false if a repository could not be read at all.
pub fn json(surveys: &[Survey], org_config: Option<Id>, is_complete: bool) -> String {
    let mut repositories = Vec::new();
    for Survey { stamp, policy, rows, unread } in surveys {
        let list = |&kind: &Kind| {
            let rows = rows.iter().filter(|row| row.kind == kind);
            (format!("{}s", kind.noun()), rows.map(|row| Located { repository: &stamp.repository, row }).collect())
        };
        let shown = |file: &Unread| Unread { path: visible(&file.path), reason: visible(&file.reason), ..*file };
        let (lists, unread) = (Kind::value_variants().iter().map(list).collect(), unread.iter().map(shown).collect());
        repositories.push(Repository { stamp, policy: *policy, lists, unread });
    }
    let complete = is_complete && surveys.iter().all(|survey| survey.unread.is_empty());
    unmasked(&Report { schema: SCHEMA, version: VERSION, complete, org_config, repositories })
}

const COLUMNS: [&str; 13] = [
    "repository",
    "kind",
    "name",
    "version",
    "detail",
    "unit",
    "path",
    "line",
    "allowed",
    "commit",
    "modified",
    "policy",
    "skilltriage",
];

pub fn csv(surveys: &[Survey]) -> anyhow::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(COLUMNS)?;
    for Survey { stamp, policy, rows, unread } in surveys {
        let commit = as_text(stamp.commit.as_deref().unwrap_or_default());
        let end = [commit, stamp.modified.to_string(), as_text(&policy.to_string()), VERSION.to_owned()];
        let mut write = |texts: [&str; 6], line: String, allowed: Option<bool>| {
            let start = std::iter::once(stamp.repository.as_str()).chain(texts).map(as_text);
            let middle = [line, allowed.map(|allowed| allowed.to_string()).unwrap_or_default()];
            writer.write_record(start.chain(middle).chain(end.iter().cloned()))
        };
        for row in rows {
            let [version, unit] = [&row.version, &row.unit].map(|text| text.as_deref().unwrap_or_default());
            write(
                [row.kind.noun(), &row.name, version, &row.detail, unit, &row.path],
                row.line.to_string(),
                row.allowed,
            )?;
        }
        for file in unread {
            let (path, reason) = (visible(&file.path), visible(&file.reason));
            write(["unread", &path, "", &reason, "", &path], String::new(), None)?;
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// Puts an apostrophe before what a spreadsheet would run as a formula, or turn into a number or a date.
fn as_text(cell: &str) -> String {
    const FORMULA_MARKS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let starts_formula = |part: &str| part.trim_start_matches([' ', '"']).starts_with(FORMULA_MARKS);
    let is_date = cell.contains(['-', '/', ':']) && cell.chars().all(|c| c.is_ascii_digit() || "-/: ".contains(c));
    let is_number = cell.contains(|c: char| c.is_ascii_digit()) && cell.parse::<f64>().is_ok();
    if (is_number || is_date) && !starts_formula(cell) {
        return format!("'{cell}");
    }
    // Where lists are written with semicolons, a spreadsheet starts a new cell at each.
    let parts = cell.split(';').map(|part| if starts_formula(part) { format!("'{part}") } else { part.to_owned() });
    parts.collect::<Vec<_>>().join(";")
}
