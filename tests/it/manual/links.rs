//! Every link from one page to another leads to a file, and to a heading that the file has.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag};

use super::in_repository;

fn pages() -> Vec<PathBuf> {
    let files =
        ["", "docs", "docs/maintainers"].into_iter().flat_map(|folder| in_repository(folder).read_dir().unwrap());
    files.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "md")).collect()
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let is_kept = |c: &char| c.is_alphanumeric() || "-_ ".contains(*c);
    let anchor = |line: &str| line.chars().filter(is_kept).collect::<String>().trim().to_lowercase().replace(' ', "-");
    fs::read_to_string(page).unwrap().lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|known| known == anchor))
}

#[test]
fn no_link_is_broken() {
    let mut broken = Vec::new();
    for page in pages() {
        for event in Parser::new(&fs::read_to_string(&page).unwrap()) {
            if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
                && !dest_url.contains("://")
                && !leads_somewhere(&page, &dest_url)
            {
                broken.push(format!("{}: {dest_url}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn the_index_and_the_readme_list_every_page() {
    let docs = in_repository("docs");
    for list in ["docs/README.md", "README.md"].map(|list| fs::read_to_string(in_repository(list)).unwrap()) {
        for page in pages().iter().filter(|page| page.starts_with(&docs) && !page.ends_with("README.md")) {
            crate::support::assert_has(&list, &format!("{})", page.file_name().unwrap().display()));
        }
    }
}
