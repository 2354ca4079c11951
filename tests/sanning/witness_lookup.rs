//! Comparing stamps with witness files and with the responses of a gateway client.

use std::sync::{Arc, Mutex};

use handoff_check::lab::{File, World};
use handoff_check::report::WitnessStatus::{Confirmed, Differs, NotChecked};
use handoff_check::report::{CaseStatus, WitnessStatus};
use handoff_check::{CaseSelection, GatewayClient, GatewayError, GatewayResponse, Options, Report, WitnessFile};
use serde_json::{Value, json};

use crate::support::{check_files_with_options, get_check_codes};

struct StampedPack {
    file: File,
    id: String,
    stamp: Vec<u8>,
}

/// Writes a pack of the case `case-{index}`, whose witness id consists of `id_character`.
fn write_pack(index: usize, kind: &str, id_character: &str) -> StampedPack {
    let mut agent = World::new("lookup").agent(&format!("agent-{index}"));
    agent.open_case(&format!("case-{index}"), 1).unwrap();
    agent.step(format!("work {index}"));
    let (mut pack, id) = (agent.pack(), id_character.repeat(43));
    pack.set("/body/stamps/0/anchor_ref", json!({ "kind": kind, "id": id })).reseal();
    let stamp = const_hex::decode(pack.bundle["body"]["stamps"][0]["stamp_bytes"].as_str().unwrap()).unwrap();
    StampedPack { file: File::new(format!("{id_character}{index}.zip"), pack.file().bytes), id, stamp }
}

fn check_packs(packs: &[StampedPack], options: &Options) -> Report {
    check_files_with_options(packs.iter().map(|pack| pack.file.clone()).collect(), options)
}

fn check_with_file(packs: &[StampedPack], name: &str, bytes: &[u8]) -> Report {
    let witness_files = vec![WitnessFile { name: name.to_owned(), bytes: bytes.to_vec() }];
    check_packs(packs, &Options { witness_files, ..Options::default() })
}

/// Returns the statuses in the order of the witness ids.
fn get_statuses(report: &Report) -> Vec<WitnessStatus> {
    let mut witnesses: Vec<_> = report.witnesses.iter().collect();
    witnesses.sort_by_key(|witness| &witness.id);
    witnesses.iter().map(|witness| witness.status).collect()
}

#[derive(Debug, Default)]
struct MockClient {
    transactions: Vec<(String, Vec<u8>)>,
    requested_ids: Mutex<Vec<String>>,
}

impl GatewayClient for MockClient {
    fn list_gateways(&self) -> Vec<String> {
        vec!["https://gateway.test".to_owned()]
    }

    fn fetch_transactions(&self, ids: &[&str], on_response: &mut dyn FnMut(GatewayResponse)) {
        for (id_index, id) in ids.iter().enumerate() {
            self.requested_ids.lock().unwrap().push((*id).to_owned());
            let body = self.transactions.iter().find(|(stored_id, _)| stored_id == id).map(|(_, bytes)| bytes.clone());
            on_response(GatewayResponse {
                id_index,
                gateway_index: 0,
                body: body.ok_or(GatewayError::HttpStatus(404)),
            });
        }
    }
}

#[test]
fn file_differs_only_if_it_is_a_stamp_named_for_the_id() {
    let packs = [write_pack(0, "arweave", "a"), write_pack(1, "arweave", "b")];
    let (id, stamp, other_stamp) = (&packs[0].id, &packs[0].stamp, &write_pack(2, "arweave", "c").stamp);
    let pretty_json = format!("\u{feff}{:#}\r\n", serde_json::from_slice::<Value>(stamp).unwrap());
    let utf16_json: Vec<_> = pretty_json.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes, expected_status, expected_exit_code) in [
        (id.clone(), &stamp[..], Confirmed, 0),
        (format!("downloads/{id} (1).json"), &utf16_json, Confirmed, 0),
        ("stamp.json".to_owned(), stamp, Confirmed, 0),
        (id.clone(), other_stamp, Differs, 1),
        (id.clone(), &packs[1].stamp, Differs, 1),
        (id.clone(), &stamp[..stamp.len() - 1], NotChecked, 3),
        (id.clone(), b"Not Found", NotChecked, 3),
        (id.clone(), br#"{"error":"not found"}"#, NotChecked, 3),
        (id.clone(), b"", NotChecked, 3),
        (format!("{id}/stamp.json"), other_stamp, NotChecked, 3),
        (format!("{id}-{}", packs[1].id), other_stamp, NotChecked, 3),
        ("z".repeat(43), stamp, NotChecked, 3),
    ] {
        let report = check_with_file(&packs, &name, bytes);
        assert_eq!(
            (get_statuses(&report), report.exit_code),
            (vec![expected_status, NotChecked], expected_exit_code),
            "{name}"
        );
        assert_eq!(report.attained.is_none(), expected_status == Differs);
        assert!(!get_check_codes(&report.checks_passed).contains(&"witness"));
    }
}

#[test]
fn file_never_confirms_an_id_that_it_may_not_have_come_from() {
    let packs = [write_pack(0, "arweave", "a"), write_pack(0, "arweave", "b")];
    assert_eq!(packs[0].stamp, packs[1].stamp);
    assert_eq!(get_statuses(&check_with_file(&packs, "stamp.json", &packs[0].stamp)), [NotChecked; 2]);
    assert_eq!(get_statuses(&check_with_file(&packs, &packs[0].id, &packs[0].stamp)), [Confirmed, NotChecked]);

    let packs = [write_pack(0, "simulated", "a")];
    let report = check_with_file(&packs, &packs[0].id, &packs[0].stamp);
    assert_eq!((get_statuses(&report), report.exit_code), (vec![NotChecked], 3));
}

#[test]
fn gateway_results_reach_each_case() {
    let packs = [(0, "arweave", "a"), (1, "arweave", "b"), (2, "arweave", "c"), (3, "other", "d")]
        .map(|(index, kind, id_character)| write_pack(index, kind, id_character));
    let transactions = vec![(packs[0].id.clone(), packs[0].stamp.clone()), (packs[2].id.clone(), b"other".to_vec())];
    let client = Arc::new(MockClient { transactions, ..MockClient::default() });
    let options = Options { gateway_client: Some(client.clone()), ..Options::default() };

    let report = check_packs(&packs, &options);
    assert_eq!((get_statuses(&report), report.exit_code), (vec![Confirmed, NotChecked, Differs, NotChecked], 1));
    assert_eq!(client.requested_ids.lock().unwrap().drain(..).count(), 3);
    let marked_cases = report.cases.iter().filter(|case| case.headline.starts_with("A stamp differs"));
    let marked_rows: Vec<_> = marked_cases.map(|case| (case.case_id.as_deref(), case.status, case.attained)).collect();
    assert_eq!(marked_rows, [(Some("case-2"), CaseStatus::NeedsFollowUp, None)]);
    for (case_id, expected_exit_code) in [("case-0", 0), ("case-1", 3), ("case-2", 1), ("case-3", 3)] {
        let case_index = report.cases.iter().position(|case| case.case_id.as_deref() == Some(case_id)).unwrap();
        assert_eq!(report.extract_case_report(case_index).unwrap().exit_code, expected_exit_code, "{case_id}");
    }

    let report = check_packs(&packs, &Options { case_selection: CaseSelection::One("case-0".to_owned()), ..options });
    assert!(report.passed && get_check_codes(&report.checks_passed).contains(&"witness"));
    assert_eq!(*client.requested_ids.lock().unwrap(), [packs[0].id.clone()]);
}
