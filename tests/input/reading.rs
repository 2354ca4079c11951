//! How sources are read: in large blocks, a bounded number of times, with progress and failures reported.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use handoff_check::lab::{File, World, inputs};
use handoff_check::report::Verdict;
use handoff_check::{Input, Options, Source, Stage, check};
use serde_json::json;

use crate::archive_builder::{build_tar, build_zip, compress_gzip};
use crate::{build_pack_pair, generate_random_bytes};

/// Records the length of each read, and fails every read after the first `max_reads`.
struct RecordingSource {
    bytes: Vec<u8>,
    read_lengths: Rc<RefCell<Vec<usize>>>,
    max_reads: usize,
}

impl Source for RecordingSource {
    fn get_size(&self) -> u64 {
        self.bytes.get_size()
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        self.read_lengths.borrow_mut().push(buffer.len());
        if self.read_lengths.borrow().len() > self.max_reads {
            return Err(io::Error::other("the drive was removed"));
        }
        self.bytes.read_exact_at(buffer, offset)
    }
}

/// Builds a 6 MB pack, larger than the sequential cache, with messages between large logs; and its counterpart.
fn build_large_pack_pair() -> (Vec<File>, File) {
    let world = World::new("large");
    let (mut sender, mut receiver) = (world.agent("sender"), world.agent("receiver"));
    for number in 0..12 {
        sender.step(generate_random_bytes(number, 500_000));
        sender.send_and_accept(&mut receiver, &json!({ "number": number })).unwrap();
    }
    (sender.pack().build_entries(), receiver.pack().file())
}

#[test]
fn large_archives_are_read_in_blocks_with_bounded_rereads() {
    let (entries, counterpart) = build_large_pack_pair();
    let flat_zip = build_zip("a.zip", &entries);
    for File { name, bytes } in [
        build_zip("outer.zip", std::slice::from_ref(&flat_zip)),
        File::new("a.tgz", compress_gzip(&build_tar(&entries))),
        flat_zip,
    ] {
        let (size, read_lengths) = (bytes.len(), Rc::default());
        let mut all_inputs = inputs([counterpart.clone()]);
        all_inputs.push(Input::new(
            &name,
            RecordingSource { bytes, read_lengths: Rc::clone(&read_lengths), max_reads: usize::MAX },
        ));
        let mut progress_events = Vec::new();
        let report = check(all_inputs, &Options::default(), &mut |event| progress_events.push(event)).unwrap();
        assert_eq!(report.verdict, Verdict::Verified, "{name}");

        let read_lengths = read_lengths.borrow();
        let total_bytes: usize = read_lengths.iter().sum();
        assert!(
            read_lengths.iter().all(|length| *length <= 1 << 20) && total_bytes / read_lengths.len() > 100_000,
            "{name}"
        );
        assert!(total_bytes < 8 * size, "{name}: read {total_bytes} bytes of {size}");
        progress_events.retain(|event| event.stage == Stage::Reading);
        assert!(
            progress_events.is_sorted_by_key(|event| event.done)
                && progress_events.iter().all(|event| event.done <= event.total)
        );
        assert!(
            progress_events.len() > 20 && progress_events.last().is_some_and(|event| event.done == event.total),
            "{name}"
        );
    }
}

#[test]
fn read_failure_is_not_reported_as_damage() {
    let nested_zip = build_zip("outer.zip", &[build_zip("a.zip", &build_large_pack_pair().0)]);
    for max_reads in [0, 1, 10, 30, 60] {
        let mut all_inputs = inputs([build_pack_pair()[1].file()]);
        all_inputs.push(Input::new(
            "outer.zip",
            RecordingSource { bytes: nested_zip.bytes.clone(), read_lengths: Rc::default(), max_reads },
        ));
        let refusal = check(all_inputs, &Options::default(), &mut |_| {}).unwrap_err();
        assert_eq!((refusal.code.as_str(), refusal.files[0].name.as_str()), ("read_failed", "outer.zip"));
        assert!(refusal.message.contains("the drive was removed"), "{refusal}");
    }
}
