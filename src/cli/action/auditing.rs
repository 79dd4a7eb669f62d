//! Audits the commits of an event, under the policy that their author deserves.

use anyhow::{Result, ensure};

use super::settings::Settings;
use super::{judge, org_config};
use crate::audit::{self, Asking, Comparing, Outcome, PolicyFrom, Selection};
use crate::cli::org;
use crate::cli::target::require_paths;
use crate::github::History;
use crate::github::approval::Approvals;
use crate::github::event::{Commits, Event};
use crate::net::Prober;
use crate::net::github::Api;
use crate::source::Tree;
use crate::text::paths;
use crate::unit::Layout;

pub fn audit(
    history: &mut History,
    commits: &Commits,
    event: &Event,
    api: Option<&Api>,
    settings: &Settings,
) -> Result<Outcome> {
    let mut tree_of = |commit| {
        let mut tree = history.tree(commit)?;
        tree.owner = crate::source::repository_owner(&settings.repository).map(str::to_owned);
        anyhow::Ok(tree)
    };
    let (head, selection) = (tree_of(commits.head)?, &settings.selection);
    let prober = settings.online.then(|| Prober::new(&[])).transpose()?;
    require_own_cache(settings, &head)?;
    let judge = judge::choose(settings, event)?;
    let asking = Asking { prober: prober.as_ref(), judge: judge.as_ref() };
    let base = commits.base.map(&mut tree_of).transpose()?;
    let tip = commits.tip.filter(|tip| Some(*tip) != commits.base).map(tree_of).transpose()?;
    require_paths(selection, &[&head, base.as_ref().unwrap_or(&head)])?;
    let under_review = event.pull().and(tip.as_ref().or(base.as_ref()));
    org_config::read(settings, under_review.unwrap_or(&head), &head)?;
    let (mut outcome, notice) = match &base {
        Some(base) => {
            let tip = tip.as_ref().unwrap_or(base);
            let (policy, notice) = whose_policy(event, api, &settings.repository, commits, [base, tip, &head], history);
            let (head, org) = (&head, org::config());
            let comparing = Comparing {
                base,
                tip,
                is_staged: false,
                head,
                selection,
                policy,
                org,
                whole: true,
                asking,
                cache: None,
            };
            (audit::compare(&comparing)?, notice)
        }
        None => (audit_whole(&head, selection, asking)?, None),
    };
    head.require_intact()?;
    outcome.close(judge.as_ref());
    outcome.notices.extend(commits.notice.clone().into_iter().chain(notice));
    Ok(outcome)
}

fn audit_whole(head: &Tree, selection: &Selection, asking: Asking<'_>) -> Result<Outcome> {
    let policy = audit::read_policy(head, org::config())?;
    let layout = Layout::find(head, &policy.config);
    audit::require_roots(head, &layout, &policy.config)?;
    Ok(audit::audit(head, layout, &policy, selection, audit::Detail::Measurements, asking))
}

/// A change that could write to the cache could answer for the judge.
fn require_own_cache(settings: &Settings, head: &Tree) -> Result<()> {
    let Some(folder) = settings.judging.judge_cache.as_ref().and_then(|folder| settings.inside(folder)) else {
        return Ok(());
    };
    let is_committed = head.is_folder(&folder) || paths::ancestors(&folder).any(|above| head.get(above).is_some());
    ensure!(
        !is_committed,
        "the input `judge-cache` is `{}`, where the commit has files of its own; remove them, or choose another folder",
        paths::shown(&folder)
    );
    Ok(())
}

/// A stranger's decisions count only once someone with write access has approved them. The config may ask
/// the same of everyone's decisions on security.
fn whose_policy(
    event: &Event,
    api: Option<&Api>,
    repository: &str,
    commits: &Commits,
    [before, tip, after]: [&Tree; 3],
    history: &mut History,
) -> (PolicyFrom, Option<String>) {
    let Some(((number, _), base)) = event.pull().zip(commits.tip.or(commits.base)) else {
        return (PolicyFrom::Author, None);
    };
    let [before, after] = [before, after].map(|tree| audit::read_decisions(tree).unwrap_or_default());
    let added: Vec<_> = after.since(&before).collect();
    let is_own = event.is_from(repository);
    let needs_approval = || audit::read_policy(tip, org::config()).map_or(true, |it| it.config.decisions.approval);
    if added.is_empty() || is_own && !needs_approval() {
        return (PolicyFrom::TrustedDecisions, None);
    }
    let approvals = api.map(|api| Approvals {
        api,
        repository,
        number,
        base,
        author: event.author(),
        bars_contributors: needs_approval(),
    });
    let notice = match approvals.map_or(Ok(false), |approvals| approvals.cover(&added, history)) {
        Ok(true) => return (PolicyFrom::ApprovedDecisions, None),
        Ok(false) if is_own => return (PolicyFrom::TrustedDecisions, None),
        Err(failure) if is_own => {
            let notice = format!("The approvals cannot be read ({failure}). The token needs `pull-requests: read`.");
            return (PolicyFrom::TrustedDecisions, Some(crate::text::visible(&notice)));
        }
        Ok(false) => {
            "A fork's decisions count once someone with write access approves them. A force push needs a new approval."
                .to_owned()
        }
        Err(failure) => format!(
            "This fork's decisions were not counted, since its approvals cannot be read ({failure}). \
             The token needs `pull-requests: read`."
        ),
    };
    (PolicyFrom::Base, Some(crate::text::visible(&notice)))
}
