//! Looks up the paths that instructions cite.

use rustc_hash::FxHashMap;

use super::{Finder, is_instructions};
use crate::extract::citations::{self, Citation, Setting};
use crate::text::paths;
use crate::unit::File;
use crate::unit::claims::{Answer, PathClaim};

impl Finder<'_> {
    pub(super) fn cited(&mut self, index: usize, file: &File) -> Vec<PathClaim> {
        let Some(document) = file.document.as_ref().filter(|_| is_instructions(file)) else { return Vec::new() };
        let mut citations = citations::find(file.source(), &file.front.span, document, file.mentions());
        // Only a comparison can tell anything from the others.
        citations.retain(|citation| match citation.setting {
            _ if self.sources.is_compared => true,
            Setting::Word | Setting::Drawing => false,
            Setting::Alone => citation.path.contains('/'),
            _ => true,
        });
        let (mut claims, mut known) = (Vec::<PathClaim>::new(), FxHashMap::<_, usize>::default());
        for citation in citations {
            let question = (citation.path.clone(), citation.setting, citation.is_from_top);
            let claim = match known.get(&question) {
                Some(&same) => Some(PathClaim { citation, ..claims[same].clone() }),
                None => self.look_up(index, file, citation),
            };
            if let Some(claim) = claim {
                known.insert(question, claims.len());
                claims.push(claim);
            }
        }
        claims
    }

    /// `None` if the path leaves the tree.
    fn look_up(&mut self, index: usize, file: &File, citation: Citation) -> Option<PathClaim> {
        let places = self.places_of(file, &citation);
        let (path, answer) = (places.first()?.clone(), Answer::Missing);
        let claim = PathClaim { file: index, citation, answer, path, names_found: 0, is_firm: false };
        for path in &places {
            match self.look_at(path) {
                Answer::Missing => {}
                answer => return Some(PathClaim { answer, path: path.clone(), ..claim }),
            }
        }
        if let Some(path) = self.search(&claim.citation) {
            return Some(PathClaim { answer: Answer::Elsewhere, path, ..claim });
        }
        let written = claim.citation.path.split('/').filter(|name| *name != "..").count();
        let (mut names_found, mut likeliest) = (0, &places[0]);
        for path in &places {
            let absent = paths::ancestors(path).take(written).take_while(|above| !self.has(above)).count();
            if written - absent > names_found {
                (names_found, likeliest) = (written - absent, path);
            }
        }
        let answer = if places.iter().any(|path| self.is_made(path)) { Answer::Unknown } else { Answer::Missing };
        let is_firm = match claim.citation.setting {
            Setting::Run => self.has_manifest(),
            Setting::Alone if names_found > 0 && names_found + 1 < written => self.has_moved(&claim.citation.path),
            _ => false,
        };
        Some(PathClaim { answer, path: likeliest.clone(), names_found, is_firm, ..claim })
    }

    /// Whether just one file has the name that `path` ends in.
    fn has_moved(&mut self, path: &str) -> bool {
        self.project.is_some() && self.ending_with(paths::name(path)).take(2).count() == 1
    }

    fn places_of(&self, file: &File, citation: &Citation) -> Vec<String> {
        let (here, mut bases) = (paths::parent(&file.path), self.bases(file));
        if citation.is_from_top {
            bases = self.project.into_iter().chain([""]).collect();
        } else if matches!(citation.setting, Setting::Link | Setting::Import) || citation.path.starts_with("..") {
            // What leads out of the tree from the file's own folder is an address on the repository's host.
            if paths::resolve(here, &citation.path).is_none() {
                return Vec::new();
            }
            bases.sort_by_key(|base| *base != here);
        }
        // The top of a drawing is often the name of the checkout, which is no folder in it.
        let below_top = citation.path.split_once('/').filter(|_| citation.setting == Setting::Drawing);
        let spellings = std::iter::once(citation.path.as_str()).chain(below_top.map(|(_, rest)| rest));
        spellings.flat_map(|path| bases.iter().filter_map(move |base| paths::resolve(base, path))).collect()
    }

    /// A path that ends as the cited one does. The text may say in any words which folder its paths start from.
    fn search(&mut self, citation: &Citation) -> Option<String> {
        let is_exact = matches!(citation.setting, Setting::Link | Setting::Import) || !paths::is_normal(&citation.path);
        self.project.filter(|_| !is_exact)?;
        self.ending_with(&citation.path).next().map(str::to_owned)
    }
}
