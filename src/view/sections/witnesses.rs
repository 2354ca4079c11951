//! The stamps with their witnesses, and the statements that no check verifies.

use maud::{Markup, html};

use crate::report::{Witness, WitnessStatus};
use crate::util::sort::sort_indices;
use crate::util::text::format_count;
use crate::view::components::controls::render_button;
use crate::view::components::inline::{
    render_definition, render_hash, render_literal, render_sentence, render_timestamp, render_value,
};
use crate::view::components::paginated_list::PaginatedList;
use crate::view::components::party::render_location;
use crate::view::components::section_writer::SectionWriter;
use crate::view::components::status::Status;
use crate::view::context::View;
use crate::view::report_index::collect_indices;

/// The gateway that the page links to. The page itself requests nothing from it.
const LINKED_GATEWAY: &str = "arweave.net";

/// Maximum number of pack names listed for one stamp.
const MAX_LISTED_PACKS: usize = 4;

pub(crate) const WITNESSES: PaginatedList = PaginatedList {
    name: "witnesses",
    row_noun: "stamp",
    initial_row_count: 3,
    class: "hc-rows",
    columns: &[],
    // Differing stamps come first, and confirmed stamps last.
    get_items: |view, _| {
        let witnesses = &view.report.witnesses;
        let get_sort_key = |index: usize| {
            witnesses.get(index).map(|witness| (witness.status != WitnessStatus::Differs, witness.status))
        };
        sort_indices(witnesses.len(), &|left, right| get_sort_key(left).cmp(&get_sort_key(right)))
    },
    render_row: render_witness_row,
};

pub(crate) const CLAIMS: PaginatedList = PaginatedList {
    name: "claims",
    row_noun: "claim",
    initial_row_count: 4,
    class: "hc-plain",
    columns: &[],
    get_items: |view, _| collect_indices(view.report.claims.len()),
    render_row: |view, _, item_index| {
        let claim = view.report.claims.get(item_index)?;
        Some(
            html! { li class="hc-mark hc-unchecked" { strong { (claim.topic) "." } " " (render_sentence(&claim.detail)) } },
        )
    },
};

pub(crate) fn write_witnesses_section(writer: &mut SectionWriter) {
    let report = writer.view.report;
    if !report.witnesses.is_empty() {
        writer.write_heading("witness", "Witness");
        writer.write_aside(
            "A stamp names a public record, its witness, that should hold the stamp's bytes. Anyone can write a \
             stamp, so it counts only once its witness has been compared with it.",
        );
        writer.write_list(&WITNESSES, 0);
        for cause in report.witness_lookup.iter().flat_map(|lookup| &lookup.unused_files) {
            writer.write_block(html! { p class="hc-mark hc-unchecked" { (render_sentence(cause)) } });
        }
    }
    if report.witnesses.iter().any(|witness| witness.get_arweave_id().is_some()) {
        writer.write_subheading("To check an Arweave witness");
        writer.write_block(render_instructions(writer.view));
    }
    if !report.claims.is_empty() {
        writer.write_heading("claims", "Stated, and not checked");
        writer.write_list(&CLAIMS, 0);
    }
}

fn render_witness_row(view: &View, _: usize, item_index: usize) -> Option<Markup> {
    let witness = view.report.witnesses.get(item_index)?;
    let pack_indices = &witness.pack_indices;
    let stamp = html! {
        @for (index, &pack_index) in pack_indices.iter().take(MAX_LISTED_PACKS).enumerate() {
            @if index > 0 { ", " } @else { "In " } (render_location(view, Some(pack_index), None))
        }
        @if pack_indices.len() > MAX_LISTED_PACKS { " and " (format_count(pack_indices.len() - MAX_LISTED_PACKS, "more pack")) }
        @if let (Some(start), Some(end)) = (&witness.interval_start, &witness.interval_end) {
            ", for " (render_timestamp(start)) " to " (render_timestamp(end))
        }
    };
    let id = html! {
        @if let Some(id) = &witness.id { (render_literal(id)) }
        @else if witness.kind.is_some() { (Status::Flagged.render_label("Not a valid id")) }
        @else { (Status::Absent.render_label("None named")) }
        @if let Some(kind) = &witness.kind { " (" (render_value(kind)) ")" }
        @if let Some(id) = witness.get_arweave_id().filter(|_| view.has_controls()) {
            " " a href={ "https://" (LINKED_GATEWAY) "/raw/" (id) } target="_blank" rel="noreferrer" { "Open at " (LINKED_GATEWAY) }
        }
    };
    Some(html! {
        li {
            dl class="hc-facts" {
                (render_definition("Stamp", stamp)) (render_definition("Witness", id)) (render_definition("SHA-256", render_hash(witness.sha256)))
                @if view.report.witness_lookup.is_some() { (render_definition("Result", render_answers(witness))) }
            }
        }
    })
}

fn render_instructions(view: &View) -> Markup {
    // With a malformed id in the evidence, the report offers no command that a reader could paste it into.
    let has_invalid_id = view.report.witnesses.iter().any(|witness| witness.kind.is_some() && witness.id.is_none());
    let has_files = view.report.witness_lookup.as_ref().is_some_and(|lookup| !lookup.files.is_empty());
    html! {
        ol class="hc-steps" {
            @if view.has_controls() {
                li {
                    "Open each link, and save the file with the witness id in its name. Any other gateway will do. "
                    "The gateway learns which evidence you are reading."
                }
                li {
                    "Add the files that you saved yourself. A copy from the audited party shows nothing."
                    (render_button(view, "add-witness", "Add witness files"))
                    @if has_files { (render_button(view, "clear-witness", "Remove witness files")) }
                }
            } @else {
                li { "Choose a gateway. It will learn which evidence you are reading." }
                li {
                    "Repeat the check with " code { "--gateways https://GATEWAY" } "."
                    @if !has_invalid_id {
                        " Or download each witness, as with " code { "curl -fLO https://GATEWAY/raw/WITNESS" }
                        ", and give the file to " code { "--witness" } "."
                    }
                }
            }
            li { "Find the witness in a block explorer. The stamped records existed by the time of its block." }
        }
    }
}

fn render_answers(witness: &Witness) -> Markup {
    html! {
        @match witness.status {
            WitnessStatus::Confirmed => (Status::Passed.render_label("Confirmed.")),
            WitnessStatus::Differs => (Status::Failed.render_label("Differs.")),
            WitnessStatus::NotChecked => (Status::Unchecked.render_label("Not checked.")),
        }
        @if witness.get_arweave_id().is_none() { " Only a valid Arweave id can be looked up." }
        @else if witness.answers.is_empty() { " No witness file belongs to this stamp." }
        @for answer in &witness.answers { p { (render_literal(&answer.source)) ": " (render_sentence(&answer.detail)) } }
    }
}
