//! Links terms of art to the manual's glossary.

use maud::html;

use crate::view::context::View;

/// The terms, each of which is also the anchor of its glossary entry.
const TERMS: [&str; 6] = ["ceiling", "declaration", "pack", "seal", "stamp", "witness"];

/// The elements whose text is never linked: controls, headings, drawings and verbatim text.
const SKIPPED_ELEMENTS: [&str; 11] =
    ["a", "button", "code", "h2", "label", "option", "pre", "summary", "svg", "textarea", "thead"];

/// Links the first occurrence of each term in `markup`, which the view generated. Needs `manual_url`.
pub(crate) fn link_terms(view: &View, markup: String) -> String {
    let Some(manual_url) = view.context.manual_url.as_ref().filter(|_| view.has_controls()) else { return markup };
    let mut unlinked_terms = TERMS.to_vec();
    let mut skipped_names: Vec<&str> = Vec::new();
    let mut output = String::with_capacity(markup.len());
    // `maud` escapes `<` and `>` everywhere but in tags.
    for (tag, text) in markup.split('<').filter_map(|segment| segment.split_once('>')) {
        output.extend(["<", tag, ">"]);
        let name = tag.split_once(' ').map_or(tag, |(name, _)| name);
        // A `bdi` without attributes holds a value from evidence.
        if SKIPPED_ELEMENTS.contains(&name) || tag == "bdi" {
            skipped_names.push(name);
        } else if let Some(closed_name) = name.strip_prefix('/') {
            skipped_names.pop_if(|skipped_name| *skipped_name == closed_name);
        }
        if !skipped_names.is_empty() {
            output += text;
            continue;
        }
        for token in text.split_inclusive(' ') {
            let (word, punctuation) = token.split_at(token.trim_end_matches([' ', '.', ',', ':', ';']).len());
            match unlinked_terms.iter().position(|term| is_form_of_term(word, term)) {
                Some(index) => {
                    let url = format!("{manual_url}concepts.html#{}", unlinked_terms.swap_remove(index));
                    let link = html! { a class="hc-term" href=(url) target="_blank" rel="noreferrer" { (word) } };
                    output.extend([link.0.as_str(), punctuation]);
                }
                None => output += token,
            }
        }
    }
    output
}

/// Whether `word` is `term`, its plural or "sealed", in any letter case.
fn is_form_of_term(word: &str, term: &str) -> bool {
    word.split_at_checked(term.len()).is_some_and(|(stem, suffix)| {
        stem.eq_ignore_ascii_case(term) && matches!((term, suffix), (_, "" | "s" | "es") | ("seal", "ed"))
    })
}
