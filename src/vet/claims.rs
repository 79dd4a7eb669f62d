//! What a skill and its plugin say of themselves.

use crate::catalog::files::is_licence_file;
use crate::catalog::vetting::NON_ANSWERS;
use crate::rules::Subject;
use crate::syntax::data::Node;

#[derive(Default)]
pub struct Claims {
    pub author: Option<String>,
    pub version: Option<String>,
    pub licence: Option<String>,
    pub source: Option<String>,
    pub has_licence_file: bool,
}

impl Claims {
    pub fn of(skill: &Subject<'_>) -> Self {
        let manifest = skill.layout.manifests.around(&skill.location.home);
        let front = skill.front();
        let holders = [Some(&front.fields), front.fields.get("metadata"), front.openclaw(), manifest];
        let field = |keys: &[&str]| {
            let values = holders.iter().flatten().flat_map(|holder| keys.iter().filter_map(|key| holder.get(key)));
            values.flat_map(Node::items).find_map(answer).map(str::to_owned)
        };
        Self {
            author: field(&["author", "authors", "maintainer", "owner"]),
            version: field(&["version"]),
            licence: field(&["license", "licence"]),
            source: field(&["source", "repository", "github-repo", "homepage"]),
            has_licence_file: skill.location.licensed_above
                || skill.unit.own_paths(skill.location).any(is_licence_file),
        }
    }
}

/// A field's text, if it names anything.
fn answer(value: &Node) -> Option<&str> {
    let text = value.as_str().or_else(|| value.str_at("name").or(value.str_at("url")))?;
    let word = text.trim().to_lowercase();
    (!word.is_empty() && !NON_ANSWERS.contains(&word.as_str())).then_some(text)
}
