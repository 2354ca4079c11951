//! H33's 74-byte receipts.

use handoff_check::report::{Kind, TakenFor, Verdict};
use serde_json::{Value, json};

use crate::support::*;

pub fn build_receipt(computation: &str, data: &str) -> Value {
    let substrate = format!("01{computation}{}0000019e61524dd3{}", compute_sha3_hex(data), "07".repeat(16));
    json!({
        "on_chain_hash": compute_sha3_hex(const_hex::decode(&substrate).unwrap()),
        "receipt_hex": format!("01{}0000019e61524dd307", compute_sha3_hex("keys and signatures")),
        "substrate_hex": substrate,
    })
}

#[test]
fn receipt_without_data_is_incomplete_and_requests_data() {
    let report = check_single_file(build_receipt("05", "data"));
    assert_eq!((report.kind, report.verdict, report.ceiling), (Kind::H33Receipt, Verdict::Incomplete, None));
    assert_eq!((get_outcome(&report, "data_hash"), report.exit_code), ("REQUIRES_DATA", 3));
    assert!(
        report.headline.ends_with("No bundle was checked.") && report.needs[0].what.contains(&compute_sha3_hex("data"))
    );
}

#[test]
fn receipt_data_is_found_among_unrelated_files_even_if_unreadable() {
    for data in ["data", "", "PK\x03\x04 is no zip"] {
        let report = run_check(&[
            build_file("a.txt", "other"),
            build_file("b.json", data),
            build_file("c.json", build_receipt("ff", data)),
        ]);
        assert_eq!((report.verdict, get_outcome(&report, "data_hash")), (Verdict::Incomplete, "passed"));
        let roles: Vec<_> = report.inputs.iter().map(|input| input.taken_for).collect();
        assert_eq!(roles, [TakenFor::Unrelated, TakenFor::Content, TakenFor::Receipt]);
    }
}

#[test]
fn modified_data_is_treated_as_missing() {
    let report = run_check(&[build_file("r.json", build_receipt("01", "data")), build_file("r.input", "data\n")]);
    assert!(has_note(&report, "content_saved_again"));
    let unrelated_data_report =
        run_check(&[build_file("r.json", build_receipt("01", "data")), build_file("r.input", "date")]);
    assert_eq!(
        (get_outcome(&unrelated_data_report, "data_hash"), has_note(&unrelated_data_report, "content_saved_again")),
        ("REQUIRES_DATA", false)
    );
    assert_eq!(get_outcome(&report, "data_hash"), "REQUIRES_DATA");
}

#[test]
fn multiple_receipts_each_require_data() {
    let report = run_check(&[
        build_file("1.json", build_receipt("01", "one")),
        build_file("2.json", build_receipt("01", "two")),
        build_file("d", "one"),
    ]);
    assert_eq!(get_outcome(&report, "data_hash"), "REQUIRES_DATA");
    assert!(report.headline.contains("1 of 2 receipts"));
}

#[test]
fn receipt_edits_fail_only_matching_check() {
    for known_type in ["01", "18", "1e", "22", "60", "63", "ff"] {
        assert_eq!(get_outcome(&check_single_file(build_receipt(known_type, "")), "computation_type"), "passed");
    }
    for unknown_type in ["00", "19", "1d", "23", "5f", "64", "fe"] {
        assert_sole_fault(
            &check_single_file(build_receipt(unknown_type, "")),
            "computation_type",
            "computation_unknown",
            unknown_type,
        );
    }
    let check_edited_receipt = |member: &str, value: String| {
        let mut edited_receipt = build_receipt("01", "");
        edited_receipt[member] = value.into();
        check_single_file(edited_receipt)
    };
    assert_sole_fault(
        &check_edited_receipt("on_chain_hash", compute_sha3_hex("x")),
        "signing_message",
        "signing_message_differs",
        &compute_sha3_hex("x"),
    );
    for (member, byte_count) in [("receipt_hex", 42), ("substrate_hex", 58)] {
        for value in ["02".repeat(byte_count), "01".repeat(byte_count - 1)] {
            let report = check_edited_receipt(member, value);
            assert_sole_fault(&report, "receipt_schema", "receipt_malformed", member);
            assert_eq!(get_outcome(&report, "data_hash"), "PREREQUISITE_FAILED");
        }
    }
}

#[test]
fn white_space_around_hex_strings_is_ignored() {
    for member in ["on_chain_hash", "receipt_hex", "substrate_hex"] {
        let mut padded = build_receipt("05", "data");
        padded[member] = format!("\t{} \r\n", padded[member].as_str().unwrap()).into();
        assert_eq!(get_outcome(&check_single_file(padded), "signing_message"), "passed", "{member}");
    }
}
