//! Gets what `vet` was given into a tree, and gathers what is known of where it came from.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail, ensure};

use super::target::{current_folder, skill_holding};
use super::{output, scope};
use crate::audit::{Outcome, Selection};
use crate::catalog::files::{is_licence_file, is_skill_file};
use crate::disk::RealPath;
use crate::judge::Judge;
use crate::limits;
use crate::machine::Paths;
use crate::registry::{Address, Blocked, Locks, Provenance, Record, Registries, Repository};
use crate::source::archive::{self, Allowance, Member, Refusal};
use crate::source::{Keeper, Repo, Tree, tree_path, way_to};
use crate::text::{Text, count, join_and, paths, shell_word, visible};
use crate::unit::Location;
use crate::unit::manifest::plugin_files;
use crate::vet::{self, Checkout, Context, Evidence, Examined, Review};

const PASTE: &str = "To vet it all the same, paste its SKILL.md into `skilltriage vet -`";

/// Whether to ask a registry about a skill that is on this machine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    Offline,
    Online,
}

#[derive(Clone, Copy)]
pub struct Vetter<'a> {
    pub registries: &'a Registries,
    pub lookup: Lookup,
    pub judge: Option<&'a Judge>,
}

impl Vetter<'_> {
    /// Audits what `tree` has at `part`.
    fn examine(self, tree: &Tree, part: &str) -> (Outcome, Vec<Examined>) {
        vet::examine(tree, &Selection(vec![part.to_owned()]), self.judge, self.lookup == Lookup::Online)
    }
}

pub fn vet(target: &str, vetter: Vetter<'_>) -> Result<Vec<Review>> {
    let path = Path::new(target);
    let reviews = if target == "-" {
        if std::io::stdin().is_terminal() {
            output::say("Paste the SKILL.md, then press Ctrl-D on a line of its own.");
        }
        of_bytes(read(std::io::stdin())?, "pasted content", vetter)?
    } else if path.exists() {
        of_path(path, vetter)?
    } else if let Some(address) = vetter.registries.address(target) {
        of_address(target, &address, vetter).map_err(|error| anyhow!("{error:#}. {PASTE}"))?
    } else if let Some(repository) = shorthand(target, vetter.registries)? {
        let page = repository.page();
        let failed = |error| anyhow!("there is no such file or folder, and at {page}: {error:#}. {PASTE}");
        of_address(&page, &Address::GitHub(repository), vetter).map_err(failed)?
    } else if target.contains("://") {
        bail!("it is not the address of a repository or folder on GitHub, or of a skill on ClawHub. {PASTE}");
    } else {
        let installed = scope::installed()?;
        let (dirs, machine) = (installed.named(target), installed.loading.as_ref().map(|loading| &loading.machine));
        let folders: Vec<_> = dirs.iter().map(|dir| installed.root.join(dir)).collect();
        let reviews = match &folders[..] {
            [] => bail!("there is no such file or folder, and no installed skill has that name"),
            [folder] => of_folder(folder, &installed.shown(Paths::ForPeople)(dirs[0]), vetter)?,
            several => return Err(scope::ambiguous(target, &Vec::from_iter(several), machine)),
        };
        reviews.into_iter().map(|review| Review { install: "It is installed already.".to_owned(), ..review }).collect()
    };
    ensure!(!reviews.is_empty(), "it holds no SKILL.md, and no other file that an agent loads");
    Ok(reviews)
}

/// `OWNER/REPO`. What looks like a mistyped path is not sent to GitHub, where a stranger may have that name.
fn shorthand(target: &str, registries: &Registries) -> Result<Option<Repository>> {
    let is_file_name = is_skill_file(target) || is_named_as_archive(target);
    let Some(repository) = registries.shorthand(target).filter(|_| !is_file_name) else { return Ok(None) };
    let (folder, page) = (&repository.owner, repository.page());
    ensure!(
        !Path::new(folder).is_dir(),
        "there is no such file or folder in `{folder}`. If you mean the repository: skilltriage vet {page}"
    );
    Ok(Some(repository))
}

fn is_named_as_archive(path: &str) -> bool {
    matches!(paths::extension(path).as_str(), "zip" | "skill" | "gz" | "tgz" | "tar")
}

fn read(from: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take(limits::DOWNLOAD_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= limits::DOWNLOAD_BYTES, "it is over the limit of {} MiB", limits::DOWNLOAD_BYTES >> 20);
    Ok(bytes)
}

pub fn of_path(path: &Path, vetter: Vetter<'_>) -> Result<Vec<Review>> {
    let (real, typed) = (path.real_path()?, tree_path(path));
    if real.is_dir() {
        return of_folder(&real, &typed, vetter);
    }
    if is_skill_file(&typed) {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        return of_folder(&folder.real_path()?, &tree_path(folder), vetter);
    }
    let bytes = read(std::fs::File::open(path)?)?;
    ensure!(archive::is_archive(&bytes) || !is_named_as_archive(&typed), "it is not a zip or tar archive");
    match skill_holding(&real).filter(|_| !archive::is_archive(&bytes)) {
        Some(folder) => of_folder(folder, &tree_path(folder), vetter),
        None if archive::is_archive(&bytes) => of_bytes(bytes, &typed, vetter),
        // A file that no client would load by its name is taken for a SKILL.md.
        None => match of_folder(&real, &typed, vetter)? {
            reviews if reviews.is_empty() => of_bytes(bytes, &typed, vetter),
            reviews => Ok(reviews),
        },
    }
}

/// An archive, or the text of a SKILL.md.
fn of_bytes(bytes: Vec<u8>, source: &str, vetter: Vetter<'_>) -> Result<Vec<Review>> {
    let is_archive = archive::is_archive(&bytes);
    let members = if is_archive {
        archive::open(source, &bytes, &mut Allowance::default()).map_err(|refusal| match refusal {
            Refusal::Locked => anyhow!("it is locked with a password, so it cannot be reviewed"),
            Refusal::Unreadable(why) => anyhow!("it {why}"),
        })?
    } else {
        let text = Text::decode(bytes.clone()).ok().context("it is neither text nor an archive")?;
        ensure!(!text.as_str().trim().is_empty(), "it is empty");
        vec![("SKILL.md".to_owned(), Member::File(bytes))]
    };
    let tree = Tree::memory(members, None, is_skill_file);
    let (mut outcome, mut examined) = vetter.examine(&tree, "");
    let locks = Locks::new(&tree);
    if is_archive {
        outcome.notices.extend(outside_any_skill(&tree, &examined));
    } else {
        for one in &mut examined {
            one.note_given_alone(&mut outcome.findings);
        }
    }
    let context = |one: &Examined, name: &str| {
        let install = if is_archive {
            format!("Unpack it, and install with: npx skills add {}", shell_word(&format!("./{}", one.location.dir)))
        } else {
            format!(
                "Save it as SKILL.md in a folder of its own, and install with: npx skills add {}",
                shell_word(&format!("./{name}"))
            )
        };
        let provenance = locks.provenance(&one.location, &one.front).map(|it| Provenance { is_claim: true, ..it });
        let evidence = Evidence { provenance, ..Evidence::default() };
        Some(Context { source: source.to_owned(), evidence, install, folder: None })
    };
    Ok(vet::review(outcome, &examined, context, str::to_owned))
}

/// A notice of the files in an archive that belong to none of its units.
fn outside_any_skill(tree: &Tree, examined: &[Examined]) -> Option<String> {
    let is_outside = |path: &str| {
        !examined.iter().any(|one| paths::within(&one.location.dir, path)) && !path.starts_with("__MACOSX/")
    };
    let outside = tree.entries().iter().filter(|entry| is_outside(&entry.path)).count();
    let files = count(outside, "file");
    (outside > 0).then(|| {
        format!(
            "The archive also holds {files} outside any skill, read only if a client loads them or a skill uses them."
        )
    })
}

/// Whether an address means this skill. One that names none means them all.
fn is_meant(address: &Address, location: &Location, name: &str) -> bool {
    let Address::GitHub(Repository { skill: Some(meant), .. }) = address else { return true };
    meant == name || location.folder.as_ref() == Some(meant)
}

fn install_command(address: &Address, location: &Location, name: &str) -> String {
    let repository = match address {
        Address::ClawHub(listing) => return format!("openclaw skills install {}", listing.name()),
        Address::GitHub(repository) => repository,
    };
    if repository.reference.is_none() && repository.server == "https://github.com" {
        return format!("npx skills add {}/{} --skill {}", repository.owner, repository.name, shell_word(name));
    }
    let reference = repository.reference.as_deref().unwrap_or("HEAD");
    let page = format!("{}/tree/{reference}/{}", repository.page(), location.dir);
    format!("npx skills add {}", shell_word(page.trim_end_matches('/')))
}

pub fn of_address(typed: &str, address: &Address, vetter: Vetter<'_>) -> Result<Vec<Review>> {
    let fetched = match vetter.registries.fetch(address) {
        Ok(fetched) => fetched,
        Err(error) => {
            let Blocked { name, record } = error.downcast()?;
            return Ok(vec![Review::of_blocked(&name, typed, record)]);
        }
    };
    let (mut outcome, examined) = vetter.examine(&fetched.tree, &fetched.path);
    outcome.notices.extend(fetched.notices);
    let context = |one: &Examined, name: &str| {
        if !is_meant(&fetched.address, &one.location, name) {
            return None;
        }
        let command = install_command(&fetched.address, &one.location, name);
        let evidence = Evidence { record: Some(Ok(fetched.record.clone())), ..Evidence::default() };
        let source = if examined.len() > 1 {
            format!("{typed} ({})", paths::shown(&one.location.home))
        } else {
            typed.to_owned()
        };
        Some(Context { source, evidence, install: format!("Install with: {command}"), folder: None })
    };
    let reviews = vet::review(outcome, &examined, context, str::to_owned);
    ensure!(!reviews.is_empty(), "no such skill was found there");
    Ok(reviews)
}

/// A folder is read with its repository if that tracks it, else with its plugin, else alone.
fn surroundings(folder: &Path) -> (Option<Repo>, PathBuf) {
    let tracks = |repo: &Repo| {
        repo.root()
            .and_then(|root| Some(tree_path(folder.strip_prefix(root).ok()?)))
            .is_some_and(|inside| repo.tracks(&inside))
    };
    let repo = Repo::discover(if folder.is_dir() { folder } else { folder.parent().unwrap_or(folder) })
        .ok()
        .flatten()
        .filter(tracks);
    let plugin = || {
        folder
            .ancestors()
            .take(limits::VETTED_PLUGIN_LEVELS)
            .find(|above| plugin_files().any(|name| above.join(name).is_file()))
    };
    let root =
        repo.as_ref().and_then(Repo::root).unwrap_or_else(|| plugin().unwrap_or_else(|| project_of(folder)).to_owned());
    (repo, root)
}

fn of_folder(folder: &Path, typed: &str, vetter: Vetter<'_>) -> Result<Vec<Review>> {
    let Vetter { registries, lookup, .. } = vetter;
    let (repo, root) = surroundings(folder);
    let part = tree_path(folder.strip_prefix(&root)?);
    let mut tree = Tree::folder(root.clone(), vec![part.clone()]);
    tree.name.take_if(|_| repo.is_some());
    tree.set_aside_generated(Keeper::Stranger, |_| true);
    let (mut outcome, examined) = vetter.examine(&tree, &part);
    note_generated(&tree, &mut outcome);

    let top = root.ancestors().last().unwrap_or(&root);
    let whole = |path: &Path| tree_path(path.strip_prefix(top).unwrap_or(path));
    let (machine, here) = (Tree::folder(top.to_owned(), Vec::new()), whole(&current_folder()?));
    let locks = Locks::new(&machine);
    let mut records: BTreeMap<String, Result<Record, String>> = BTreeMap::new();
    let context = |one: &Examined, _: &str| {
        let location = Location {
            dir: whole(&root.join(&one.location.dir)).trim_end_matches('/').to_owned(),
            aliases: Vec::new(),
            ..one.location.clone()
        };
        let mut provenance = locks.provenance(&location, &one.front);
        // A lock file that came with the skill is the stranger's word, and not an installer's.
        if let Some(provenance) = &mut provenance {
            provenance.is_claim |= paths::within(&whole(folder), &provenance.record);
        }
        let checkout = repo.as_ref().and_then(|repo| checkout(repo, &tree, &one.location.home, registries));
        let address = origin(provenance.as_ref(), checkout.as_ref());
        let record = address.filter(|_| lookup == Lookup::Online).map(|address| {
            let look_up = || registries.look_up(address).map_err(|error| format!("{error:#}"));
            records.entry(format!("{address:?}")).or_insert_with(look_up).clone()
        });
        let source =
            paths::join(typed.trim_end_matches('/'), paths::below(&part, &one.location.home).unwrap_or_default());
        let is_plainly_a_path = source.starts_with(['.', '/', '~']) || Path::new(&source).is_absolute();
        let local = if is_plainly_a_path { source.clone() } else { format!("./{source}") };
        let install = format!("Install with: npx skills add {}", shell_word(&local));
        let folder = Some(root.join(&one.location.dir).components().collect());
        Some(Context { source, evidence: Evidence { record, checkout, provenance }, install, folder })
    };
    let shown = |path: &str| {
        if repo.is_some() { path.to_owned() } else { way_to(top, &here, &paths::join(&whole(&root), path)) }
    };
    Ok(vet::review(outcome, &examined, context, shown))
}

/// Where a skill on this machine is known to be from: by an installer's record, or as a clean clone.
fn origin<'a>(provenance: Option<&'a Provenance>, checkout: Option<&'a Checkout>) -> Option<&'a Address> {
    let installed_from = provenance.filter(|it| !it.is_claim).and_then(|it| it.address.as_ref());
    installed_from.or_else(|| checkout.filter(|it| it.is_clean)?.address.as_ref())
}

fn note_generated(tree: &Tree, outcome: &mut Outcome) {
    outcome.unread.extend(tree.summarise_generated());
    let folders = tree.generated().dependencies.iter().map(|found| format!("`{}`", paths::name(&found.folder)));
    let folders: BTreeSet<String> = folders.collect();
    if !folders.is_empty() {
        outcome.notices.push(visible(&format!(
            "The packages in {} were not read in full, only searched for proven harm. \
             If you did not install them yourself, delete them and install again.",
            join_and(folders)
        )));
    }
}

/// A folder itself. For a file, the folder that holds it or, as with `.claude`, its client's folder.
fn project_of(path: &Path) -> &Path {
    let is_hidden = |folder: &&Path| folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let top = path.ancestors().skip(1).take(limits::VETTED_PLUGIN_LEVELS).find(is_hidden).unwrap_or(path);
    top.parent().filter(|_| !path.is_dir()).unwrap_or(path)
}

fn checkout(repo: &Repo, tree: &Tree, dir: &str, registries: &Registries) -> Option<Checkout> {
    let (history, remote) = (repo.history(dir)?, repo.remote_url());
    let names = repo.root()?.read_dir().into_iter().flatten().flatten();
    Some(Checkout {
        history,
        address: remote.as_deref().and_then(|remote| registries.address(remote)),
        remote,
        is_clean: repo.has_all_committed(dir, tree, dir),
        has_licence_file: names.into_iter().any(|entry| is_licence_file(&entry.file_name().to_string_lossy())),
    })
}
