//! An organisation's config, which a repository's own can tighten and cannot loosen.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Budgets, Config, Level};
use crate::finding::{Category, Finding, Id, Tier};
use crate::policy::allow::List;
use crate::policy::{Invalid, globs};
use crate::text::{Text, join_and};

#[derive(Debug)]
pub struct Org {
    pub config: Config,
    /// Of its text.
    pub digest: Id,
    /// The rules whose findings nothing in a repository can excuse.
    required: BTreeSet<String>,
    /// Those, the security rules and any other that it gives a tier. A repository can only raise them.
    enforced: BTreeSet<String>,
    /// The keys of the budgets that it sets.
    budgets: Vec<String>,
}

/// The two configs that one was made of.
#[derive(Clone, Debug)]
pub(super) struct Layers {
    pub org: Arc<Org>,
    pub own: Config,
}

impl Org {
    pub fn parse(bytes: Vec<u8>, built_in: &[(&str, Category)]) -> Result<Self, Invalid> {
        let config = Config::parse(bytes.clone(), built_in)?;
        let text = Text::decode(bytes).unwrap_or_default();
        let table: toml::Table = text.as_str().parse().unwrap_or_default();
        let budgets = table.get("budgets").and_then(toml::Value::as_table);

        let lists = List::ALL.into_iter().filter(|&list| config.allow.has(list)).map(List::rule);
        let customs = config.custom.iter().map(|custom| custom.id);
        let raised = config.rules.iter().filter(|(_, level)| matches!(level, Level::Must | Level::Should));
        let required = lists.chain(config.require.rules()).chain(customs).map(str::to_owned);
        let required: BTreeSet<String> = required.chain(raised.map(|(id, _)| id.clone())).collect();

        let security = built_in.iter().filter(|(_, category)| *category == Category::Security);
        let mut enforced: BTreeSet<String> = security.map(|(id, _)| (*id).to_owned()).collect();
        enforced.extend(required.iter().chain(config.rules.keys()).cloned());
        Ok(Self {
            digest: Id::of([text.as_str()]),
            budgets: budgets.into_iter().flat_map(toml::Table::keys).cloned().collect(),
            config,
            required,
            enforced,
        })
    }

    pub fn requires(&self, rule: &str) -> bool {
        self.required.contains(rule)
    }

    pub fn enforces(&self, rule: &str) -> bool {
        self.enforced.contains(rule)
    }

    /// Whether `finding` fails a run, whatever tier that was told to fail on.
    pub fn is_failed_by(&self, finding: &Finding) -> bool {
        finding.tier == Tier::Must && self.enforces(finding.rule)
    }

    fn budgets_for(&self, own: Budgets) -> Budgets {
        let usual = Budgets::default();
        let choose = |key: &str, of: fn(&Budgets) -> usize| {
            if !self.budgets.iter().any(|set| set == key) {
                of(&own)
            } else if of(&own) == of(&usual) {
                of(&self.config.budgets)
            } else {
                of(&self.config.budgets).min(of(&own))
            }
        };
        Budgets {
            body_tokens: choose("body-tokens", |budgets| budgets.body_tokens),
            body_lines: choose("body-lines", |budgets| budgets.body_lines),
            context_tokens: choose("context-tokens", |budgets| budgets.context_tokens),
        }
    }
}

impl Layers {
    pub fn tier(&self, rule: &str, usual: Tier) -> Option<Tier> {
        let (floor, own) = (self.org.config.tier(rule, usual), self.own.tier(rule, usual));
        if !self.org.enforces(rule) {
            own
        } else if self.own.rules.contains_key(rule) {
            floor.max(own)
        } else {
            floor
        }
    }
}

impl Config {
    /// What holds in a repository that has this config, and that of `org` above it.
    pub fn under(self, org: Option<&Arc<Org>>) -> Self {
        let Some(org) = org else { return self };
        // The trusted hosts and the scope are the org's, and so is whatever is not set here.
        let mut both = org.config.clone();
        both.widen_scope_by(&self);
        // A further client is no tightening, since a flaw that it puts up with is no longer a MUST.
        both.clients = both.clients.or_else(|| self.clients.clone());
        both.budgets = org.budgets_for(self.budgets);
        both.decisions = both.decisions.with(self.decisions);
        both.require.tighten(&self.require);
        let is_new = |id: &str| org.config.custom.iter().all(|custom| custom.id != id);
        both.custom.extend(self.custom.iter().filter(|custom| is_new(custom.id)).cloned());
        both.ignore = self.ignore.iter().filter(|ignore| !org.enforces(&ignore.rule)).cloned().collect();
        for (id, level) in self.rules.iter().filter(|(id, level)| !org.enforces(id) || **level == Level::Must) {
            both.rules.insert(id.clone(), *level);
        }
        both.layers = Some(Box::new(Layers { org: Arc::clone(org), own: self }));
        both
    }

    /// A repository can ask for more to be audited.
    fn widen_scope_by(&mut self, own: &Self) {
        if !self.roots.is_empty() {
            self.roots.extend_from_slice(&own.roots);
            self.rooted = globs::of_folders(&self.roots).expect("each was compiled when it was read");
        }
        self.units.extend(own.units.iter().filter(|(_, is_on)| **is_on));
    }

    pub fn org(&self) -> Option<&Arc<Org>> {
        self.layers.as_ref().map(|layers| &layers.org)
    }

    /// The repository's config as it is written.
    pub fn own(&self) -> &Self {
        self.layers.as_ref().map_or(self, |layers| &layers.own)
    }

    /// The org's config if there is one, and then the repository's.
    pub fn each(&self) -> impl Iterator<Item = &Self> {
        self.org().map(|org| &org.config).into_iter().chain([self.own()])
    }

    /// Says which of the repository's settings would loosen the org's config, and so do nothing.
    pub fn overruled(&self) -> Option<String> {
        let Layers { org, own } = self.layers.as_deref()?;
        let mut settings = Vec::new();
        for id in own.rules.keys().chain(own.plausible.keys()) {
            let usual = if own.rules.contains_key(id) { Tier::Must } else { Tier::Should };
            if own.tier(id, usual) < self.tier(id, usual) {
                settings.push(format!("the tier of `{id}`"));
            }
        }
        let ignores = own.ignore.iter().filter(|ignore| org.enforces(&ignore.rule));
        settings.extend(ignores.map(|ignore| format!("the `[[ignore]]` for `{}`", ignore.rule)));
        let namesakes = own.custom.iter().filter(|custom| org.config.custom.iter().any(|it| it.id == custom.id));
        settings.extend(namesakes.map(|custom| format!("the custom rule `{}`", custom.id)));
        if own.trusted_hosts.iter().any(|host| !self.trusted_hosts.contains(host)) {
            settings.push("`trusted-hosts`".to_owned());
        }
        if own.clients.is_some() && own.clients != self.clients {
            settings.push("`clients`".to_owned());
        }
        (!settings.is_empty()).then(|| format!("The org config overrules {}.", join_and(settings)))
    }
}
