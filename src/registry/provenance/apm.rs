//! APM's lock, which lists the files that each package put into the project.

use std::collections::BTreeMap;

use super::Provenance;
use crate::registry::digests::Digests;
use crate::registry::{Address, Repository};
use crate::syntax::data::{self, Node};
use crate::text::paths;
use crate::unit::Location;

pub const LOCKS: [&str; 2] = ["apm.lock.yaml", "apm.lock"];

#[derive(Default)]
pub struct Lock {
    packages: Vec<Provenance>,
    /// By path in the tree: the index of the package that a file or a folder came with, and a file's digest.
    deployed: BTreeMap<String, (usize, Option<String>)>,
}

impl Lock {
    /// `record` is where the lock is.
    pub fn parse(source: &str, record: &str) -> Self {
        let (root, mut lock) = (data::yaml(source, 0).unwrap_or_default(), Self::default());
        for package in root.get("dependencies").map(Node::items).unwrap_or_default() {
            let Some(provenance) = provenance(package, record) else { continue };
            let listed = package.get("deployed_files").map(Node::items).unwrap_or_default();
            let hashed = package.get("deployed_file_hashes").map(Node::entries).unwrap_or_default();
            let all = listed.iter().map(|path| (path, None)).chain(hashed.iter().map(|(path, it)| (path, it.as_str())));
            for (path, digest) in all {
                let path =
                    path.as_str().and_then(|path| paths::resolve(paths::parent(record), &path.replace('\\', "/")));
                let digest = digest.map(|digest| digest.trim_start_matches("sha256:").to_owned());
                lock.deployed.extend(path.map(|path| (path, (lock.packages.len(), digest))));
            }
            lock.packages.push(provenance);
        }
        lock
    }

    pub fn provenance(&self, location: &Location) -> Option<Provenance> {
        let (package, _) = self.deployed.get(&location.file).or_else(|| self.deployed.get(&location.dir))?;
        let near = self.deployed.range(location.dir.clone()..).take_while(|(path, _)| path.starts_with(&location.dir));
        let own = near.filter(|(path, (from, _))| from == package && paths::within(&location.dir, path));
        let files: BTreeMap<String, String> =
            own.filter_map(|(path, (_, digest))| Some((path.clone(), digest.clone()?))).collect();
        let package = &self.packages[*package];
        Some(Provenance {
            entry: format!("{} {:?}", package.entry, Vec::from_iter(files.values())),
            digests: (!files.is_empty()).then_some(Digests::Files(files)),
            ..package.clone()
        })
    }
}

/// A local package is edited in place, and is nobody's published one.
fn provenance(package: &Node, record: &str) -> Option<Provenance> {
    let name = package.str_at("repo_url").filter(|_| package.str_at("source") != Some("local"))?;
    let host = package.str_at("host").filter(|host| *host != "github.com" && !name.starts_with(host));
    let source = host.map_or_else(|| name.to_owned(), |host| format!("{host}/{name}"));
    let (reference, commit) = (package.str_at("resolved_ref"), package.str_at("resolved_commit"));
    let repository = Repository::named(name, reference, package.str_at("virtual_path").unwrap_or_default());
    Some(Provenance {
        entry: format!("{source} {reference:?} {commit:?} {:?}", package.str_at("content_hash")),
        version: package.str_at("version").map(str::to_owned),
        record: record.to_owned(),
        address: repository.filter(|_| host.is_none()).map(Address::GitHub),
        pin: commit.map(str::to_owned),
        source,
        ..Provenance::default()
    })
}
