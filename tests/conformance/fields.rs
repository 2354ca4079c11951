//! Steps 1 to 5.

use serde_json::{Value, json};

use crate::fixtures::{EVENT_TYPES, TestRecord, hash_text, read_records};

/// The result of `record` without its step 7 findings. The second record puts the pack under `sanning.agent/1` rules.
fn read_record(record: TestRecord) -> String {
    let other_record = TestRecord::new("custom", 99).with_field("/metadata/run/root_run_id", "unrelated");
    let result = read_records(&[record, other_record]).remove(0);
    if result.starts_with("verified") { "verified".to_owned() } else { result }
}

fn read_with_fields(event_type: &str, fields: &[(&str, Value)]) -> String {
    let set_field = |record: TestRecord, (pointer, value): &(&str, Value)| record.with_field(pointer, value.clone());
    read_record(fields.iter().fold(TestRecord::new(event_type, 1), set_field))
}

/// Asserts that `pointer` accepts each of `valid_values` and gives `bad_value` for each of `invalid_values`.
#[track_caller]
fn assert_format<T: Clone + Into<Value>>(event_type: &str, pointer: &str, valid_values: &[T], invalid_values: &[T]) {
    let failure = format!("failed bad_value@{pointer}");
    for (values, expected_result) in [(valid_values, "verified"), (invalid_values, &failure)] {
        for value in values.iter().cloned().map(Into::into) {
            assert_eq!(read_with_fields(event_type, &[(pointer, value.clone())]), expected_result, "{value}");
        }
    }
}

fn collect_member_pointers(value: &Value, prefix: &str, pointers: &mut Vec<String>) {
    for (name, member) in value.as_object().into_iter().flatten() {
        pointers.push(format!("{prefix}/{name}"));
        collect_member_pointers(member, &format!("{prefix}/{name}"), pointers);
    }
}

#[test]
fn every_type_requires_its_fields_and_rejects_others() {
    for event_type in EVENT_TYPES {
        let record = TestRecord::new(event_type, 1);
        assert_eq!(read_record(record.clone()), "verified", "{event_type}");
        let mut pointers = Vec::new();
        collect_member_pointers(&record.record, "", &mut pointers);
        // Steps 1 and 2 check these first.
        pointers.retain(|pointer| pointer != "/event_type" && !pointer.starts_with("/extras"));
        let (mut variants, mut expected_results) = (Vec::new(), Vec::new());
        for pointer in pointers {
            let (parent_pointer, name) = pointer.rsplit_once('/').unwrap();
            let mut incomplete_record = record.clone();
            incomplete_record.record.pointer_mut(parent_pointer).unwrap().as_object_mut().unwrap().remove(name);
            variants.extend([incomplete_record, record.clone().with_field(&format!("{pointer}_2"), 1)]);
            expected_results
                .extend([format!("failed missing_field@{pointer}"), format!("failed unknown_field@{pointer}_2")]);
        }
        assert_eq!(read_records(&variants), expected_results, "{event_type}");
    }
}

#[test]
fn namespace_and_version_are_checked_before_type() {
    for (event_type, version, expected_result) in [
        ("agent.future", json!("sanning.agent/1.1"), "incomplete event_schema_unknown@/extras/event_schema"),
        ("agent.custom", json!("sanning.agent/999999999"), "incomplete event_schema_unknown@/extras/event_schema"),
        ("agent.future", json!("sanning.agent/1"), "failed event_type_not_in_set@/event_type"),
        ("handoff.sent", json!("sanning.agent/2"), "failed event_type_not_in_set@/event_type"),
        ("AGENT.CUSTOM", json!("sanning.agent/1"), "failed event_type_not_in_set@/event_type"),
        ("runner.relay", Value::Null, "failed event_schema_misplaced@/extras/event_schema"),
        ("agent.custom", Value::Null, "failed event_schema_invalid@/extras/event_schema"),
    ] {
        let fields = [("/event_type", json!(event_type)), ("/extras/event_schema", version)];
        assert_eq!(read_with_fields("custom", &fields), expected_result, "{fields:?}");
    }
    for version in ["0", "01", "1.0", "1.01", "1.", "1.1.1", "v1", "1234567890", "1\n", "١", ""] {
        let result = read_with_fields("custom", &[("/extras/event_schema", json!(format!("sanning.agent/{version}")))]);
        assert_eq!(result, "failed event_schema_invalid@/extras/event_schema", "{version:?}");
    }
    assert_eq!(
        read_with_fields("custom", &[("/extras", json!({}))]),
        "failed event_schema_missing@/extras/event_schema"
    );
}

#[test]
fn non_agent_record_is_checked_only_for_its_salt() {
    let record = TestRecord::new("custom", 1).with_field("/event_type", "event").with_field("/extras", json!({}));
    assert_eq!(read_record(record.clone().with_field("/context", json!({ "note": 1 }))), "none not_an_agent_record");
    assert_eq!(read_record(record.with_field("/context/salt", Value::Null)), "failed bad_value@/context/salt");
}

#[test]
fn string_formats_match_published_patterns() {
    let [length_128, length_129] = [128, 129].map(|length| "a".repeat(length));
    assert_format("custom", "/context/case_id", &["A-z_0.9:", &length_128], &["", "a b", "a\n", "é", &length_129]);
    let [astral_128, astral_129] = [128, 129].map(|length| "😀".repeat(length));
    assert_format(
        "decision",
        "/metadata/decision/name",
        &["a b", "\u{80}", &astral_128],
        &["", "\u{7f}", "a\t", &astral_129],
    );
    assert_format(
        "custom",
        "/metadata/custom/name",
        &["a", "a_1.b"],
        &["", "a.", "a..b", "a.1", "_a", "A", "aB", "a-b"],
    );
    assert_format(
        "custom",
        "/event/ref",
        &["s3+opaque:ab", "a::", "database:x"],
        &["a:", ":a", "1:a", "a:b c", "DaTa:x"],
    );
    assert_format("custom", "/metadata/otel/span_id", &["000000000000000a"], &["0000000000000000", "000000000000000A"]);
    assert_format(
        "custom",
        "/metadata/otel/scope/name",
        &["A.b-c_d", "@0a.b/Name"],
        &["", "-a", "a~", "a/b", "@a", "@A/b", "@/a", "@a/", "@a/b/c"],
    );
    assert_format(
        "custom",
        "/metadata/otel/scope/version",
        &["0.0.0", "1.2.3-rc.1+build.007", "1.2.3-0a.--", "1.2.3+a-b"],
        &["1.2", "1.2.3.4", "01.2.3", "1.2.3-", "1.2.3-01", "1.2.3-a..b", "1.2.3+", "1.2.3+a+b", "1.2.٣"],
    );
    assert_format(
        "step.ended",
        "/metadata/run/observed_started_at",
        &["2026-02-31T23:59:59Z", "0000-01-01T00:00:00.123456789Z"],
        &["2026-13-01T00:00:00Z", "2026-01-00T00:00:00Z", "2026-01-01T24:00:00Z", "2026-01-01T00:00:60Z"],
    );
}

#[test]
fn numbers_lists_and_objects_are_bounded() {
    let max_integer = (1_i64 << 53) - 1;
    let invalid_counts = [json!(-1), json!(1.5), json!(max_integer + 1), json!("1"), Value::Null];
    assert_format("custom", "/event/content_length", &[json!(0), json!(max_integer)], &invalid_counts);
    assert_format("handoff.sent", "/event/sequence", &[1], &[0]);
    assert_format("step.started", "/metadata/run/plumbing", &[true], &[false]);
    assert_format("custom", "/metadata/gen_ai", &[json!({ "agent": { "version": "1" } })], &[json!({}), json!([])]);
    assert_format(
        "run_opened",
        "/metadata/authority/scope",
        &[json!(["a"])],
        &[json!([]), json!(["a", "a"]), json!("a")],
    );
    assert_format(
        "model_call.ended",
        "/metadata/gen_ai/response/finish_reasons",
        &[vec!["stop"; 16]],
        &[vec!["stop"; 17]],
    );
    assert_format("run_opened", "/metadata/run/seq", &[0], &[1]);
}

#[test]
fn schema_error_of_highest_precedence_and_smallest_pointer_is_reported() {
    let mut scopes: Vec<_> = (0..11).map(|index| json!(index.to_string())).collect();
    (scopes[2], scopes[10]) = (json!(2), json!(10));
    let (bad_salt, bad_subject) = (("/context/salt", json!("")), ("/subject", json!({})));
    for (event_type, fields, expected_reason) in [
        ("custom", vec![bad_salt.clone(), bad_subject.clone()], "missing_field@/subject/type"),
        ("custom", vec![bad_subject, ("/zone", json!(1))], "unknown_field@/zone"),
        ("custom", vec![("/metadata/run/x", json!(1)), ("/metadata/rum", json!(1))], "unknown_field@/metadata/rum"),
        ("custom", vec![("/metadata/run/x", json!(1)), ("/metadata/run2", json!(1))], "unknown_field@/metadata/run/x"),
        ("custom", vec![("/\u{ff5e}", json!(1)), ("/😀", json!(1))], "unknown_field@/😀"),
        ("custom", vec![("/subject", json!({ "a/~b": 1 }))], "unknown_field@/subject/a~1~0b"),
        ("custom", vec![bad_salt, ("/previous_hash", json!(hash_text("")))], "bad_value@"),
        ("custom", vec![("/metadata/run/seq", json!(0))], "bad_value@/metadata/run"),
        ("custom", vec![("/metadata/run/prev_event_id", Value::Null)], "bad_value@/metadata/run"),
        ("custom", vec![("/context/revealed", json!(["decision.value"]))], "bad_value@/context/revealed/0"),
        ("custom", vec![("/context/revealed", json!(["custom.value", "x"]))], "bad_value@/context/revealed"),
        ("file", vec![("/context/hidden/run.name", json!(hash_text("")))], "unknown_field@/context/hidden/run.name"),
        ("run_opened", vec![("/metadata/authority/scope", json!(scopes))], "bad_value@/metadata/authority/scope/2"),
    ] {
        assert_eq!(read_with_fields(event_type, &fields), format!("failed {expected_reason}"), "{fields:?}");
    }
}

#[test]
fn disclosure_lists_must_match_metadata() {
    let (listed_value, null_value) =
        (("/context/revealed", json!(["custom.value"])), ("/metadata/custom/value", Value::Null));
    assert_eq!(read_with_fields("custom", &[listed_value.clone(), null_value.clone()]), "verified");
    assert_eq!(read_with_fields("custom", &[listed_value]), "failed revealed_field_absent@/metadata/custom/value");
    assert_eq!(read_with_fields("custom", &[null_value]), "failed revealed_field_unlisted@/metadata/custom/value");

    let fields = [
        ("/metadata/capture/not_captured", json!(["agent.file"])),
        ("/context/hidden/run.name", json!(hash_text("\"plan\""))),
        ("/metadata/run/name", json!("plan")),
    ];
    assert_eq!(read_with_fields("step.started", &fields), "failed hidden_field_present@/metadata/run/name");
    assert_eq!(read_with_fields("step.started", &fields[..2]), "failed capture_not_at_head@/metadata/capture");
}

#[test]
fn counts_and_statuses_must_be_consistent() {
    let (count_pointer, list_pointer) =
        ("/context/unchecked_held_part_count", "/metadata/handoff/unchecked_held_parts");
    for (count, indices, expected_result) in [
        (Some(1), Some(vec![1]), "verified".to_owned()),
        (Some(1), None, format!("failed unchecked_held_parts_missing@{list_pointer}")),
        (None, Some(vec![1]), format!("failed unchecked_held_parts_missing@{count_pointer}")),
        (Some(2), Some(vec![1]), format!("failed unchecked_held_parts_mismatch@{count_pointer}")),
        (Some(2), Some(vec![0, 9]), format!("failed unchecked_held_parts_exceed_file_parts@{count_pointer}")),
        (Some(1), Some(vec![2]), format!("failed part_index_out_of_range@{list_pointer}/0")),
    ] {
        let mut fields = vec![(count_pointer, json!(count)), (list_pointer, json!(indices))];
        fields.retain(|(_, value)| !value.is_null());
        assert_eq!(read_with_fields("handoff.received", &fields), expected_result);
    }
    for (event_type, pointer, value, expected_reason) in [
        ("handoff.sent", "/metadata/handoff/parts", json!(0), "file_parts_exceed_parts@/metadata/handoff/file_parts"),
        (
            "run_closed",
            "/metadata/closing/record_count",
            json!(1),
            "closing_count_mismatch@/metadata/closing/record_count",
        ),
        ("file", "/metadata/outcome/status", json!("failed"), "artifact_reason_mismatch@/metadata/artifact/reason"),
        ("file", "/metadata/artifact/reason", json!("too_large"), "artifact_reason_mismatch@/metadata/artifact/reason"),
    ] {
        assert_eq!(read_with_fields(event_type, &[(pointer, value)]), format!("failed {expected_reason}"));
    }
}
