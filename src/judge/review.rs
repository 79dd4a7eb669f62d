//! The steps of a review: look up what is known, ask about the rest, and work all of it into the findings.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::answer::Answer;
use super::cache::Reading;
use super::case::{Case, Readings, Said};
use super::confirmed::{Confirmed, Harm};
use super::findings::{self, Lowering};
use super::input::JudgeInput;
use super::page::{Page, Task};
use super::reply::Gap;
use super::request::{Question, Request};
use super::{Judge, withheld};
use crate::finding::{Finding, Id, Owner};
use crate::policy::Config;

const QUICK: &str = "the quick mode reads only what the offline rules flag";

/// A request with its answer, or why it has none.
type Asked = (Request, Result<Answer, Gap>);

impl Judge {
    /// Asks about each unit, and works the answers into the engine's `findings`. Gives why it left any unit
    /// unfinished, by the unit's folder.
    pub fn review(
        &self,
        inputs: &[JudgeInput],
        findings: &mut Vec<Finding>,
        config: &Config,
    ) -> BTreeMap<String, String> {
        let mut by_unit: FxHashMap<&Owner, Vec<Finding>> = inputs.iter().map(|it| (&it.owner, Vec::new())).collect();
        for found in std::mem::take(findings) {
            match found.skill.as_ref().and_then(|owner| by_unit.get_mut(owner)) {
                Some(own) => own.push(found),
                None => findings.push(found),
            }
        }
        let mut cases: Vec<Case<'_>> = inputs.iter().map(|input| Case::new(input, &by_unit[&input.owner])).collect();
        cases.sort_by_cached_key(Case::priority);

        let readings = &mut *self.readings.lock();
        self.look_up(&cases, readings);
        self.look_up_released(&cases, readings);
        self.ask_the_rest(&cases, readings);

        let mut harms = BTreeMap::new();
        for case in &cases {
            case.note_harm(readings, &mut harms);
        }
        if self.settings.keeps_harm {
            self.put_on_record(&harms);
        }
        let lowering = if self.settings.may_lower { Lowering::Allowed } else { Lowering::Refused };
        let (said, mut unfinished) = (Said { readings, harms: &harms, lowering }, BTreeMap::new());
        for case in &cases {
            let (input, gaps) = (case.input, self.note_gaps(case, readings));
            let mut own = by_unit.remove(&input.owner).unwrap_or_default();
            case.apply(&said, &mut own, config);
            if gaps.iter().any(|gap| gap.is_over_budget) {
                own.extend(findings::over_budget(&input.owner, &input.entry));
            }
            findings.append(&mut own);
            unfinished.extend(gaps.into_iter().next().map(|gap| (input.owner.dir.clone(), gap.why)));
        }
        unfinished
    }

    fn put_on_record(&self, harms: &BTreeMap<Id, Harm>) {
        let confirmed = Confirmed::open();
        for (digest, harm) in harms {
            if let Err(error) = confirmed.record(*digest, harm) {
                self.judgement.lock().unrecorded = Some(error.to_string());
            }
        }
    }

    /// `vet` asks all that an audit does, so its reading serves both.
    fn look_up(&self, cases: &[Case<'_>], readings: &mut Readings) {
        for case in cases {
            let pages = case.input.pages.iter().map(|page| (page.key(case.input.task), Some(page.key(Task::Vet))));
            for (key, other) in pages.chain(case.candidates.iter().map(|found| (case.candidate_key(found), None))) {
                if readings.contains_key(&key) {
                    continue;
                }
                let kept = self.cache.reading(key).or_else(|| self.cache.reading(other?));
                if let Some(reading) = kept.filter(|it| !it.requests.iter().any(|id| self.has_other_answer(id))) {
                    self.count_cached(&reading.requests);
                    readings.insert(key, reading);
                }
            }
        }
    }

    fn look_up_released(&self, cases: &[Case<'_>], readings: &mut Readings) {
        if !self.cache.has_released_answers() {
            return;
        }
        let is_open =
            |case: &&Case<'_>| case.input.sendable().any(|it| !readings.contains_key(&it.key(case.input.task)));
        let answered: Vec<_> = (cases.par_iter().filter(is_open))
            .filter_map(|case| {
                let question = case.released_question();
                let requests = question.requests(self.settings.request_tokens).into_iter();
                let asked = requests.map(|it| self.cache.released_answer(&it.id).map(|answer| (it, Ok(answer))));
                Some((case, asked.collect::<Option<Vec<Asked>>>()?, question))
            })
            .collect();
        for (case, asked, question) in answered {
            self.count_cached(asked.iter().map(|(request, _)| &request.id));
            self.learn(case, &question, &asked, readings);
        }
    }

    fn ask_the_rest(&self, cases: &[Case<'_>], readings: &mut Readings) {
        let mut taken = FxHashSet::default();
        let mut take = |key: Id| !readings.contains_key(&key) && taken.insert(key);
        let plans: Vec<_> =
            cases.iter().filter_map(|case| Some((case, case.plan(self.settings.is_quick, &mut take)?))).collect();
        let (questions, requests): (Vec<_>, Vec<Vec<Request>>) = (plans.into_par_iter())
            .map(|(case, plan)| {
                let question = plan.question();
                let requests = question.requests(self.settings.request_tokens);
                ((case, question), requests)
            })
            .unzip();
        let mut answers = self.answers(&requests.iter().flatten().collect::<Vec<_>>()).into_iter();
        for ((case, question), requests) in questions.into_iter().zip(requests) {
            let asked: Vec<Asked> = requests.into_iter().zip(&mut answers).collect();
            self.learn(case, &question, &asked, readings);
        }
    }

    /// Shares the answers about one unit out among its files and candidates.
    fn learn(&self, case: &Case<'_>, question: &Question<'_>, asked: &[Asked], readings: &mut Readings) {
        let (task, mut new) = (case.input.task, Readings::default());
        let pages: Vec<&Page> = question.pages.iter().map(|(page, _)| *page).collect();
        let keys: FxHashMap<&str, Id> = pages.iter().map(|page| (page.path.as_str(), page.key(task))).collect();
        for (request, answer) in asked {
            let candidates = question.candidates.iter().filter(|found| request.candidates.contains(&found.id));
            let candidates = candidates.map(|found| (case.candidate_key(found), Some(found.id)));
            for (key, id) in request.paths.iter().map(|path| (keys[path.as_str()], None)).chain(candidates) {
                let reading = new.entry(key).or_default();
                reading.requests.insert(request.id.clone());
                match answer {
                    Ok(answer) => reading.opinion = id.and_then(|id| answer.opinion(id)),
                    Err(gap) => reading.gap = Some(gap.clone()),
                }
            }
            for flag in answer.iter().flat_map(|answer| answer.flags(&pages, task)) {
                match flag {
                    Some((page, flag)) => new.entry(page.key(task)).or_default().flags.push(flag),
                    None => self.judgement.lock().discarded += 1,
                }
            }
        }
        // Until all of a unit is answered, only the answers are kept, so that its other requests stay as they are.
        let is_complete = asked.iter().all(|(_, answer)| answer.is_ok());
        for (key, reading) in new {
            let known = readings.entry(key).or_insert_with(|| Reading { flags: Vec::new(), ..reading.clone() });
            if reading.gap.is_none() {
                known.gap = None;
            }
            known.flags.extend(reading.flags);
            if is_complete {
                self.cache.keep_reading(key, known);
            }
        }
    }

    /// Lists the unit's files that were not judged in full, and gives the reasons.
    fn note_gaps(&self, case: &Case<'_>, readings: &Readings) -> BTreeSet<Gap> {
        let (input, mut gaps) = (case.input, Vec::new());
        for page in input.sendable() {
            let gap =
                readings.get(&page.key(input.task)).map_or_else(|| Some(Gap::because(QUICK)), |it| it.gap.clone());
            gaps.extend(gap.map(|gap| (&page.path, gap)));
        }
        for found in &case.candidates {
            let gap = readings.get(&case.candidate_key(found)).and_then(|reading| reading.gap.clone());
            gaps.extend(gap.map(|gap| (&found.place.path, gap)));
        }
        gaps.extend(input.partly_seen.iter().map(|path| (path, Gap::because(withheld::REASON))));
        let mut judgement = self.judgement.lock();
        for (path, gap) in &gaps {
            judgement.leave_out(path, &gap.why);
        }
        gaps.into_iter().map(|(_, gap)| gap).collect()
    }
}
