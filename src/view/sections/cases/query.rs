//! Filters and sorts the rows of the case table.

use std::cmp::Ordering;

use crate::report::{Case, CaseStatus};
use crate::view::components::party::{KeyName, get_key_name};
use crate::view::components::status::get_verdict_title;
use crate::view::context::View;
use crate::view::report_index::{collect_indices, sort_index_list};

/// Selects one page of the case table. The default is the first page of all cases, those to follow up first.
#[derive(Clone, Debug, Default)]
pub struct CaseQuery {
    /// Words that must all occur in a row's id, agents, pack names, times, verdict or sentence, in any letter case.
    pub search: String,
    /// Keeps only the cases with this status.
    pub status: Option<CaseStatus>,
    /// The sort key.
    pub sort_column: CaseColumn,
    /// Whether the order is reversed.
    pub is_descending: bool,
    /// The 0-based page. An index past the last page selects the last page.
    pub page_index: usize,
}

/// A column by which the case table can be sorted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CaseColumn {
    /// The case id.
    Case,
    /// The start of the period.
    Period,
    /// The title of the verdict.
    Verdict,
    /// The status, then the case id.
    #[default]
    Status,
}

impl CaseColumn {
    /// Every column.
    pub const ALL: [Self; 4] = [Self::Case, Self::Period, Self::Verdict, Self::Status];

    /// Returns the column's name in the `data-case-sort` attribute.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Case => "case",
            Self::Period => "period",
            Self::Verdict => "verdict",
            Self::Status => "status",
        }
    }

    fn compare_cases(self, left: &Case, right: &Case) -> Ordering {
        match self {
            Self::Case => left.case_id.cmp(&right.case_id),
            Self::Period => left.period_start.cmp(&right.period_start),
            Self::Verdict => left.verdict.map(get_verdict_title).cmp(&right.verdict.map(get_verdict_title)),
            Self::Status => left.status.cmp(&right.status),
        }
    }
}

/// Returns the indices into `Report::cases` that satisfy `query`, over all pages, in display order.
pub(super) fn select_cases(view: &View, query: &CaseQuery) -> Vec<usize> {
    let cases = &view.report.cases;
    let search = query.search.to_lowercase();
    let is_selected = |case: &Case| {
        query.status.is_none_or(|status| status == case.status)
            && (search.trim().is_empty() || {
                let text = format_search_text(view, case);
                search.split_whitespace().all(|word| text.contains(word))
            })
    };
    let mut indices = collect_indices(cases.len());
    indices.retain(|index| cases.get(*index).is_some_and(is_selected));
    sort_index_list(indices, &|left, right| {
        let ordering = (cases.get(left).zip(cases.get(right)))
            .map_or(Ordering::Equal, |(left, right)| query.sort_column.compare_cases(left, right));
        if query.is_descending { ordering.reverse() } else { ordering }
    })
}

fn format_search_text(view: &View, case: &Case) -> String {
    let packs = case.pack_indices.iter().filter_map(|index| view.report.packs.get(*index));
    let mut fields: Vec<String> = packs.map(|pack| pack.name.clone()).collect();
    fields.extend([&case.case_id, &case.period_start, &case.period_end].into_iter().flatten().cloned());
    fields.extend([case.headline.as_str(), super::get_status_title(case.status)].map(str::to_owned));
    fields.extend(case.verdict.map(|verdict| get_verdict_title(verdict).to_owned()));
    for key in &case.signers {
        fields.push(key.to_string());
        if let KeyName::UserProvided(name) | KeyName::Stated(name) = get_key_name(view, *key) {
            fields.push(name);
        }
    }
    fields.join("\n").to_lowercase()
}
