//! Tests of single instructions: their bytes against the assembler's, and what they do against
//! their meanings.

mod aliases;
mod bytes;
mod flags;
mod forms;
mod model;
mod probe;
mod samples;
mod sequence;

use crate::check::{Check, Need, Stage};
use crate::machine::Machine;
use crate::platform::Platform;
use crate::{Summary, Tested};
use bytes::Verdict;
use isel_tables::InstId;
use probe::Prober;
use samples::Sample;

/// The first sample of an instruction gets many trials, and watches every register.
const FIRST_TRIALS: usize = 40;
const TRIALS: usize = 8;
/// How many more samples run of each kind: plain, with shared registers, and assembled otherwise.
const MORE_SAMPLES: usize = 3;

/// The instructions that could not be compared, by the reason.
#[derive(Default)]
pub struct Census {
    without_meaning: Vec<InstId>,
    unassembled: Vec<InstId>,
}

pub fn checks<'r>(
    machine: &Machine<'r>,
    platform: &Platform,
    summary: &mut Summary,
) -> Tested<(Vec<Check<'r>>, Census)> {
    let mut all = samples::all(machine);
    let verdicts = bytes::compare(machine, platform, &mut all)?;
    let prober = Prober::new(machine)?;
    let (mut checks, mut census, mut errors, mut agreeing) =
        (prober.foundations(), Census::default(), Vec::new(), 0);
    for ((id, samples), verdicts) in all.iter().zip(&verdicts) {
        let first = samples.iter().position(|sample| prober.check(sample, 1, false).is_some());
        if let Some(first) = first {
            let wide = prober.check(&samples[first], FIRST_TRIALS, true);
            checks.extend(wide.or_else(|| prober.check(&samples[first], FIRST_TRIALS, false)));
            // An expansion may go wrong under any sharing, and an immediate at either end of its range.
            let more = |is_shared, count| {
                let kind = samples[first + 1..].iter().filter(move |it| it.is_shared == is_shared);
                kind.filter_map(|sample| prober.check(sample, TRIALS, false)).take(count)
            };
            checks.extend(more(
                false,
                MORE_SAMPLES * if samples[first].numbers().count() > 0 { 2 } else { 1 },
            ));
            checks
                .extend(more(true, if machine.is_pseudo(*id) { usize::MAX } else { MORE_SAMPLES }));
        } else if machine.meaning(*id).is_none() {
            census.without_meaning.push(*id);
        }

        // Where the assembler has other bytes, both must do the same.
        let mut reruns = Vec::new();
        for (sample, verdict) in samples.iter().zip(verdicts) {
            if let Verdict::Differs(difference) = verdict
                && !difference.must_be_equal
                && reruns.len() < 2 * MORE_SAMPLES
                && let Some(ours) = prober.check(sample, FIRST_TRIALS / 2, false)
            {
                let mut theirs =
                    Check { note: format!("{}\n{}", ours.note, difference.note()), ..ours.clone() };
                theirs.settings.format = difference.format;
                reruns.extend([Check { note: theirs.note.clone(), ..ours }, theirs]);
            }
        }
        let wrong = verdicts.iter().find_map(|verdict| match verdict {
            Verdict::Differs(it) if it.must_be_equal || reruns.is_empty() && it.has_same_size() => {
                Some(it)
            }
            _ => None,
        });
        errors.extend(wrong.map(|difference| difference.error(machine, *id)));
        if !reruns.is_empty() || verdicts.iter().any(|it| matches!(it, Verdict::Same)) {
            agreeing += 1;
        } else if !machine.is_pseudo(*id) {
            census.unassembled.push(*id);
        }
        checks.append(&mut reruns);
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    summary.count(agreeing, "instructions agree with the assembler");
    aliases::compare(machine, platform, summary)?;
    Ok((checks, census))
}

impl Sample {
    fn need(&self) -> Need {
        if self.is_guessed { Need::Optional } else { Need::Always }
    }
}

impl Census {
    pub fn report(&self, machine: &Machine<'_>, passed: &[Check<'_>], summary: &mut Summary) {
        let name = |&id: &InstId| machine.instruction(id).name;
        let passed = passed.iter().filter(|check| check.stage == Stage::Instructions);
        let ran = std::collections::BTreeSet::from_iter(
            passed.clone().filter_map(|check| Some(check.record?.name())),
        );
        let trials: usize = passed.map(|check| check.trials.len()).sum();
        summary.count(
            ran.len(),
            &format!("instructions do what their meanings say, in {trials} trials"),
        );
        let others = machine
            .instructions()
            .filter(|id| !self.without_meaning.contains(id) && !ran.contains(name(id)));
        summary.list(
            "the assembler's bytes for these cannot be compared",
            self.unassembled.iter().map(name),
        );
        summary.list("these have no meaning to run against", self.without_meaning.iter().map(name));
        summary.list("these cannot run alone", others.map(|id| name(&id)));
        let all =
            (isel_tables::GENERIC_INSTRUCTIONS.len()..machine.tables.instructions.len()).count();
        summary.count(
            all - machine.instructions().count(),
            "instructions need another -march or -mattr",
        );
    }
}
