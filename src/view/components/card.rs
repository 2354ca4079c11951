//! The card that presents one kind of finding, observation or note.

use maud::{Markup, html};

use super::controls::render_code;
use super::paginated_list::{PaginatedList, render_list};
use super::section_writer::SectionWriter;
use super::status::Status;
use crate::report::{Code, Wording};
use crate::view::context::OutputTarget;

/// A heading, a list of instances, their meaning and the remediation. Also used for observations and notes.
pub(crate) struct Card<'a> {
    pub(crate) id: &'a str,
    /// `None` for a remark or note, which is common in valid evidence.
    pub(crate) status: Option<Status>,
    pub(crate) wording: Wording,
    /// Its effect on the verdict.
    pub(crate) effect: &'a str,
    pub(crate) codes: &'a [Code],
}

impl Card<'_> {
    pub(crate) fn write_with_list(&self, writer: &mut SectionWriter, list: &PaginatedList, parent_index: usize) {
        let view = writer.view;
        // A card is one block, so that print does not split it. A list too long for one page is written after the card.
        let is_long = view.target == OutputTarget::Print
            && (list.get_items)(view, parent_index).len() > 3 * list.initial_row_count;
        self.write_with_body(writer, if is_long { Markup::default() } else { render_list(view, list, parent_index) });
        if is_long {
            writer.write_list(list, parent_index);
        }
    }

    pub(crate) fn write_with_body(&self, writer: &mut SectionWriter, body: Markup) {
        let Wording { title, meaning, remediation } = self.wording;
        writer.write_block(html! {
            article class={ "hc-card " (self.status.map_or("hc-note", Status::get_css_class)) } {
                h3 id={ "hc-" (self.id) } tabindex="-1" {
                    @match self.status { Some(status) => (status.render_label(title)), None => (title) }
                }
                (body)
                p { (meaning) @if let (None, Some(remediation)) = (self.status, remediation) { " " (remediation) } }
                @if let (Some(_), Some(remediation)) = (self.status, remediation) { p { strong { "Next:" } " " (remediation) } }
                p class="hc-codes" {
                    @if !self.effect.is_empty() { (self.effect) " · " }
                    @for (index, code) in self.codes.iter().enumerate() {
                        @if index > 0 { " · " } (render_code(writer.view, *code))
                    }
                }
            }
        });
    }
}
