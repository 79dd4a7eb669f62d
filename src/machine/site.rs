//! Where a file of settings or of instructions stood, so that its loss can be told once nothing is left to read.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Library;
use crate::unit::{Location, UnitKind};

#[derive(Clone, Serialize, Deserialize)]
pub struct Site {
    is_settings: bool,
    /// The whole path of the unit's home.
    home: String,
    /// The whole paths at which clients found it. They differ from its own if it is linked there.
    places: Vec<String>,
}

impl Site {
    /// `None` for any other unit. Those only add to what an agent can do, so to lose one lifts no restraint.
    pub fn of(library: &Library, unit: &Location) -> Option<Self> {
        let entry = unit.parts.first().filter(|_| matches!(unit.kind, UnitKind::Settings | UnitKind::Instructions))?;
        Some(Self {
            is_settings: unit.kind == UnitKind::Settings,
            home: library.absolute(&unit.home),
            places: entry.readers.iter().map(|(_, path)| library.absolute(path)).collect(),
        })
    }

    /// Whether the library looks for the file, and finds it in none of its places.
    pub fn is_vacant(&self, library: &Library) -> bool {
        library.coverage().is_some_and(|coverage| self.places.iter().any(|place| coverage.holds(place)))
            && !self.places.iter().any(|place| Path::new(place).is_file())
    }

    /// What is known of the unit that had its file at `path` in the library's tree.
    pub fn location(&self, library: &Library, path: String) -> Location {
        let kind = if self.is_settings { UnitKind::Settings } else { UnitKind::Instructions };
        Location::vacant(kind, path, library.inside(&self.home).unwrap_or_default())
    }
}
