//! What each installed plugin costs, and whether it is used.

use super::layout::{self, BOLD};
use crate::machine::plugins::Plugin;
use crate::machine::usage::{DAYS, Use};
use crate::text::{count, thousands, visible};

/// `15 skills, 1,900 tokens always loaded, none used in 30 days`.
fn summary(plugin: &Plugin) -> String {
    let usage = match plugin.usage {
        _ if !plugin.is_on => return "not loaded".to_owned(),
        Use::Used(_) if plugin.used_skills > 0 => format!("{} used in {DAYS} days", plugin.used_skills),
        Use::Used(last) => format!("last used on {}", last.strftime("%Y-%m-%d")),
        Use::Unused => format!("none used in {DAYS} days"),
        Use::New => "new".to_owned(),
        Use::Unknown => "use unknown".to_owned(),
    };
    let more = if plugin.runs_unasked { "; it also has hooks or servers" } else { "" };
    format!(
        "{}, {} tokens always loaded, {usage}{more}",
        count(plugin.skills, "skill"),
        thousands(plugin.always_loaded)
    )
}

/// The unused come first. Each that is not known to be in use has the way to switch it off.
pub fn section(plugins: &[Plugin]) -> String {
    let mut sorted: Vec<&Plugin> = plugins.iter().collect();
    sorted.sort_by_key(|plugin| (!plugin.is_on, plugin.usage != Use::Unused));
    let named = Vec::from_iter(sorted.iter().map(|plugin| (visible(&plugin.id), plugin.path.as_str())));
    let mut all = String::new();
    for (plugin, title) in sorted.iter().zip(layout::told_apart(&named)) {
        all += &layout::hanging(&format!("  {title}"), "      ");
        all += &layout::paragraph(&summary(plugin), "    ");
        if plugin.is_on && matches!(plugin.usage, Use::Unused | Use::Unknown) {
            all += &layout::command(&plugin.switch_off);
        }
    }
    if all.is_empty() { all } else { format!("{BOLD}Plugins{BOLD:#}\n{all}\n") }
}
