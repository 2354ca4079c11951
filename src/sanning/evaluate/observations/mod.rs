//! Observations: facts that do not affect the verdict. Only records with a valid signature are examined.

mod adapter_chains;
mod conformance;
mod files;
mod messages;
mod omitted_files;
mod packs;
mod parts;
mod reissues;
mod run_accounts;
mod witnesses;

use super::Case;
use crate::evaluation::KeyTable;
use crate::report::{Code, Group, Observation, RecordRef};
use crate::sanning::parse::entry::VerifiedRecord;
use crate::sanning::resolve::RecordContext;

/// The largest difference between two timestamps that is attributed to clock skew and not reported.
const MAX_CLOCK_SKEW_SECONDS: i64 = 5 * 60;

/// An entry with a valid signature.
type SignedRecord<'a> = (RecordContext<'a>, VerifiedRecord<'a>);

struct Observer<'a> {
    keys: &'a KeyTable,
    observations: Vec<Observation>,
}

impl Observer<'_> {
    fn add_observation(
        &mut self,
        code: impl Into<Code>,
        pack_index: Option<usize>,
        records: Vec<RecordRef>,
        detail: String,
    ) {
        self.add_case_observation(code.into(), None, pack_index, records, detail);
    }

    /// `case_id` is needed only if `pack_index` and `records` do not imply the case.
    fn add_case_observation(
        &mut self,
        code: Code,
        case_id: Option<String>,
        pack_index: Option<usize>,
        records: Vec<RecordRef>,
        detail: String,
    ) {
        self.observations.push(Observation {
            code,
            flag: code.get_explanation().group == Group::Flag,
            detail,
            case_id,
            pack_index,
            records,
        });
    }
}

/// Returns all observations, flags before remarks.
pub(super) fn collect_observations(case: &Case<'_>) -> Vec<Observation> {
    let signed_records: Vec<SignedRecord<'_>> =
        case.evidence.iter_records().filter_map(|item| Some((item, item.entry.get_verified_record()?))).collect();
    let mut observer = Observer { keys: case.keys, observations: Vec::new() };
    conformance::observe_conformance(case, &mut observer);
    messages::observe_messages(case, &signed_records, &mut observer);
    omitted_files::observe_log_stores(case, &mut observer);
    omitted_files::observe_case_file_indexes(case, &mut observer);
    reissues::observe_reissues(case, &signed_records, &mut observer);
    run_accounts::observe_run_accounts(case, &signed_records, &mut observer);
    adapter_chains::observe_adapter_chains(case, &signed_records, &mut observer);
    packs::observe_packs(case, &signed_records, &mut observer);
    witnesses::observe_witnesses(case, &mut observer);
    parts::observe_parts(case, &mut observer);
    files::observe_files(case, &mut observer);
    let (flags, remarks): (Vec<_>, Vec<_>) =
        observer.observations.into_iter().partition(|observation| observation.flag);
    flags.into_iter().chain(remarks).collect()
}
