//! Collects the blocks of one section.

use maud::{Markup, html};

use super::paginated_list::{PaginatedList, render_list_blocks};
use crate::view::context::View;

/// Writes one section, or nothing if the report has nothing for it.
pub(crate) type SectionFn = fn(&mut SectionWriter);

/// Accumulates one section as top-level blocks that can be inserted into the DOM one at a time.
pub(crate) struct SectionWriter<'a> {
    pub(crate) view: &'a View<'a>,
    /// The id of the panel around the section, on screen.
    panel_id: Option<&'a str>,
    blocks: Vec<String>,
}

impl<'a> SectionWriter<'a> {
    pub(crate) fn new(view: &'a View<'a>, panel_id: Option<&'a str>) -> Self {
        Self { view, panel_id, blocks: Vec::new() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub(crate) fn into_blocks(self) -> Vec<String> {
        self.blocks
    }

    pub(crate) fn collect_blocks(
        view: &'a View<'a>,
        write_section: SectionFn,
        panel_id: Option<&'a str>,
    ) -> Vec<String> {
        let mut writer = Self::new(view, panel_id);
        write_section(&mut writer);
        writer.blocks
    }

    pub(crate) fn write_block(&mut self, block: Markup) {
        self.blocks.push(block.into_string());
    }

    /// Writes the heading whose anchor is `#hc-{id}`, unless the enclosing panel has that id.
    pub(crate) fn write_heading(&mut self, id: &str, title: &str) {
        match self.panel_id {
            None => self.write_block(html! { h2 id={ "hc-" (id) } tabindex="-1" { (title) } }),
            Some(panel_id) if panel_id == id => {}
            Some(_) => {
                self.write_block(html! { h3 class="hc-section-title" id={ "hc-" (id) } tabindex="-1" { (title) } })
            }
        }
    }

    pub(crate) fn write_subheading(&mut self, title: &str) {
        self.write_block(html! { h3 { (title) } });
    }

    pub(crate) fn write_aside(&mut self, sentence: &str) {
        self.write_block(html! { p class="hc-quiet" { (sentence) } });
    }

    pub(crate) fn write_list(&mut self, definition: &PaginatedList, parent_index: usize) {
        for block in render_list_blocks(self.view, definition, parent_index) {
            self.write_block(block);
        }
    }
}
