use crate::facts::{Anchor, How};
use crate::finding::{Category, Place, Tier};
use crate::rules::health::missing_file::verb;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::paths;
use crate::unit::{File, Reach, Target};

pub const RULE: Rule = Rule {
    id: "reference-outside",
    category: Category::House,
    tier: Tier::Must,
    summary: "A skill links to, runs or imports a file beyond its folder, and the config requires it to stand alone.",
    why: "Installers copy a skill's folder and nothing else. `self-contained` under `[require]` asks for this. A bare \
          name that is only read, such as `README.md`, is taken for a file of the user's project.",
    tags: &[],
    check: Check::Skill(check),
    examples: None,
};

const ADVICE: &str = "Copy the file into the skill's folder, and refer to that.";

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    if !skill.config.require.self_contained {
        return;
    }
    let (dir, files) = (&skill.location.dir, &skill.unit.files);
    let is_inside = |file: &File| paths::within(dir, &file.path);
    let message =
        |verb: &str, path: &str| format!("{verb} `{path}`, outside its folder, which this repository does not allow");
    for reference in &skill.unit.references {
        let (file, mention) = (&files[reference.file], reference.mention(skill.unit));
        let is_explicit = mention.path.starts_with("../") || mention.anchor == Anchor::Plugin;
        let target = match &reference.target {
            Target::Found(path) if !paths::within(dir, path) => paths::relative(dir, path),
            Target::Missing if reference.key.starts_with("../") && mention.how != How::Names => reference.key.clone(),
            _ => continue,
        };
        if is_inside(file) && (is_explicit || !matches!(mention.how, How::Reads | How::Names)) {
            let message = message(verb(mention.how), &target);
            out.push(Draft::new(Tier::Must, file, mention.span.clone(), message, ADVICE).about(&target));
        }
    }
    // Imports and links on the disk are no mentions, and show only in what they bring.
    for file in files.iter().filter(|file| !is_inside(file)) {
        let target = paths::relative(dir, &file.path);
        let draft = match &file.reach {
            Reach::Used { by, span, how: how @ (How::Runs | How::Imports) } if is_inside(&files[*by]) => {
                Draft::new(Tier::Must, &files[*by], span.clone(), message(verb(*how), &target), ADVICE)
            }
            Reach::Included { by, span } if is_inside(&files[*by]) => {
                Draft::new(Tier::Must, &files[*by], span.clone(), message(verb(How::Imports), &target), ADVICE)
            }
            Reach::Linked(link) if paths::within(dir, link) => {
                out.push(
                    Draft::at(Tier::Must, Place::file(link), message("has a link to", &target), ADVICE).about(link),
                );
                continue;
            }
            _ => continue,
        };
        out.push(draft.about(&target));
    }
}
