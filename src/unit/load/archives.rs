//! Reads what an archive holds.

use super::Loader;
use crate::finding::Id;
use crate::limits;
use crate::source::archive::{self, Member, Refusal};
use crate::text::paths;
use crate::unit::{Obstacle, Reach};

impl Loader<'_> {
    /// An archive's members are read as files whose paths go on from its own after `!/`.
    pub(super) fn unpack(&mut self, path: &str, bytes: &[u8], reach: &Reach) {
        let opened = if path.matches("!/").count() >= limits::ARCHIVE_DEPTH {
            Err(Refusal::Unreadable("is inside too many other archives".to_owned()))
        } else {
            archive::open(path, bytes, &mut self.allowance)
        };
        let obstacle = match opened {
            Ok(members) => {
                for (name, member) in members {
                    self.unpack_member(&format!("{path}!/{name}"), &name, member, reach);
                }
                return;
            }
            Err(Refusal::Locked) => Obstacle::Program("it is an archive that is locked with a password"),
            Err(Refusal::Unreadable(why)) => Obstacle::Blocked(format!("it {why}")),
        };
        self.skip(path, obstacle, Id::of([bytes]).to_string());
    }

    fn unpack_member(&mut self, path: &str, name: &str, member: Member, reach: &Reach) {
        let escapes = |from: &str, to: &str| to.starts_with('/') || paths::resolve(from, to).is_none();
        match member {
            Member::File(_) if escapes("", name) => {
                let why = "it would be unpacked outside its archive's folder".to_owned();
                self.skip(path, Obstacle::Blocked(why), String::new());
            }
            Member::File(bytes) => self.open(path, bytes, reach),
            Member::Link(target) if escapes(paths::parent(name), &target) => self.skip_link(path, target),
            Member::Link(_) | Member::Submodule | Member::Absent(_) => {}
        }
    }
}
