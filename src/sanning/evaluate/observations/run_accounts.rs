//! Compares each runner's closing record with the records of its run (run records spec §3).

use super::{Case, Observer, SignedRecord};
use crate::crypto::Digest;
use crate::crypto::ed25519::PublicKey;
use crate::report::{Flag, Hex32};
use crate::sanning::parse::runner::{ListedRecord, RunnerRecord};
use crate::sanning::resolve::RecordContext;
use crate::util::group::group_by_key;
use crate::util::hash_table::{HashMap, HashSet};
use crate::util::text::{format_count, format_truncated_list, truncate_text};

/// A signer, an event id and a payload hash. `None` matches any value.
type RecordPattern<'a> = (Option<PublicKey>, &'a str, Option<Digest>);

/// A run with exactly one well-formed closing record.
struct ClosedRun<'a> {
    closing: RecordContext<'a>,
    runner_key: PublicKey,
    agent_key: Option<PublicKey>,
    listed: &'a [ListedRecord],
}

pub(super) fn observe_run_accounts(case: &Case<'_>, signed: &[SignedRecord<'_>], observer: &mut Observer<'_>) {
    let agent_keys = find_agent_keys(signed);
    let runs = find_closed_runs(signed, &agent_keys, observer);
    if runs.is_empty() {
        return;
    }
    let items: Vec<_> = case.evidence.iter_records().filter(|item| item.entry.envelope.is_valid()).collect();
    observe_absent_records(&runs, &items, observer);
    observe_unlisted_records(&runs, &items, &agent_keys, observer);
}

/// Maps each runner key to its agent key. Only an opening record signed by the runner key that it names counts.
fn find_agent_keys(signed: &[SignedRecord<'_>]) -> HashMap<PublicKey, PublicKey> {
    let get_keys = |(_, signed): &SignedRecord<'_>| match signed.record.runner.as_deref()? {
        RunnerRecord::Opening { runner_key, agent_key } if *runner_key == signed.signer => {
            Some((*runner_key, *agent_key))
        }
        _ => None,
    };
    signed.iter().filter_map(get_keys).collect()
}

/// Flags each run whose closing record is malformed or repeated, and returns the other closed runs.
fn find_closed_runs<'a>(
    signed: &[SignedRecord<'a>],
    agent_keys: &HashMap<PublicKey, PublicKey>,
    observer: &mut Observer<'_>,
) -> Vec<ClosedRun<'a>> {
    // An agent can give its own record any event type, so a closing record under an agent key closes no run.
    let ignored_keys: HashSet<_> = agent_keys.values().filter(|key| !agent_keys.contains_key(*key)).collect();
    let mut fingerprints = HashSet::default();
    let closings = signed.iter().filter_map(|(item, signed)| {
        let RunnerRecord::Closing(listed) = signed.record.runner.as_deref()? else { return None };
        let is_counted =
            !ignored_keys.contains(&signed.signer) && fingerprints.insert(item.entry.envelope.get_fingerprint());
        is_counted.then_some((signed.signer, (*item, listed)))
    });
    let mut runs = Vec::new();
    for (runner_key, closings) in group_by_key(closings) {
        let problem = match closings.as_slice() {
            [(closing, Ok(listed))] => {
                let agent_key = agent_keys.get(&runner_key).copied();
                runs.push(ClosedRun { closing: *closing, runner_key, agent_key, listed });
                continue;
            }
            [(_, Err(member))] => format!("a closing record with a malformed {member}"),
            _ => format!("{} for one run", format_count(closings.len(), "closing record")),
        };
        let detail = format!("The runner, {}, signed {problem}.", observer.keys.format_name(Hex32(runner_key)));
        let items: Vec<_> = closings.iter().map(|(item, _)| *item).collect();
        add_flag(&items, detail, observer);
    }
    runs
}

fn observe_absent_records(runs: &[ClosedRun<'_>], items: &[RecordContext<'_>], observer: &mut Observer<'_>) {
    let mut present: HashSet<RecordPattern<'_>> = HashSet::default();
    for item in items {
        let (Some(id), envelope) = (item.entry.get_id(), &item.entry.envelope) else { continue };
        for key in [envelope.key, None] {
            present.extend([(key, id, envelope.payload_hash), (key, id, None)]);
        }
    }
    for run in runs {
        // Without an agent key, a listed record may have any signer.
        let is_present = |record: &ListedRecord| {
            let has_signer = |key| present.contains(&(key, record.event_id.as_str(), record.payload_hash));
            has_signer(Some(run.runner_key)) || has_signer(run.agent_key)
        };
        let absent: Vec<_> = run.listed.iter().filter(|record| record.is_acknowledged && !is_present(record)).collect();
        if !absent.is_empty() {
            let detail = format!(
                "{} closes a run and lists {}, which no pack holds as listed.",
                run.closing.format_name(),
                format_truncated_list(absent.iter().map(|record| truncate_text(&record.event_id)))
            );
            add_flag(&[run.closing], detail, observer);
        }
    }
}

/// A key may serve several runs, so a record is unlisted only if all of them are closed and none lists it.
fn observe_unlisted_records(
    runs: &[ClosedRun<'_>],
    items: &[RecordContext<'_>],
    agent_keys: &HashMap<PublicKey, PublicKey>,
    observer: &mut Observer<'_>,
) {
    let runner_keys: HashSet<_> = runs.iter().map(|run| run.runner_key).collect();
    let mut closed_keys: HashSet<_> = runs.iter().filter_map(|run| run.agent_key).collect();
    for (_, agent_key) in agent_keys.iter().filter(|(runner_key, _)| !runner_keys.contains(*runner_key)) {
        closed_keys.remove(agent_key);
    }
    let mut listed: HashSet<RecordPattern<'_>> = HashSet::default();
    for run in runs {
        for key in [Some(run.runner_key), run.agent_key] {
            listed.extend(run.listed.iter().map(|record| (key, record.event_id.as_str(), record.payload_hash)));
        }
    }
    let unlisted = items.iter().filter_map(|item| {
        let (envelope, id) = (&item.entry.envelope, item.entry.get_id().unwrap_or_default());
        let key = envelope.key?;
        let is_run_record = match item.entry.record.as_ref().and_then(|record| record.runner.as_deref()) {
            Some(RunnerRecord::Closing(_)) => false,
            Some(_) => runner_keys.contains(&key),
            None => runner_keys.contains(&key) || closed_keys.contains(&key),
        };
        let is_listed = [envelope.payload_hash, None].into_iter().any(|hash| listed.contains(&(Some(key), id, hash)));
        (is_run_record && !is_listed).then_some((key, *item))
    });
    for (key, items) in group_by_key(unlisted) {
        let detail = format!(
            "The packs hold {} of {} that the run's closing record omits, or lists with another hash.",
            format_count(items.len(), "record"),
            observer.keys.format_name(Hex32(key))
        );
        add_flag(&items, detail, observer);
    }
}

fn add_flag(items: &[RecordContext<'_>], detail: String, observer: &mut Observer<'_>) {
    let pack_index = items.first().and_then(|item| item.record_ref.pack_index);
    observer.add_observation(
        Flag::RunAccountDiffers,
        pack_index,
        items.iter().map(|item| item.record_ref).collect(),
        detail,
    );
}
