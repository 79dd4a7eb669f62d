//! Takes the outline of a loaded unit.

use super::outline::{Origin, Outline, Script, Spot, inner_name, is_its_script};
use super::{directives, fields, refusal};
use crate::registry::Provenance;
use crate::unit::{File, Location, Obstacle, Unit};

impl Outline {
    /// Only what its settings and frontmatter say, which is far less work.
    pub fn of_settings(location: &Location, unit: &Unit) -> Self {
        let mut outline = Self::default();
        for file in &unit.files {
            fields::read(&mut outline, location, file);
        }
        outline
    }

    /// `provenance` is its installer's record, if it is vendored.
    pub fn of(location: &Location, unit: &Unit, provenance: Option<&Provenance>) -> Self {
        let mut outline = Self { origin: provenance.map(Origin::of), ..Self::default() };
        for file in &unit.files {
            fields::read(&mut outline, location, file);
            directives::read(&mut outline.directives, file);
        }
        let scripts: Vec<&File> = unit.files.iter().filter(|file| is_its_script(location, file)).collect();
        let texts = scripts.iter().map(|file| (&file.path, file.digest.to_string()));
        let programs = unit.skipped.iter().filter(|skipped| matches!(skipped.obstacle, Obstacle::Program(_)));
        for (path, digest) in texts.chain(programs.map(|program| (&program.path, program.digest.clone()))) {
            outline.scripts.push(Script { name: inner_name(location, path), digest, spot: Spot::file(path) });
        }
        refusal::assess(&mut outline.hooks, location, &scripts);
        outline.hooks.extend(scripts.iter().flat_map(|file| refusal::of_plugin(location, file)));
        refusal::find_lists(&mut outline.hooks, location, &unit.files);
        outline
    }
}
