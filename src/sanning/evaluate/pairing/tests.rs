use super::*;

/// A direct implementation of the spec: grades every candidate, and searches for a record that accounts for each
/// failure.
fn compute_reference_result(subject: &HandoffRecord, records: &[HandoffRecord]) -> PairingResult {
    let mut result = PairingResult::default();
    for candidate in
        records.iter().filter(|record| record.signer == subject.counterparty && record.side != subject.side)
    {
        let failed_checks = subject.find_failed_checks(candidate);
        let is_accounted_for = records.iter().any(|record| {
            (record.signer, record.side) == (subject.signer, subject.side)
                && record.sequence != subject.sequence
                && record.find_failed_checks(candidate).is_empty()
        });
        assert_eq!(subject.excludes_candidate(candidate), !failed_checks.is_empty() && is_accounted_for);
        if !failed_checks.is_empty() && is_accounted_for {
            result.excluded_count += 1;
        } else {
            result.compared_count += 1;
            result.failed_checks.extend(failed_checks);
        }
    }
    result.failed_checks.sort();
    result.failed_checks.dedup();
    result
}

fn generate_records(random: &mut fastrand::Rng) -> Vec<HandoffRecord> {
    let (key_count, hash_count, max_sequence) = (random.u8(1..4), random.u8(1..4), random.u64(1..4));
    let mut records = Vec::new();
    for record_index in 0..random.usize(1..9) {
        let record = HandoffRecord {
            agent_format: false,
            pack_index: None,
            record_index,
            event_id: None,
            side: if random.bool() { Side::Sent } else { Side::Received },
            signer: Hex32([random.u8(..key_count); 32]),
            counterparty: Hex32([random.u8(..key_count); 32]),
            sequence: random.u64(1..=max_sequence),
            message_hash: Hex32([random.u8(..hash_count); 32]),
            case_id: None,
            signed_at: None,
            outcome: None,
            matched_with: None,
            message_index: 0,
        };
        if random.bool() {
            let (signer, counterparty, side) = (record.counterparty, record.signer, record.side.get_opposite_side());
            records.push(HandoffRecord { signer, counterparty, side, ..record.clone() });
        }
        records.push(record);
    }
    random.shuffle(&mut records);
    records
}

#[test]
fn pairing_matches_reference_implementation() {
    let mut random = fastrand::Rng::with_seed(41);
    let (mut excluded_count, mut unambiguous_count) = (0, 0);
    for _ in 0..5000 {
        let mut records = generate_records(&mut random);
        let results = pair_records(&mut records, &HashMap::default());
        for (subject, result) in records.iter().zip(results) {
            assert_eq!(result, compute_reference_result(subject, &records), "{subject:?} in {records:#?}");
            let first_match = records
                .iter()
                .position(|record| record.side != subject.side && subject.find_failed_checks(record).is_empty());
            assert_eq!(subject.matched_with, first_match);
            excluded_count += result.excluded_count;
            unambiguous_count += usize::from(result.compared_count == 1 && result.failed_checks.is_empty());
        }
    }
    assert!(
        excluded_count > 1000 && unambiguous_count > 1000,
        "expected over 1000 of each: {excluded_count}, {unambiguous_count}"
    );
}

#[test]
fn malformed_count_uses_counterparty_and_opposite_side() {
    let mut records = generate_records(&mut fastrand::Rng::with_seed(1));
    let (counterparty, side) = (records[0].counterparty, records[0].side);
    let results = pair_records(
        &mut records,
        &HashMap::from_iter([((counterparty, side.get_opposite_side(), false), 2), ((counterparty, side, false), 5)]),
    );
    assert_eq!((results[0].malformed_count, results[0].count_remaining()), (2, results[0].compared_count + 2));
}
