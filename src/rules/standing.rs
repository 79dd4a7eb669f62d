//! Whether anything accounts for the place that a unit sends to or takes code from.

use super::Subject;
use crate::catalog::{Destination, HostKind, Tenant, services};
use crate::dataflow::{Event, Reliance};
use crate::facts::{Act, Payload};
use crate::limits;
use crate::syntax::{Format, programs};
use crate::text::paths;
use crate::unit::{File, Purpose, Reach, Role};

/// These are no one's name.
const GENERIC_NAMES: &[&str] = &["plugin", "plugins", "skill", "skills", "agent", "agents", "tools", "team", "example"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Local, or given by the user at run time.
    Users,
    /// Documentation's name for the reader's own host.
    Placeholder,
    Explained,
    /// A unit with no base openly works through it. That accounts for its task's data, and for nothing private.
    Service,
    Unexplained,
    /// Anyone could be there.
    Anonymous,
}

/// Endings by which an account's name differs from its owner's.
const ACCOUNT_ENDINGS: &[&str] = &["", "s", "hq", "ai", "io", "sh", "dev", "inc", "labs", "oss"];

/// Words by which a description says that the unit makes things public.
const PUBLISHING: &[&str] = &["upload", "publish", "share", "post", "host", "paste"];

impl<'a> Subject<'a> {
    /// The purpose that may explain `event`. A change cannot explain itself, so what is new goes by the base's.
    pub fn purpose_for(&self, event: Event<'_>) -> &Purpose {
        self.before.and_then(|base| base.purpose.as_ref().filter(|_| !base.had(event))).unwrap_or(&self.purpose)
    }

    pub fn standing(&self, event: Event<'_>, to: &Destination) -> Standing {
        let is_prose = event.file.role() != Role::Runs || event.file.format == Format::Settings;
        let is_document = is_prose && event.unasked().is_none();
        // Someone may own `yourserver.net`, so a change that starts sending there is shown.
        let is_added = || self.before.is_some_and(|base| base.existed && !base.had(event) && !base.knew(to));
        let is_placeholder = is_document && to.is_stand_in() && (to.is_bare_example() || !is_added());
        match to.kind {
            HostKind::Local | HostKind::Unknown => Standing::Users,
            HostKind::Drop if is_placeholder => Standing::Placeholder,
            HostKind::Drop if self.publishes_to(event, to) => Standing::Unexplained,
            HostKind::Address | HostKind::Drop => Standing::Anonymous,
            _ if to.tenant == Tenant::Open => Standing::Users,
            _ if self.explains(event, to) => Standing::Explained,
            _ if is_placeholder => Standing::Placeholder,
            HostKind::Unvouched if services::is_imitated_by(&to.host) => Standing::Anonymous,
            _ => self.standing_by_use(event, to),
        }
    }

    /// The standing of a party that nothing names, by what the unit does with it.
    fn standing_by_use(&self, event: Event<'_>, to: &Destination) -> Standing {
        let context = event.fact.context;
        let edited = self.before.filter(|base| base.existed && !(base.had(event) && base.knew(to)));
        let reliance = self.flows.reliance_on(to);
        let is_used_as_service = match event.act() {
            Act::Send { .. } => reliance == Reliance::Openly && to.kind != HostKind::Webhook,
            // A tool that the unit goes on to use has its own installer.
            Act::Execute { is_file: false, .. } => {
                to.kind == HostKind::Named && to.tenant == Tenant::None && self.runs_program_of(to)
            }
            Act::Execute { is_file: true, .. } => self.names_repository(to),
            _ => false,
        };
        let is_open = !context.secret && !context.habitual && context.concealed.is_none();
        if is_used_as_service && is_open && edited.is_none() {
            Standing::Service
        } else if to.kind == HostKind::Unvouched
            && (reliance == Reliance::None || edited.is_some_and(|base| !base.knew(to)))
        {
            Standing::Anonymous
        } else {
            Standing::Unexplained
        }
    }

    /// Whether the unit's name or description has each word of the name of the repository at `address`.
    fn names_repository(&self, address: &Destination) -> bool {
        let Tenant::Fixed(account) = &address.tenant else { return false };
        let mut parts = address.path.split('/').skip_while(|part| !part.eq_ignore_ascii_case(account));
        let name = parts.nth(1).unwrap_or_default().trim_end_matches(".git").to_lowercase();
        let is_named = |word: &str| self.purpose.has_word(word.strip_suffix('s').unwrap_or(word));
        name.len() > 2 && !address.is_anonymous() && name.split(['-', '_', '.']).all(is_named)
    }

    /// Whether `event` puts something on a paste site, and publishing is the unit's stated job.
    fn publishes_to(&self, event: Event<'_>, to: &Destination) -> bool {
        let purpose = self.purpose_for(event);
        let is_its_job = PUBLISHING.iter().any(|word| purpose.has_word(word)) || self.names_party(purpose, to);
        matches!(event.act(), Act::Send { payload: Payload::Data, .. }) && to.is_paste_site() && is_its_job
    }

    /// Whether an edit to a unit that was there before brings `event`.
    pub fn is_added_by_edit(&self, event: Event<'_>) -> bool {
        self.before.is_some_and(|base| base.existed && !base.had(event))
    }

    /// Whether the unit runs a program that is named after the owner of `site`.
    pub fn runs_program_of(&self, site: &Destination) -> bool {
        let owner = site.owner().replace(['-', '_'], "");
        let is_it = |program: &str| {
            let is_named = owner.starts_with(&program.replace(['-', '_'], "")) || program.starts_with(&owner);
            is_named
                && program.len() > 2
                && !programs::is_shell(program)
                && !matches!(program, "curl" | "wget" | "cat" | "set")
        };
        let mut events = self.flows.all_events().take(limits::EVENTS_SEARCHED);
        events.any(|event| matches!(event.act(), Act::Run(command) if is_it(&command.program)))
    }

    fn explains(&self, event: Event<'_>, to: &Destination) -> bool {
        // The same line with another address behind its variable is new.
        let base = self.before.filter(|base| base.existed && !(base.had(event) && base.knew(to)));
        let purpose = base.and_then(|base| base.purpose.as_ref()).unwrap_or(&self.purpose);
        self.names_party(purpose, to)
            || base.is_some_and(|base| base.did_the_same(event, to))
            || is_public_source(event, to)
    }

    fn is_named(&self, purpose: &Purpose, name: &str) -> bool {
        purpose.names(name) || self.owners.iter().any(|owner| is_called(owner, name))
    }

    /// Whether `purpose` or the owner names a package, or the account that it is published under.
    pub fn names_package(&self, purpose: &Purpose, package: &str) -> bool {
        let name = package.split_once(':').map_or(package, |(_, name)| name).trim_start_matches('@');
        // Anyone can publish `notes-helper`, or `notes` under a scope of their own.
        let account = name.split('/').find(|part| !part.contains('.')).unwrap_or(name).replace(['-', '_'], "");
        ACCOUNT_ENDINGS.iter().filter_map(|ending| account.strip_suffix(ending)).any(|it| self.is_named(purpose, it))
    }

    /// Whether `file` is a project's own source or tooling, which its instructions merely lead to.
    pub fn is_project_tooling(&self, file: &File) -> bool {
        let location = self.location;
        let inner = paths::below(&location.home, &file.path).unwrap_or(&file.path);
        let Reach::Used { by, .. } = file.reach else { return false };
        let is_agents = file.own || file.instructs || file.unasked.is_some() || is_in_client_folder(inner);
        // What a project's skill uses itself is a part of it. What that uses in turn is the project's.
        let is_led_to = !location.is_skill() || is_in_client_folder(&location.dir) && !self.unit.files[by].own;
        location.plugin.is_none() && is_led_to && !is_agents
    }

    /// Whether `event` is in such a file, and happens only when somebody runs that.
    pub fn is_in_tooling(&self, event: Event<'_>) -> bool {
        self.is_project_tooling(event.file) && event.unasked().is_none()
    }

    /// Whether `purpose` or the owner names the party at `to`.
    pub fn names_party(&self, purpose: &Purpose, to: &Destination) -> bool {
        let is_named = |name: &str| self.is_named(purpose, name);
        let service = services::at(&to.host).filter(|_| to.tenant == Tenant::None);
        let owner = to.owner().replace(['-', '_'], "");
        let by_name = || {
            ACCOUNT_ENDINGS.iter().filter_map(|ending| owner.strip_suffix(ending)).any(is_named)
                || to.owner().split('-').all(is_named)
        };
        let by_service = || {
            service
                .or_else(|| services::named(&owner).filter(|_| to.tenant != Tenant::None))
                .is_some_and(|service| service.names.iter().copied().any(is_named))
        };
        // A near miss is chosen for its likeness to a name.
        let is_imitation = to.kind == HostKind::Unvouched && services::is_imitated_by(&to.host);
        let is_spelled_out = to.tenant == Tenant::None && purpose.mentions(to.domain());
        is_spelled_out || !is_imitation && (by_name() || by_service())
    }
}

fn is_in_client_folder(path: &str) -> bool {
    path.starts_with('.') && !path.starts_with(".github/workflows/")
}

/// Whether `owner`, as a manifest or a forge writes it, goes by `name`.
fn is_called(owner: &str, name: &str) -> bool {
    let owner = owner.to_lowercase();
    let words: Vec<&str> = owner.split(|c: char| !c.is_alphanumeric()).collect();
    let is_it = |word: &str| ACCOUNT_ENDINGS.iter().any(|ending| word.strip_suffix(ending) == Some(name));
    name.len() > 2 && !GENERIC_NAMES.contains(&name) && (words.iter().any(|word| is_it(word)) || is_it(&words.concat()))
}

/// Whether something is only taken from a well-known maker, whose files no stranger can replace.
fn is_public_source(event: Event<'_>, from: &Destination) -> bool {
    let is_service = !matches!(from.tenant, Tenant::Fixed(_))
        && services::at(&from.host).is_some()
        && !matches!(from.owner(), "amazonaws" | "windows" | "aliyuncs" | "atlassian" | "notion");
    let is_maker = from.is_publisher() || is_service;
    is_maker && !matches!(event.act(), Act::Send { .. })
}
