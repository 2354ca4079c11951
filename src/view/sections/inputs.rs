//! The packs and files that were checked.

use maud::{Markup, html};

use crate::report::{Kind, Pack, TakenFor, Verdict};
use crate::util::text::format_count;
use crate::view::components::inline::{
    format_byte_count, render_definition, render_hash, render_literal, render_value,
};
use crate::view::components::paginated_list::PaginatedList;
use crate::view::components::panel::{Panel, PanelSummary};
use crate::view::components::party::{render_key, render_location, render_party};
use crate::view::components::section_writer::SectionWriter;
use crate::view::components::status::{Status, get_verdict_title};
use crate::view::components::table::render_cells;
use crate::view::context::{OutputTarget, View};
use crate::view::repeat_command::build_repeat_command;
use crate::view::report_index::{collect_indices, sort_input_indices};

/// Maximum number of inputs listed on the first printed page.
const MAX_FIRST_PAGE_INPUTS: usize = 4;

pub(crate) const INPUTS: PaginatedList = PaginatedList {
    name: "inputs",
    row_noun: "file",
    initial_row_count: 6,
    class: "hc-rows hc-inputs",
    columns: &[],
    get_items: |view, _| sort_input_indices(view.report),
    render_row: render_input_row,
};

pub(crate) const PACKS: PaginatedList = PaginatedList {
    name: "packs",
    row_noun: "pack",
    initial_row_count: 6,
    class: "hc-packs",
    columns: &["Pack", "Sealed by", "Records", "With content", "Grade alone"],
    get_items: |view, _| collect_indices(view.report.packs.len()),
    render_row: render_pack_row,
};

pub(crate) const ARCHIVE_USES: PaginatedList = PaginatedList {
    name: "archive",
    row_noun: "record",
    initial_row_count: 3,
    class: "hc-bullets hc-quiet",
    columns: &[],
    get_items: |view, _| collect_indices(view.report.completed_from_archive.len()),
    render_row: |view, _, item_index| {
        let archive_use = view.report.completed_from_archive.get(item_index)?;
        Some(
            html! { li { (render_location(view, Some(archive_use.pack_index), Some(archive_use.record_index))) ", from " (render_value(&archive_use.file)) } },
        )
    },
};

pub(crate) const PANEL: Panel =
    Panel { id: "files", title: "Files", summarize: summarize_inputs, sections: &[write_inputs_section] };

fn summarize_inputs(view: &View) -> Option<PanelSummary> {
    let report = view.report;
    let count_label = format_count(report.inputs.len(), "file");
    let has_failed = |pack: &&Pack| pack.grade.is_none_or(|grade| Status::from_verdict(grade) == Status::Failed);
    Some(match report.packs.iter().filter(has_failed).count() {
        0 => PanelSummary::new(None, report.inputs.len(), format!("{count_label}, with SHA-256")),
        failed_count => {
            let description = format!("{} failed, in {count_label}", format_count(failed_count, "pack"));
            PanelSummary::new(Some(Status::Failed), failed_count, description)
        }
    })
}

/// Writes the input hashes and the provenance line that end the first printed page.
pub(crate) fn write_first_page_inputs(writer: &mut SectionWriter) {
    let view = writer.view;
    let input_count = view.report.inputs.len();
    let first_indices = sort_input_indices(view.report).into_iter().take(MAX_FIRST_PAGE_INPUTS);
    writer.write_heading("inputs", "Files checked, with SHA-256");
    writer.write_block(html! {
        ul class=(INPUTS.class) {
            @for row in first_indices.filter_map(|item_index| render_input_row(view, 0, item_index)) { (row) }
        }
        p class="hc-quiet hc-page-end" {
            @if input_count > MAX_FIRST_PAGE_INPUTS { "All " (input_count) " files are listed at the end. " }
            (render_provenance(view))
        }
    });
}

/// Writes the number of inputs instead of their list, and the provenance line.
pub(crate) fn write_abridged_inputs(writer: &mut SectionWriter) {
    let report = writer.view.report;
    writer.write_heading("files", "What was checked");
    writer.write_block(html! {
        p {
            (format_count(report.packs.len(), "pack")) " in " (format_count(report.inputs.len(), "file")) ". Left out here: "
            "the SHA-256 of each file, and the full lists of messages, findings, observations and witnesses. The JSON "
            "report has them all, and the report on one case has those of that case."
        }
    });
    write_provenance(writer);
}

fn write_inputs_section(writer: &mut SectionWriter) {
    let view = writer.view;
    let report = view.report;
    let should_list_inputs = view.target != OutputTarget::Print || report.inputs.len() > MAX_FIRST_PAGE_INPUTS;
    if should_list_inputs || !report.packs.is_empty() {
        writer.write_heading("files", "What was checked");
    }
    writer.write_list(&PACKS, 0);
    if should_list_inputs {
        writer.write_subheading("Files, with SHA-256");
        writer.write_list(&INPUTS, 0);
    }
    if !report.completed_from_archive.is_empty() {
        writer.write_subheading("Content taken from the archive");
        writer.write_list(&ARCHIVE_USES, 0);
    }
}

pub(crate) fn write_repeat_section(writer: &mut SectionWriter) {
    let report = writer.view.report;
    let command = build_repeat_command(report);
    writer.write_heading("repeat", "To repeat this check");
    if !command.variables.is_empty() {
        writer
            .write_aside("Some inputs share a name. First set each of these shell variables to the path of its input.");
    }
    writer.write_block(html! {
        dl class="hc-facts" {
            @for variable in &command.variables {
                (render_definition(&variable.name, html! {
                    (render_value(variable.root_name))
                    @if let Some(nested_path) = variable.nested_path { ", the directory that holds " (render_value(nested_path)) }
                    " with SHA-256 " (render_hash(variable.input.sha256))
                }))
            }
            (render_definition("Command", render_literal(&command.text)))
            (render_definition("Exit code", html! { (report.exit_code) }))
        }
    });
}

pub(crate) fn write_provenance(writer: &mut SectionWriter) {
    writer.write_block(html! { p class="hc-quiet hc-colophon" { (render_provenance(writer.view)) } });
}

fn render_provenance(view: &View) -> Markup {
    html! {
        "Checked by handoff-check " (view.report.build.to_string())
        @if let Some(time) = &view.context.checked_at { " at " (render_value(time)) ", by this device's clock" }
        ". This report is not a certificate. "
        @match view.report.kind {
            Kind::ReplayGraph => "The two levels are H33's. The replay graph format is this project's proposal.",
            kind if kind.is_sanning() => {
                "The verdict follows Sanning's rules. The two levels are H33's, and applying them to Sanning "
                "packs is this project's convention."
            }
            _ => "The two levels are H33's.",
        }
    }
}

fn get_role_label(role: TakenFor) -> &'static str {
    match role {
        TakenFor::Pack => "evidence pack",
        TakenFor::HandoffRecord => "hand-off record",
        TakenFor::ReplayGraph => "replay graph",
        TakenFor::CaseBundle => "case bundle",
        TakenFor::SignedReport => "signed report",
        TakenFor::Receipt => "receipt",
        TakenFor::ReceiptsArchive => "receipts archive",
        TakenFor::Content => "content that the evidence commits to",
        TakenFor::Unrelated => "not covered by the verdict",
        TakenFor::Litter => "system file, ignored",
    }
}

fn render_input_row(view: &View, _: usize, item_index: usize) -> Option<Markup> {
    let input = view.report.inputs.get(item_index)?;
    Some(html! {
        li {
            p {
                (render_value(&input.name))
                span class="hc-quiet" { " · " (get_role_label(input.taken_for)) " · " (format_byte_count(input.size)) }
            }
            p { (render_hash(input.sha256)) }
        }
    })
}

fn render_pack_row(view: &View, _: usize, item_index: usize) -> Option<Markup> {
    let pack = view.report.packs.get(item_index)?;
    let contents = [
        render_value(&pack.name),
        html! {
            @match (pack.signing_key, pack.grade) {
                (Some(key), Some(_)) => (render_party(view, key)),
                (Some(key), None) => { "names " (render_key(view, key)) }
                (None, _) => "no readable key",
            }
        },
        html! { (pack.records) },
        html! {
            (pack.records_with_content)
            @if pack.records_withheld > 0 { " " small { (format_count(pack.records_withheld, "record")) " withheld" } }
        },
        match pack.grade {
            Some(Verdict::Verified) if view.report.sandbox => Status::Flagged.render_label("Sandbox"),
            Some(grade) => Status::from_verdict(grade).render_label(get_verdict_title(grade)),
            None => Status::Failed.render_label("Seal does not hold"),
        },
    ];
    Some(html! { tbody { tr { (render_cells(PACKS.columns, &contents)) } } })
}
