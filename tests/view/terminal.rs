//! The layout of the text output.

use handoff_check::lab::{File, samples};
use handoff_check::view;
use unicode_width::UnicodeWidthStr;

use crate::support::run_check;

/// Renders `honest-handoff` as text, with `name` as the name of its first pack.
fn render_with_pack_name(name: &str, use_colour: bool) -> String {
    let mut files = samples::find_by_name("honest-handoff").unwrap().build_files();
    files[0] = File::new(name, files[0].bytes.clone());
    view::render_text(&run_check(files), use_colour)
}

#[test]
fn table_columns_align_after_wide_and_combining_characters() {
    for name in ["証明書類.zip", "re\u{301}sume\u{301}.zip", "📦.zip"] {
        let text = render_with_pack_name(name, false);
        let mut table_lines = text.lines().skip_while(|line| !line.contains("Sealed by"));
        let header = table_lines.next().unwrap();
        let row = table_lines.find(|line| line.starts_with(name)).unwrap();
        let cell_offset = row.len() - row[name.len()..].trim_start().len();
        assert_eq!(row[..cell_offset].width(), header.find("Sealed by").unwrap(), "{header}\n{row}");
    }
}

#[test]
fn wide_characters_wrap_within_line_width() {
    let text = render_with_pack_name(&format!("{}.zip", ["証明書類"; 12].join(" ")), false);
    let line_widths = text.lines().filter(|line| line.contains('証')).map(UnicodeWidthStr::width);
    assert!(line_widths.max().unwrap() <= 88, "{text}");
}

#[test]
fn colour_does_not_change_layout() {
    let coloured_text = render_with_pack_name("証明書類.zip", true);
    let (first_segment, escaped_segments) = coloured_text.split_once('\x1b').unwrap();
    let segments = escaped_segments.split('\x1b').map(|segment| segment.split_once('m').unwrap().1);
    assert_eq!(first_segment.to_owned() + &segments.collect::<String>(), render_with_pack_name("証明書類.zip", false));
}
