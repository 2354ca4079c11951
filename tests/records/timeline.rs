//! The order, folding, marks and lanes of the timeline.

use handoff_check::lab::{File, Outcome, RecordFormat, World, samples};
use handoff_check::report::{RecordCategory, RecordResult};
use handoff_check::{CaseSelection, CheckedEvidence, Options, RecordFilter, lab};
use serde_json::json;

use crate::*;

fn render_all(evidence: &mut CheckedEvidence) -> Vec<String> {
    render_row_texts(evidence, &RecordFilter::default())
}

#[test]
fn handoffs_and_chains_take_precedence_over_signed_times() {
    let (world, [mut sender, mut receiver]) = create_agents(RecordFormat::AgentEvents);
    sender.open_run("run", &json!({}));
    world.advance_clock(-60);
    sender.record_decision("first", "a");
    let sent = sender.send(receiver.public_key(), &json!({ "amount": 1 })).unwrap();
    world.advance_clock(-3600);
    receiver.receive_sent_message(&sent, &sent.wire, Outcome::Accepted).unwrap();
    let rows = render_all(&mut check_agents(&[&sender, &receiver]));
    assert_rows_contain(
        &rows,
        &["Run opened", "Decision first", "Sent message 1", "dated received before it was sent"],
    );
}

#[test]
fn signed_times_interleave_unlinked_records() {
    let (world, [mut first, mut second]) = create_agents(RecordFormat::Legacy);
    for index in 0..4 {
        world.advance_clock(5);
        [&mut first, &mut second][index % 2].step(format!("step {index}"));
    }
    assert_rows_contain(&render_all(&mut check_agents(&[&first, &second])), &["step 0", "step 1", "step 2", "step 3"]);
}

#[test]
fn start_and_end_are_one_row_that_either_can_match() {
    let (_, [mut agent, _]) = create_agents(RecordFormat::AgentEvents);
    agent.open_run("run", &json!({}));
    let call = agent.start_tool_call("pay", &json!({ "amount": 5 }));
    agent.record_approval(&call, &json!({}), "rejected");
    agent.end_operation(&call, "failed", &json!({ "error": "timeout" }));
    agent.close_run();
    let mut evidence = check_agents(&[&agent]);
    let call_row = "Tool call pay (failed) Ended in an error";
    let rows = render_all(&mut evidence);
    assert_rows_contain(
        &rows,
        &["Run opened", "Tool call pay (failed)", "Approval approver: human (rejected) Not approved", "Run closed"],
    );
    assert!(rows[1].starts_with(call_row) && rows[1].ends_with("| amount: 5 | error: timeout"), "{}", rows[1]);
    assert_rows_contain(&render_row_texts(&mut evidence, &create_search("timeout")), &[call_row]);
}

#[test]
fn adapter_callbacks_of_the_earlier_format_are_one_row() {
    let (_, [mut agent, _]) = create_agents(RecordFormat::Legacy);
    for event_type in ["langchain.tool_start", "langchain.tool_error"] {
        agent.record_step_with(event_type, |record| {
            record["event_type"] = json!(event_type);
            record["metadata"] = json!({ "run": { "run_id": "1", "name": "pay" } });
        });
    }
    assert_rows_contain(&render_all(&mut check_agents(&[&agent])), &["Tool call pay An error was recorded"]);
}

#[test]
fn unverified_end_does_not_join_its_start() {
    let (_, [mut agent, _]) = create_agents(RecordFormat::AgentEvents);
    agent.open_run("run", &json!({}));
    let call = agent.start_tool_call("pay", &json!({}));
    agent.end_operation(&call, "failed", &json!({}));
    let file = agent.pack().set_in_record(2, "/metadata/outcome/status", "completed").reseal().file();
    assert_rows_contain(&render_all(&mut check_files([file])), &["Run opened", "has no end", "does not verify"]);
}

#[test]
fn plumbing_folds_unless_it_has_a_problem_or_matches_a_search() {
    let (_, [mut agent, _]) = create_agents(RecordFormat::AgentEvents);
    agent.open_run("run", &json!({}));
    for (name, status) in [("parse", "completed"), ("format", "completed"), ("route", "failed")] {
        let step = agent.start_operation("step", &json!({}), json!({ "run.name": name, "run.plumbing": true }));
        agent.end_operation(&step, status, &json!({}));
    }
    let mut evidence = check_agents(&[&agent]);
    assert_rows_contain(&render_all(&mut evidence), &["Run opened", "2 steps", "route (failed)"]);
    let fold_id =
        read_attribute(&render_page(&mut evidence, &RecordFilter::default()).rows[1], "data-timeline-fold").parse();
    let filter = RecordFilter { expanded_folds: vec![fold_id.unwrap()], ..RecordFilter::default() };
    assert_rows_contain(
        &render_row_texts(&mut evidence, &filter),
        &["Run opened", "2 steps", "parse", "format", "route"],
    );
    assert_rows_contain(&render_row_texts(&mut evidence, &create_search("format")), &["Step format"]);
}

#[test]
fn message_problems_are_marked_on_their_records() {
    for format in FORMATS {
        let (world, [mut sender, mut receiver]) = create_agents(format);
        let deliveries =
            [Some((1, Outcome::Accepted)), Some((20, Outcome::Accepted)), Some((3, Outcome::Rejected)), None];
        for (amount, delivery) in (1..).zip(deliveries) {
            world.advance_clock(5);
            let sent = sender.send(receiver.public_key(), &json!({ "amount": amount })).unwrap();
            if let Some((amount, outcome)) = delivery {
                receiver
                    .receive_sent_message(&sent, json!({ "amount": amount }).to_string().as_bytes(), outcome)
                    .unwrap();
            }
        }
        let mut evidence = check_agents(&[&sender, &receiver]);
        let filter = RecordFilter { result: Some(RecordResult::Problem), ..RecordFilter::default() };
        let expected_parts =
            ["sides differ | amount: 2", "sides differ", "rejected it", "No record here shows it received"];
        assert_rows_contain(&render_row_texts(&mut evidence, &filter), &expected_parts);
        assert_eq!(render_page(&mut evidence, &filter).status, "4 of 7 records match.");
        // Without the receiver's pack, nothing is wrong with the sender's records.
        assert_eq!(render_page(&mut check_agents(&[&sender]), &filter).row_count, 0);
    }
}

#[test]
fn sequence_gap_marks_only_the_message_after_it() {
    let (_, [mut sender, receiver]) = create_agents(RecordFormat::Legacy);
    for sequence in [1, 2, 5, 6] {
        sender.open_case("case", sequence).unwrap();
        sender.send(receiver.public_key(), &json!({ "number": sequence })).unwrap();
    }
    let rows = list_rows(&mut check_agents(&[&sender]));
    let has_gap: Vec<_> = rows.iter().map(|row| row.problems.iter().any(|label| label.contains("numbers"))).collect();
    assert_eq!(has_gap, [false, false, true, false]);
}

/// Two cases, each with one pack per agent.
fn build_two_cases() -> Vec<File> {
    let build_case = |case_id: &str| {
        let world = World::new(case_id);
        let [mut sender, mut receiver] = ["sender", "receiver"].map(|name| world.agent(name));
        [&mut sender, &mut receiver].into_iter().for_each(|agent| agent.open_case(case_id, 1).unwrap());
        sender.step(format!("note of {case_id}"));
        sender.send_and_accept(&mut receiver, &json!({ "amount": 1 })).unwrap();
        [sender, receiver]
            .map(|agent| agent.pack().file())
            .map(|file| File::new(format!("{case_id}/{}", file.name), file.bytes))
    };
    ["first", "second"].into_iter().flat_map(build_case).collect()
}

#[test]
fn cases_have_headings_and_a_search_counts_other_cases() {
    let mut evidence = check_files(build_two_cases());
    let expected_parts =
        ["Case first", "note of first", "Sent", "Received", "Case second", "note of second", "Sent", "Received"];
    assert_rows_contain(&render_all(&mut evidence), &expected_parts);
    let page = render_page(&mut evidence, &RecordFilter { case_index: Some(1), ..create_search("note") });
    assert_eq!((page.row_count, &*page.status), (1, "1 of 3 records matches. Other cases have 1 matching record."));
    let filter =
        RecordFilter { category: Some(RecordCategory::Message), agent_index: Some(0), ..RecordFilter::default() };
    assert_rows_contain(&render_row_texts(&mut evidence, &filter), &["Case first", "Received"]);
}

#[test]
fn selected_case_limits_the_listing_and_keeps_pack_indices() {
    let options = Options { case_selection: CaseSelection::One("second".to_owned()), ..Options::default() };
    let mut evidence = CheckedEvidence::from_inputs(lab::inputs(build_two_cases()), &options, &mut |_| {}).unwrap();
    let rows = list_rows(&mut evidence);
    assert_eq!(rows, list_rows(&mut check_files(build_two_cases()))[3..]);
    assert!(rows.iter().all(|row| row.case_id.as_deref() == Some("second")));
}

#[test]
fn agents_beyond_the_lane_limit_share_a_lane() {
    let world = World::new("lanes");
    let files = (0..8).map(|index| {
        let mut agent = world.agent(&format!("agent-{index}"));
        agent.step("step");
        agent.pack().file()
    });
    let page = render_page(&mut check_files(files), &RecordFilter::default());
    assert_eq!(read_attribute(&page.header, "data-count"), "6");
    assert_eq!(page.rows.iter().filter(|row| row.contains("hc-shared-lane")).count(), 3);
}

#[test]
fn every_record_of_every_sample_is_in_exactly_one_row() {
    for sample in samples::iter_samples() {
        let Ok(mut evidence) =
            CheckedEvidence::from_inputs(lab::inputs(sample.build_files()), &Options::default(), &mut |_| {})
        else {
            continue;
        };
        let record_count = list_rows(&mut evidence).len();
        let page = render_page(
            &mut evidence,
            &RecordFilter { expanded_folds: (0..record_count).collect(), ..RecordFilter::default() },
        );
        let record_rows = page.rows.iter().filter(|row| row.contains("data-timeline-records"));
        let mut indices: Vec<usize> = record_rows
            .flat_map(|row| read_attribute(row, "data-timeline-records").split(','))
            .map(|index| index.parse().unwrap())
            .collect();
        indices.sort_unstable();
        assert_eq!(indices, (0..record_count).collect::<Vec<_>>(), "{}", sample.name);
        assert!(
            indices.iter().all(|index| render_details(&mut evidence, *index).contains("hc-record")),
            "{}",
            sample.name
        );
        let has_failed_mark = page.rows.iter().any(|row| row.contains("hc-failed"));
        assert!(!(evidence.get_report().passed && has_failed_mark), "{}", sample.name);
    }
}
