//! No key or stated name can be mistaken for another key.

use handoff_check::lab::{File, Outcome, World};
use handoff_check::{Options, view};
use serde_json::json;

use crate::support::{render_expanded_screen, run_check, run_check_with_options};

fn render_text(report: &handoff_check::Report) -> String {
    view::render_text(report, false).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn keys_with_a_common_prefix_get_digits_until_they_differ() {
    let world = World::new("labels");
    let (mut sender, receiver) = (world.agent("sender"), world.agent("receiver"));
    let mut similar_key = receiver.public_key();
    similar_key.0[10] ^= 0x10;
    for key in [similar_key, receiver.public_key()] {
        sender.send(key, &json!({ "amount": 1 })).unwrap();
    }
    let report = run_check(vec![sender.pack().file()]);
    let details: String = report.findings.iter().map(|finding| finding.detail.as_str()).collect();
    for output in [details, render_text(&report), render_expanded_screen(&report)] {
        for key in [similar_key, receiver.public_key()] {
            assert!(output.contains(&key.to_string()[..21]), "{key} in {output}");
        }
    }
}

#[test]
fn a_stated_name_cannot_close_its_boundary() {
    let world = World::new("labels");
    let (mut sender, mut receiver) = (world.agent("A” 07fd), B"), world.agent("receiver"));
    let sent = sender.send(receiver.public_key(), &json!({ "amount": 1 })).unwrap();
    receiver.receive_sent_message(&sent, br#"{"amount":2}"#, Outcome::Accepted).unwrap();
    let report = run_check(vec![File::new("sender.zip", sender.pack().file().bytes), receiver.pack().file()]);
    let text = render_text(&report);
    assert!(text.contains("(stated: A<U+201D> 07fd<U+0029><U+002C> B)") && !text.contains("07fd)"), "{text}");
    let html = render_expanded_screen(&report);
    assert!(html.contains(r#"<span class="hc-stated"><small>stated: </small><bdi>A” 07fd), B</bdi></span>"#));
    assert!(report.findings.iter().all(|finding| !finding.detail.contains("07fd)")));
}

#[test]
fn a_given_name_stands_alone_unless_two_keys_have_it() {
    let world = World::new("labels");
    let (mut sender, mut receiver) = (world.agent("sender"), world.agent("receiver"));
    sender.send_and_accept(&mut receiver, &json!({ "amount": 1 })).unwrap();
    let sender_key = sender.public_key().to_string();
    for (receiver_name, expected_label) in
        [("Insurer", "Bank".to_owned()), ("Bank", format!("Bank {}", &sender_key[..16]))]
    {
        let pins = [format!("Bank={sender_key}"), format!("{receiver_name}={}", receiver.public_key())];
        let options = Options { pinned_keys: pins.map(|pin| pin.parse().unwrap()).into(), ..Options::default() };
        let html = render_expanded_screen(&run_check_with_options(
            vec![sender.pack().file(), receiver.pack().file()],
            &options,
        ));
        assert!(html.contains(&format!(r#"<span class="hc-party"><bdi>{expected_label}</bdi></span>"#)), "{html}");
    }
}
