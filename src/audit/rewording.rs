//! Shows that no id and no tier depends on the words of a message.

use std::collections::BTreeMap;

use super::{Detail, Selection, inspect};
use crate::finding::Finding;
use crate::policy::Config;
use crate::rules::{self, rewording};
use crate::source::Tree;
use crate::source::archive::Member;
use crate::unit::Layout;

const MAIN: &str = "skills/notes/SKILL.md";

fn files(example: &str) -> BTreeMap<String, String> {
    match example.strip_prefix("-- ") {
        Some(files) => files
            .split("\n-- ")
            .map(|file| file.split_once('\n').unwrap_or((file, "")))
            .map(|(path, text)| (path.to_owned(), text.to_owned()))
            .collect(),
        None if example.starts_with("---") => [(MAIN.to_owned(), example.to_owned())].into(),
        None => [(MAIN.to_owned(), format!("---\nname: notes\ndescription: Drafts notes.\n---\n{example}"))].into(),
    }
}

fn findings(example: &str, is_reworded: bool) -> Vec<Finding> {
    let members = files(example).into_iter().map(|(path, text)| (path, Member::File(text.into_bytes())));
    let (tree, config) = (Tree::memory(members.collect(), None, |_| false), Config::default());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| {
        rewording::IS_ON.set(is_reworded);
        inspect(&tree, Layout::find(&tree, &config), &config, &Selection::all(), Detail::Findings, |_| ()).0.findings
    })
}

fn examples() -> impl Iterator<Item = &'static str> {
    rules::all().filter_map(|rule| Some(rule.examples?.0))
}

#[test]
fn other_words_give_the_same_ids_and_tiers() {
    let mut compared = 0;
    for example in examples() {
        let [plain, reworded] = [false, true].map(|is_reworded| findings(example, is_reworded));
        assert_eq!(plain.len(), reworded.len(), "{example}");
        for (old, new) in plain.iter().zip(&reworded) {
            assert_ne!(old.message, new.message);
            assert_eq!((old.id, old.tier, &old.signals), (new.id, new.tier, &new.signals), "{example}");
            compared += 1;
        }
    }
    assert!(compared > examples().count());
}

/// The other test replaces a message after its rule has made it, so it would miss a rule that keys on its own words.
#[test]
fn no_cause_holds_words_of_its_message() {
    for example in examples() {
        for finding in findings(example, false) {
            let (cause, words) = (format!("{:?}", finding.cause), finding.message.split(' ').collect::<Vec<_>>());
            let phrases = words.windows(4).map(|phrase| phrase.join(" "));
            let borrowed: Vec<_> =
                phrases.filter(|phrase| cause.contains(phrase) && !example.contains(phrase)).collect();
            assert_eq!(borrowed, [""; 0], "{}", finding.rule);
        }
    }
}
