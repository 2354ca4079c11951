//! The `sanning.agent/1` record reading. Generates colliding records, mutates some, signs them all, and compares
//! steps 6 and 7 with the quadratic model.
#![no_main]

#[path = "../../tests/conformance/fixtures.rs"]
mod fixtures;
#[path = "../../tests/conformance/model.rs"]
mod model;

use arbitrary::{Arbitrary, Unstructured};
use fixtures::{TestRecord, build_pack, read_records};
use handoff_check::lab::to_canonical;
use handoff_check_fuzz::{Change, apply_change, check_invariants};

const MAX_MUTATION_COUNT: usize = 4;

/// The model is defined only for records that pass steps 1 to 5, whose result is `verified` or has a step 7 reason.
fn is_held(result: &str) -> bool {
    ["verified", "failed pair_", "incomplete listed_record_absent"].iter().any(|prefix| result.starts_with(prefix))
}

libfuzzer_sys::fuzz_target!(|input: (&[u8], Vec<(u8, u16, Change)>)| {
    let (choice_bytes, mutations) = input;
    let mut choices = Unstructured::new(choice_bytes);
    let mut records = model::generate_records(&mut |count| usize::from(u8::arbitrary(&mut choices).unwrap()) % count);
    for (record_index, pointer_index, change) in mutations.iter().take(MAX_MUTATION_COUNT) {
        let record_index = usize::from(*record_index) % records.len();
        apply_change(&mut records[record_index].record, *pointer_index, change);
    }
    // The model compares parsed values, so they must be those of the signed bytes.
    for TestRecord { record, .. } in &mut records {
        *record = serde_json::from_slice(&to_canonical(record).unwrap_or_default()).unwrap_or_default();
    }

    let results = read_records(&records);
    let held_results: Vec<_> = records.iter().zip(&results).filter(|(_, result)| is_held(result)).collect();
    let held_records: Vec<_> = held_results.iter().map(|(record, _)| (*record).clone()).collect();
    for (record, result) in held_results {
        assert_eq!(*result, model::compute_expected_result(record, &held_records), "{record:?}");
    }
    check_invariants(build_pack(&records).to_directory_files());
});
