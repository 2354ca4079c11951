//! The shell of every HTML export: one file that runs no script and can make no request.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::report::{Report, SNAPSHOT_META_NAME};

/// The report's styles. Every rule is under `.hc-report`, which the caller puts on its wrapper element.
const STYLESHEET: &str = concat!(include_str!("report.css"), include_str!("cases.css"));

/// Separate from `STYLESHEET`, which must not change the `@page` rules of a host page.
const PAGE_NUMBER_CSS: &str =
    r#"@page { @bottom-right { content: "Page " counter(page) " of " counter(pages); font-size: 8pt; } }"#;

/// Allows the document only its inline stylesheet.
const CONTENT_SECURITY_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

pub(super) struct DocumentParts<'a> {
    pub(super) title: &'a str,
    /// More classes for the `body` element.
    pub(super) class: &'a str,
    /// More rules, after the report's.
    pub(super) stylesheet: &'a str,
    /// The report for which the document can serve as a baseline.
    pub(super) snapshot_source: Option<&'a Report>,
    pub(super) body: Markup,
}

pub(super) fn render_document_shell(parts: DocumentParts) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_SECURITY_POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                meta name="referrer" content="no-referrer";
                title { (parts.title) }
                style { (PreEscaped(STYLESHEET)) (PreEscaped(PAGE_NUMBER_CSS)) (PreEscaped(parts.stylesheet)) }
                @if let Some(report) = parts.snapshot_source {
                    meta name=(SNAPSHOT_META_NAME) content=(report.to_snapshot_json());
                }
            }
            body class=(format!("hc-report hc-document {}", parts.class).trim_end()) { main { (parts.body) } }
        }
    };
    page.into_string()
}
