//! The places that were looked at, whether or not anything was there. What turns up in one later is new.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::text::paths;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Coverage(Vec<Area>);

/// Each of `places` in each of `folders`. Every project has the same places, so they are stored once.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Area {
    folders: BTreeSet<String>,
    /// Files and folders. The empty path is the whole folder.
    places: BTreeSet<String>,
}

impl Coverage {
    /// From the places of each folder, by its absolute path.
    pub fn of(folders: BTreeMap<String, BTreeSet<String>>) -> Self {
        let mut coverage = Self::default();
        for (folder, places) in folders {
            coverage.add_area(Area { folders: BTreeSet::from([folder]), places });
        }
        coverage
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, other: &Self) {
        for area in &other.0 {
            self.add_area(area.clone());
        }
    }

    fn add_area(&mut self, mut area: Area) {
        match self.0.iter_mut().find(|known| known.places == area.places) {
            Some(known) => known.folders.append(&mut area.folders),
            None => self.0.push(area),
        }
    }

    /// `path` is absolute.
    pub fn holds(&self, path: &str) -> bool {
        let is_in = |area: &Area| {
            let folders = paths::ancestors(path).filter(|folder| area.folders.contains(*folder));
            let inner = folders.filter_map(|folder| paths::below(folder, path));
            inner.flat_map(paths::ancestors).any(|place| area.places.contains(place))
        };
        self.0.iter().any(is_in)
    }
}
