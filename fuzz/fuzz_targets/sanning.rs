//! Edits honest packs, then signs, stamps and seals them again, so that the edits pass signature verification.
#![no_main]

use arbitrary::{Arbitrary, Unstructured};
use handoff_check::lab::{Pack, World, file_part};
use handoff_check::report::Level;
use handoff_check_fuzz::{Change, apply_change, check_invariants};
use serde_json::json;

/// A mutation of one pack. Each index is taken modulo the number of candidates.
#[derive(Arbitrary, Debug)]
enum Edit<'a> {
    Bundle { pointer_index: u16, change: Change<'a> },
    Record { record_index: u8, pointer_index: u16, change: Change<'a> },
    RecordBytes { record_index: u8, bytes: &'a [u8] },
    Log { record_index: u8, bytes: &'a [u8] },
    RemoveLog { record_index: u8 },
    RemoveRecord { record_index: u8 },
    Resign { record_index: u8 },
    Restamp,
    Redeclare,
    DeclareChain,
    MakeAnchorTrace,
    MakeStampTrace,
    SwitchPack,
}

fn build_honest_packs() -> [Pack; 2] {
    let world = World::new("fuzz");
    let [mut first, mut second] = ["first", "second"].map(|name| world.agent(name));
    let root = first.record_chained_step("One", "chain", None);
    first.record_chained_step("Two", "chain", Some(&root));
    first
        .send_and_accept(&mut second, &json!({ "parts": [file_part(b"One", "text/plain", Some("note.txt"))] }))
        .unwrap();
    second.send_and_accept(&mut first, &json!({ "approved": true })).unwrap();
    second.close_run();
    [first.pack(), second.pack()]
}

thread_local! {
    static HONEST_PACKS: [Pack; 2] = build_honest_packs();
}

/// Bounds memory use, because each `CopyOf` can double the document size.
const MAX_EDITS: usize = 8;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = Unstructured::new(bytes);
    let mut packs = HONEST_PACKS.with(Clone::clone);
    for _ in 0..MAX_EDITS {
        let Some(Ok(edit)) = (!bytes.is_empty()).then(|| Edit::arbitrary(&mut bytes)) else { break };
        let pack = &mut packs[0];
        let record_count = pack.get_events().len().max(1);
        let wrap_index = |record_index: u8| usize::from(record_index) % record_count;
        match edit {
            Edit::Bundle { pointer_index, change } => apply_change(&mut pack.bundle, pointer_index, &change),
            Edit::Record { record_index, pointer_index, change } => {
                pack.edit_record(wrap_index(record_index), |value| apply_change(value, pointer_index, &change))
                    .resign(wrap_index(record_index))
                    .restamp();
            }
            Edit::RecordBytes { record_index, bytes } => {
                _ = pack.set_record_bytes(wrap_index(record_index), bytes).resign(wrap_index(record_index))
            }
            Edit::Log { record_index, bytes } => _ = pack.set_log(wrap_index(record_index), bytes),
            Edit::RemoveLog { record_index } => _ = pack.remove_log(wrap_index(record_index)),
            Edit::RemoveRecord { record_index } => _ = pack.remove_record(wrap_index(record_index)),
            Edit::Resign { record_index } => _ = pack.resign(wrap_index(record_index)),
            Edit::Restamp => _ = pack.restamp(),
            Edit::Redeclare => _ = pack.redeclare(),
            Edit::DeclareChain => _ = pack.declare_chains(&["chain"]),
            Edit::MakeAnchorTrace => _ = pack.make_anchor_trace(),
            Edit::MakeStampTrace => _ = pack.make_stamp_trace(),
            Edit::SwitchPack => packs.reverse(),
        }
    }
    let files = packs.iter_mut().flat_map(|pack| pack.reseal().to_directory_files()).collect();
    if let Some(report) = check_invariants(files).filter(|report| report.attained == Some(Level::FullyReplayable)) {
        assert!(report.checks_failed.is_empty() && report.messages.iter().all(|message| message.matched));
    }
});
