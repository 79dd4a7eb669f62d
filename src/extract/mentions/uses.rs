//! Finds everything that a file runs, imports or has read, in whatever form it says so.

use super::finder::Finder;
use super::settings::settings;
use super::texts::{code, markdown, stray_commands};
use super::{is_bulk, orders};
use crate::facts::Use;
use crate::syntax::{Format, Parsed, data};

pub fn find(file: &Parsed<'_>) -> Vec<Use> {
    let (mut finder, source) = (Finder::default(), file.text);
    match (file.format, file.document) {
        (_, Some(document)) => {
            file.front.inspect(|front| settings(&mut finder, &front.fields));
            orders::find(&mut finder, source, &(0..file.front.map_or(0, |front| front.body)), &[], &|| None);
            markdown(&mut finder, source, document);
        }
        (Format::Code(language), _) => code(&mut finder, language, source, 0),
        (Format::Data, _) if is_bulk(source) || source.trim_start().starts_with('<') => {}
        _ => match data::json(source, 0).or_else(|_| data::toml(source, 0)).or_else(|_| data::yaml(source, 0)) {
            Ok(root) => settings(&mut finder, &root),
            Err(_) => stray_commands(&mut finder, source, 0),
        },
    }
    finder.found
}
