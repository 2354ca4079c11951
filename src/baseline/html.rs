//! Reads a saved HTML report. The markup is this library's own, in which all evidence is escaped.

use super::inputs::is_ignored_input;
use super::saved_report::{CHECK_FAILED, CHECK_NOT_PERFORMED, CHECK_PASSED, PRESENT, SavedReport};
use crate::report::{SNAPSHOT_META_NAME, Topic};
use crate::util::text::{truncate_text, unescape_html};

pub(super) fn parse_document(html: &str) -> Option<SavedReport> {
    let body = find_between(html, "<body", "</html>")?;
    let mut saved = match find_between(html, &format!("<meta name=\"{SNAPSHOT_META_NAME}\" content=\""), "\"") {
        Some(attribute) => SavedReport::parse_json(&unescape_html(attribute))?,
        None => parse_body_without_snapshot(body)?,
    };
    // A reader sees the title and not the snapshot, so an edited title must be a difference.
    let heading = find_between(body, "class=\"hc-verdict ", "</h")?;
    saved.set_value(Topic::Title, "", find_between(&format!("{heading}<"), ">", "<")?.trim());
    saved.topics.push(Topic::Title);
    Some(saved)
}

/// Returns the text between the first `start` and the next `end`.
fn find_between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

/// Iterates over the text between each `start` and the next `end`, unless another `start` comes first.
fn iter_between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).filter_map(move |rest| Some(rest.split_once(end)?.0))
}

/// Reads the markup of release 0.1.0, which has no snapshot.
fn parse_body_without_snapshot(body: &str) -> Option<SavedReport> {
    let mut saved = SavedReport::default();
    let version = find_between(body, "Checked by handoff-check ", " ")?;
    saved.build.version = truncate_text(version.trim_end_matches('.'));
    saved.topics = vec![Topic::ExitCode, Topic::Messages, Topic::Check, Topic::Finding, Topic::Flag];
    saved.topics.extend([Topic::PinnedKey, Topic::RequiredLevel]);
    saved.set_value(Topic::ExitCode, "", find_between(body, "<dt>Exit code</dt><dd>", "<")?);
    read_inputs(body, &mut saved)?;
    read_checks(body, &mut saved)?;
    read_cards(body, &mut saved);
    read_options(find_between(body, "<dt>Command</dt>", "</dd>")?, &mut saved);

    let counts = iter_between(body, "<strong>", "</strong>").find_map(|text| {
        let (matched_count, rest) = text.strip_suffix(" exactly")?.split_once(" of ")?;
        Some((matched_count.parse().ok()?, rest.split(' ').next()?.parse().ok()?))
    });
    let (matched_count, message_count) = counts.unwrap_or_default();
    saved.set_message_counts(matched_count, message_count);
    Some(saved)
}

fn read_inputs(body: &str, saved: &mut SavedReport) -> Option<()> {
    // The first page lists up to four files. A longer list follows in full under this heading.
    let section = body.split_once("<h3>Files, with SHA-256</h3>").map_or(body, |(_, rest)| rest);
    let lists = iter_between(section, "<ul class=\"hc-rows hc-inputs\">", "</ul>");
    for row in lists.flat_map(|list| iter_between(list, "<li>", "</li>")) {
        let description = find_between(row, "<span class=\"hc-quiet\">", "<")?;
        let is_unrelated = description.contains("not covered by the verdict");
        if !is_ignored_input(description.contains("system file"), is_unrelated, description.ends_with(" 0 bytes")) {
            let name = unescape_html(find_between(row, "<bdi>", "</bdi>")?);
            saved.add_input(&name, find_between(row, "<code class=\"hc-hash\">", "<")?)?;
        }
    }
    (!saved.inputs.is_empty()).then_some(())
}

fn read_checks(body: &str, saved: &mut SavedReport) -> Option<()> {
    let lists = iter_between(body, "<dl class=\"hc-facts hc-checks\">", "</dl>");
    for row in lists.flat_map(|list| iter_between(list, "<div>", "</div>")) {
        let status = match find_between(row, "class=\"hc-mark ", "\"")? {
            "hc-passed" => CHECK_PASSED,
            "hc-failed" => CHECK_FAILED,
            _ => CHECK_NOT_PERFORMED,
        };
        saved.set_value(Topic::Check, find_between(row, "<code>", "<")?, status);
    }
    Some(())
}

/// The last line of a card has its code, preceded by the count if the card lists findings.
fn read_cards(body: &str, saved: &mut SavedReport) {
    let mut finding_counts = Vec::new();
    for card in iter_between(body, "<article class=\"hc-card ", "</article>") {
        let Some(line) = find_between(card, "<p class=\"hc-codes\">", "</p>") else { continue };
        let Some(code) = find_between(line, "<code>", "<") else { continue };
        match line.split_once(" finding").and_then(|(count, _)| count.parse().ok()) {
            Some(count) => finding_counts.push((code, count)),
            None if card.starts_with("hc-flagged") => saved.set_value(Topic::Flag, code, PRESENT),
            None => {}
        }
    }
    saved.set_finding_counts(finding_counts);
}

fn read_options(command: &str, saved: &mut SavedReport) {
    for argument in command.split(" --key=").skip(1) {
        let key = argument.split(|character: char| !character.is_ascii_hexdigit()).find(|digits| digits.len() == 64);
        key.iter().for_each(|key| saved.set_value(Topic::PinnedKey, key, PRESENT));
    }
    if let Some(level) = find_between(command, " --require ", " ") {
        saved.set_value(Topic::RequiredLevel, "", level);
    }
}
