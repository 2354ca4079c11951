//! The request letter, as plain text for an email and as HTML for print. Both are rendered from the same blocks.

use maud::{Markup, html};

use super::requests::{Request, collect_requests, format_party_heading};
use super::{ExportDetails, STYLESHEET, find_only_case_id};
use crate::report::{Hex32, Report};
use crate::util::text::format_count;
use crate::view::components::inline::{render_hash, render_sentence};
use crate::view::components::verdict_title::VerdictTitle;
use crate::view::context::{OutputTarget, RenderContext, View};
use crate::view::document::{DocumentParts, render_document_shell};
use crate::view::escape::escape_control_characters;

enum Block {
    Title(String),
    /// A paragraph that keeps its line breaks.
    Lines(Vec<String>),
    Heading(String),
    Subheading(String),
    /// Requests, with the number of the first.
    Requests(usize, Vec<Request>),
    AnnexHeading,
    Hashes(Vec<(String, Hex32)>),
}

/// The first words of every letter.
pub const LETTER_TITLE: &str = "Request for evidence";

const ANNEX_TITLE: &str = "Annex";

/// [`render_letter_text`] with no date, reference or examiner.
pub fn render_evidence_request(report: &Report) -> String {
    render_letter_text(report, &RenderContext::default(), &ExportDetails::default())
}

/// Renders the letter as plain text. Lines are not wrapped, because email clients wrap them.
pub fn render_letter_text(report: &Report, context: &RenderContext, details: &ExportDetails) -> String {
    let format_block = |block: Block| {
        let lines = match block {
            Block::Title(text) | Block::Subheading(text) => vec![text],
            Block::Heading(text) => vec![format!("== {text} ==")],
            Block::AnnexHeading => vec![format!("== {ANNEX_TITLE} ==")],
            Block::Lines(lines) => lines,
            Block::Hashes(hashes) => hashes.iter().map(|(label, hash)| format!("- {label}: {hash}")).collect(),
            Block::Requests(first_number, requests) => (first_number..)
                .zip(requests)
                .flat_map(|(number, Request { text, subjects })| {
                    let subject_lines = subjects.into_iter().map(|subject| format!("   - {}", subject.name));
                    [format!("{number}. {text}")].into_iter().chain(subject_lines)
                })
                .collect(),
        };
        lines.iter().map(|line| escape_control_characters(line) + "\n").collect::<String>()
    };
    build_blocks(report, context, details).into_iter().map(format_block).collect::<Vec<_>>().join("\n")
}

/// Renders the letter as an HTML file that runs no script.
pub fn render_letter_document(report: &Report, context: &RenderContext, details: &ExportDetails) -> String {
    render_document_shell(DocumentParts {
        title: &escape_control_characters(&format_title(report)),
        class: "hc-paper hc-letter",
        stylesheet: STYLESHEET,
        snapshot_source: None,
        body: html! { @for block in build_blocks(report, context, details) { (render_block(&block)) } },
    })
}

fn render_block(block: &Block) -> Markup {
    html! {
        @match block {
            Block::Title(text) => h1 { (render_sentence(text)) },
            Block::Heading(text) => h2 { (render_sentence(text)) },
            Block::Subheading(text) => h3 { (render_sentence(text)) },
            Block::AnnexHeading => h2 class="hc-annex" { (ANNEX_TITLE) },
            Block::Lines(lines) => p { @for (index, line) in lines.iter().enumerate() { @if index > 0 { br; } (render_sentence(line)) } },
            Block::Hashes(hashes) => ul class="hc-files" {
                @for (label, hash) in hashes { li { (render_sentence(label)) " " (render_hash(*hash)) } }
            },
            Block::Requests(first_number, requests) => ol start=(first_number) {
                @for request in requests {
                    li {
                        (render_sentence(&request.text))
                        @if !request.subjects.is_empty() {
                            ul class="hc-bullets" { @for subject in &request.subjects { li { (render_sentence(&subject.name)) } } }
                        }
                    }
                }
            },
        }
    }
}

fn format_title(report: &Report) -> String {
    match (find_only_case_id(report), report.cases.len()) {
        (Some(case_id), _) => format!("{LETTER_TITLE}: case {case_id}"),
        (None, case_count @ 2..) => format!("{LETTER_TITLE}: {case_count} cases"),
        (None, _) => LETTER_TITLE.to_owned(),
    }
}

fn build_blocks(report: &Report, context: &RenderContext, details: &ExportDetails) -> Vec<Block> {
    let view = View::new(report, context, OutputTarget::Print);
    let (request_blocks, request_hashes) = build_request_blocks(&view);
    let format_field =
        |label: &str, text: Option<&str>| text.filter(|text| !text.is_empty()).map(|text| format!("{label}{text}"));
    let header_lines = [
        format_field("", context.label.as_deref()),
        format_field("Date: ", context.checked_at.as_deref().and_then(|time| time.split(' ').next())),
        format_field("Reference: ", Some(&details.reference)),
    ];
    let introduction = format!(
        "I checked the {} in the annex with handoff-check {}. The result is: {}.",
        format_count(report.inputs.len(), "file"),
        report.build,
        VerdictTitle::from_report(report).format_with_qualifiers()
    );
    let purpose = match request_blocks.is_empty() {
        true => "I have nothing further to ask for.",
        false => {
            "Please answer each request below by its number, or pass it to whoever holds the key that it names. The \
             requests describe what the records show, and draw no conclusion about anyone's conduct."
        }
    };
    let closing_lines = ["Yours faithfully,".to_owned()].into_iter().chain(format_field("", Some(&details.examiner)));

    let mut blocks = vec![
        Block::Title(format_title(report)),
        Block::Lines(header_lines.into_iter().flatten().collect()),
        Block::Lines(vec!["To whom it may concern,".to_owned()]),
        Block::Lines(vec![introduction]),
        Block::Lines(vec![purpose.to_owned()]),
    ];
    blocks.retain(|block| !matches!(block, Block::Lines(lines) if lines.is_empty()));
    blocks.extend(request_blocks);
    blocks.extend([Block::Lines(closing_lines.collect()), Block::AnnexHeading]);
    if !request_hashes.is_empty() {
        blocks.push(Block::Subheading("Keys, and the SHA-256 of each message and file requested".to_owned()));
        blocks.push(Block::Hashes(request_hashes));
    }
    blocks.push(Block::Subheading("SHA-256 of each file checked".to_owned()));
    blocks.push(Block::Hashes(report.inputs.iter().map(|input| (input.name.clone(), input.sha256)).collect()));
    blocks
}

/// Returns the numbered requests under their headings, and their hashes for the annex.
fn build_request_blocks(view: &View) -> (Vec<Block>, Vec<(String, Hex32)>) {
    let (mut blocks, mut hashes, mut next_number) = (Vec::new(), Vec::new(), 1);
    for (case_id, parties) in collect_requests(view) {
        blocks.push(Block::Heading(case_id.map_or("General".to_owned(), |case_id| format!("Case {case_id}"))));
        let has_several_parties = parties.len() > 1;
        for (party, requests) in parties {
            let general_heading = || has_several_parties.then(|| "To whoever supplied the files".to_owned());
            blocks.extend(format_party_heading(view, &party).or_else(general_heading).map(Block::Subheading));
            hashes.extend(party.iter().map(|key| (format!("Request {next_number}, key of its addressee"), *key)));
            for (number, request) in (next_number..).zip(&requests) {
                let labelled_hashes = request.subjects.iter().flat_map(|subject| &subject.hashes);
                hashes.extend(labelled_hashes.map(|(label, hash)| (format!("Request {number}, {label}"), *hash)));
            }
            let request_count = requests.len();
            blocks.push(Block::Requests(next_number, requests));
            next_number += request_count;
        }
    }
    (blocks, hashes)
}
