//! Renders markup as lines of text. Generic converters do not handle the status icons, levels and tables used here.

use textwrap::{WordSeparator, WordSplitter, WrapAlgorithm};
use unicode_width::UnicodeWidthStr;

use super::markup_parser::{Element, Node};
use crate::view::components::status::Status;

const LINE_WIDTH: usize = 88;
const COLUMN_GAP: usize = 2;

const BOLD: &str = "1";
const FAINT: &str = "2";

/// Each status with its symbol, and its colour as an SGR parameter.
const STATUS_SYMBOLS: [(Status, &str, &str); 5] = [
    (Status::Passed, "✓", "32"),
    (Status::Failed, "✗", "31"),
    (Status::Unchecked, "▨", "39"),
    (Status::Absent, "○", "39"),
    (Status::Flagged, "▲", "33"),
];

pub(super) fn render_plain_text(root: &Element, use_colour: bool) -> String {
    let lines = Layout { use_colour }.render_children(root, LINE_WIDTH);
    let mut text = String::new();
    for line in lines.iter().map(|line| line.trim_end()) {
        if !line.is_empty() || !(text.is_empty() || text.ends_with("\n\n")) {
            text += line;
            text.push('\n');
        }
    }
    text.trim_end().to_owned() + "\n"
}

struct Layout {
    use_colour: bool,
}

fn is_inline(element: &Element) -> bool {
    matches!(element.name, "a" | "bdi" | "code" | "em" | "mark" | "small" | "span" | "strong")
}

fn get_status_symbol(element: &Element) -> Option<(&'static str, &'static str)> {
    STATUS_SYMBOLS
        .iter()
        .find(|(status, ..)| element.has_class(status.get_css_class()))
        .map(|&(_, symbol, colour)| (symbol, colour))
}

impl Layout {
    /// Applies the SGR parameter `style` to each word separately, so that wrapping never styles the indentation.
    fn apply_style(&self, text: &str, style: &str) -> String {
        if !self.use_colour {
            return text.to_owned();
        }
        let style_word =
            |word: &str| if word.is_empty() { String::new() } else { format!("\x1b[{style}m{word}\x1b[0m") };
        text.split(' ').map(style_word).collect::<Vec<_>>().join(" ")
    }

    fn render_inline(&self, element: &Element) -> String {
        let text: String = element.children.iter().map(|child| self.render_inline_node(child)).collect();
        match (element.name, get_status_symbol(element)) {
            (_, Some((symbol, colour))) => self.apply_style(&format!("{symbol} {text}"), colour),
            ("strong", _) => self.apply_style(&text, BOLD),
            ("mark", _) => self.apply_style(&format!("[{text}]"), BOLD),
            ("small", _) if !text.starts_with(' ') => self.apply_style(&format!("({text})"), FAINT),
            _ => text,
        }
    }

    fn render_inline_node(&self, node: &Node) -> String {
        match node {
            Node::Text(text) => text.clone(),
            Node::Element(element) => self.render_inline(element),
        }
    }

    /// Renders the children of `element`: consecutive inline nodes as one paragraph, and each block separately.
    fn render_children(&self, element: &Element, width: usize) -> Vec<String> {
        let (mut lines, mut paragraph) = (Vec::new(), String::new());
        for child in &element.children {
            match child {
                Node::Element(block) if !is_inline(block) => {
                    lines.extend(wrap_text(&std::mem::take(&mut paragraph), width));
                    lines.extend(self.render_block(block, width));
                }
                inline_node => paragraph += &self.render_inline_node(inline_node),
            }
        }
        lines.extend(wrap_text(&paragraph, width));
        lines
    }

    fn render_block(&self, element: &Element, width: usize) -> Vec<String> {
        let build_blank_line = || vec![String::new()];
        match element.name {
            "h2" => {
                let title = wrap_text(&self.apply_style(&self.render_inline(element), BOLD), width);
                let rule_character = if element.has_class("hc-verdict") { "═" } else { "─" };
                let underline = self.apply_style(
                    &rule_character.repeat(title.first().map_or_default(|line| measure_width(line))),
                    FAINT,
                );
                [build_blank_line(), title, vec![underline]].concat()
            }
            "h3" | "h4" => {
                [build_blank_line(), wrap_text(&self.apply_style(&self.render_inline(element), BOLD), width)].concat()
            }
            "article" => {
                let mut blocks = element.iter_elements();
                let heading = blocks.next().map_or_default(|heading| self.render_block(heading, width));
                [
                    heading,
                    indent_with_prefix("  ", blocks.flat_map(|block| self.render_block(block, width - 2)).collect()),
                ]
                .concat()
            }
            "ul" | "ol" if element.has_class("hc-highlights") => {
                [build_blank_line(), self.render_list_items(element, width)].concat()
            }
            "ul" | "ol" => self.render_list_items(element, width),
            "dl" if element.has_class("hc-scope") || element.has_class("hc-next") => {
                [build_blank_line(), self.render_definition_list(element, width)].concat()
            }
            "dl" => self.render_definition_list(element, width),
            "table" => self.render_table(element, width),
            _ if element.has_class("hc-level") => {
                let mut parts = element.iter_elements();
                let name = parts.next().map_or_default(|name| self.render_children(name, width));
                [name, indent_with_prefix("  ", parts.flat_map(|part| self.render_children(part, width - 2)).collect())]
                    .concat()
            }
            _ if element.has_class("hc-colophon") => {
                [build_blank_line(), self.render_children(element, width)].concat()
            }
            _ if element.has_class("hc-quiet") || element.has_class("hc-codes") => {
                wrap_text(&self.apply_style(&self.render_inline(element), FAINT), width)
            }
            _ => self.render_children(element, width),
        }
    }

    fn render_list_items(&self, list: &Element, width: usize) -> Vec<String> {
        let render_item = |(index, element): (usize, &Element)| {
            let bullet = match get_status_symbol(element) {
                Some((symbol, colour)) => self.apply_style(symbol, colour) + " ",
                None if list.name == "ol" => format!("{}. ", index + 1),
                None => "- ".to_owned(),
            };
            indent_with_prefix(&bullet, self.render_children(element, width - measure_width(&bullet)))
        };
        list.iter_elements().enumerate().flat_map(render_item).collect()
    }

    fn render_definition_list(&self, list: &Element, width: usize) -> Vec<String> {
        let render_term = |definition: &Element| {
            definition.iter_elements().next().map_or_default(|element| self.render_inline(element))
        };
        let term_width = list
            .iter_elements()
            .map(|definition| measure_width(&render_term(definition)) + 2)
            .max()
            .unwrap_or(0)
            .min(width / 2);
        let render_definition = |definition: &Element| {
            let description =
                definition.iter_elements().skip(1).flat_map(|part| self.render_children(part, width - term_width));
            indent_with_prefix(&pad_text(&render_term(definition), term_width), description.collect())
        };
        list.iter_elements().flat_map(render_definition).collect()
    }

    fn render_table(&self, element: &Element, width: usize) -> Vec<String> {
        let iter_rows = || element.iter_elements().flat_map(Element::iter_elements);
        let render_cells = |row: &Element| row.iter_elements().map(|cell| self.render_inline(cell)).collect::<Vec<_>>();
        let widths = compute_column_widths(
            &iter_rows().filter(|row| !row.has_class("hc-under")).map(render_cells).collect::<Vec<_>>(),
            width,
        );
        let render_row = |table_row: &Element| {
            if table_row.has_class("hc-under") {
                return indent_with_prefix(
                    "     ",
                    table_row.iter_elements().flat_map(|cell| self.render_children(cell, width - 5)).collect(),
                );
            }
            let cells: Vec<_> = render_cells(table_row)
                .iter()
                .zip(&widths)
                .map(|(cell, column_width)| wrap_text(cell, *column_width))
                .collect();
            let render_line = |line_index: usize| {
                let parts = cells.iter().map(|cell| cell.get(line_index).map_or_default(String::as_str));
                parts.zip(&widths).map(|(part, column_width)| pad_text(part, column_width + COLUMN_GAP)).collect()
            };
            (0..cells.iter().map(Vec::len).max().unwrap_or(0)).map(render_line).collect()
        };
        iter_rows().flat_map(render_row).collect()
    }
}

/// Shrinks the columns with the most slack until the table fits in `width`. The last column gets any unused width.
fn compute_column_widths(rows: &[Vec<String>], width: usize) -> Vec<usize> {
    let measure_column = |column_index: usize, max_width: usize| {
        let lines = rows.iter().filter_map(|row| row.get(column_index)).flat_map(|cell| wrap_text(cell, max_width));
        lines.map(|line| measure_width(&line)).max().unwrap_or(0)
    };
    let compute_total_width = |widths: &[usize]| {
        widths.iter().map(|column_width| column_width + COLUMN_GAP).sum::<usize>().saturating_sub(COLUMN_GAP)
    };
    let column_count = rows.first().map_or_default(Vec::len);
    let min_widths: Vec<_> = (0..column_count).map(|column_index| measure_column(column_index, 0)).collect();
    let mut widths: Vec<_> = (0..column_count).map(|column_index| measure_column(column_index, width)).collect();
    while compute_total_width(&widths) > width {
        let shrinkable_columns = widths
            .iter_mut()
            .zip(&min_widths)
            .enumerate()
            .filter(|(_, (current_width, min_width))| **current_width > **min_width);
        let Some((column_index, (current_width, _))) =
            shrinkable_columns.max_by_key(|(_, (current_width, min_width))| **current_width - **min_width)
        else {
            break;
        };
        *current_width = measure_column(column_index, *current_width - 1);
    }
    let unused_width = width.saturating_sub(compute_total_width(&widths));
    if let Some(last_width) = widths.last_mut() {
        *last_width += unused_width;
    }
    widths
}

/// Returns the display width of `text`, in terminal columns, ignoring SGR sequences.
fn measure_width(text: &str) -> usize {
    let mut segments = text.split('\x1b');
    let visible_segments =
        segments.next().into_iter().chain(segments.filter_map(|segment| Some(segment.split_once('m')?.1)));
    visible_segments.map(UnicodeWidthStr::width).sum()
}

fn pad_text(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(measure_width(text)).max(1))
}

/// Wraps `text` at `width`. A longer word, such as a hash, is not split, so that it can be copied.
fn wrap_text(text: &str, width: usize) -> Vec<String> {
    let words: Vec<_> = text.split(' ').filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        return Vec::new();
    }
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit);
    textwrap::wrap(&words.join(" "), options).into_iter().map(String::from).collect()
}

/// Prepends `prefix` to the first of `lines`, and indents the others by the same width.
fn indent_with_prefix(prefix: &str, lines: Vec<String>) -> Vec<String> {
    let indent = " ".repeat(measure_width(prefix));
    let get_line_prefix = |index: usize| if index == 0 { prefix } else { &indent };
    lines.iter().enumerate().map(|(index, line)| format!("{}{line}", get_line_prefix(index))).collect()
}
