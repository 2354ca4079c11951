//! Keys by name, and the locations of records.

use maud::{Markup, html};

use super::inline::render_value;
use crate::report::Hex32;
use crate::report::key_labels::format_stated_name;
use crate::util::text::truncate_to_length;
use crate::view::context::{OutputTarget, View};

/// The most characters of a stated name that a row or a label shows. The list of keys has it whole.
const MAX_NAME_CHARACTERS: usize = 28;

/// The display name of a key, by source.
pub(crate) enum KeyName {
    /// Provided by the user.
    UserProvided(String),
    /// Stated in the evidence, and unverified.
    Stated(String),
    Unnamed,
}

pub(crate) fn get_key_name(view: &View, key: Hex32) -> KeyName {
    match view.index.find_key(view.report, key).map(|key| (&key.given_name, &key.stated_name)) {
        Some((Some(given_name), _)) => KeyName::UserProvided(view.index.key_labels.format_given_name(key, given_name)),
        Some((None, Some(stated_name))) => KeyName::Stated(truncate_to_length(stated_name, MAX_NAME_CHARACTERS)),
        _ => KeyName::Unnamed,
    }
}

/// A key by the reader's name for it, or else by its digits and any name that the evidence states.
pub(crate) fn render_party(view: &View, key: Hex32) -> Markup {
    html! {
        span class="hc-party" {
            @match get_key_name(view, key) {
                KeyName::UserProvided(name) => (render_value(&name)),
                KeyName::Stated(name) => { (render_stated_name(view, &name)) " " (render_key_digits(view, key)) }
                KeyName::Unnamed => (render_key_digits(view, key)),
            }
        }
    }
}

/// As [`render_party`], without a stated name.
pub(crate) fn render_key(view: &View, key: Hex32) -> Markup {
    match get_key_name(view, key) {
        KeyName::UserProvided(name) => render_value(&name),
        KeyName::Stated(_) | KeyName::Unnamed => render_key_digits(view, key),
    }
}

fn render_key_digits(view: &View, key: Hex32) -> Markup {
    html! { code { (view.index.key_labels.abbreviate_key(key)) } }
}

/// A name from the evidence, inside a boundary that `name` cannot close.
pub(crate) fn render_stated_name(view: &View, name: &str) -> Markup {
    match view.target {
        OutputTarget::Terminal => render_value(&format_stated_name(name)),
        OutputTarget::Screen | OutputTarget::Print => {
            html! { span class="hc-stated" { small { "stated: " } (render_value(name)) } }
        }
    }
}

/// Renders the pack name, preceded by the 1-based record number if `record_index` is set.
pub(crate) fn render_location(view: &View, pack_index: Option<usize>, record_index: Option<usize>) -> Markup {
    let pack = pack_index.and_then(|pack| view.report.packs.get(pack));
    html! {
        @if let Some(record_index) = record_index {
            "record " (record_index + 1) @if pack.is_some() { " of " } @else { " outside any pack" }
        }
        @if let Some(pack) = pack { (render_value(&pack.name)) }
    }
}
