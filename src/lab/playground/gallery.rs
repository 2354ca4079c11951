//! The samples as the playground lists them.

use serde::Serialize;

use crate::lab::samples::{LESSONS, Sample};

/// A group of samples that teach one subject.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GalleryLesson {
    /// Its heading.
    pub title: &'static str,
    /// What its samples show.
    pub summary: &'static str,
    /// Its samples, the introductory ones first.
    pub samples: Vec<GallerySample>,
}

/// One sample of a lesson.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GallerySample {
    /// The identifier in a URL.
    pub name: &'static str,
    /// Its name on the page.
    pub title: String,
    /// What happens in it.
    pub story: &'static str,
    /// The codes that it demonstrates.
    pub codes: Vec<&'static str>,
}

/// Returns every sample, grouped by lesson.
pub fn list_lessons() -> Vec<GalleryLesson> {
    let describe_sample = |sample: &Sample| GallerySample {
        name: sample.name,
        title: format_sample_title(sample.name),
        story: sample.description,
        codes: sample.expected_codes.iter().map(|code| code.as_str()).collect(),
    };
    let lessons = LESSONS.iter().map(|lesson| GalleryLesson {
        title: lesson.title,
        summary: lesson.summary,
        samples: lesson.samples.iter().map(describe_sample).collect(),
    });
    lessons.collect()
}

/// Formats "honest-handoff" as "Honest hand-off".
pub(super) fn format_sample_title(name: &str) -> String {
    let words = name.split('-').map(|word| match word {
        "handoff" => "hand-off",
        "json" => "JSON",
        "url" => "URL",
        "merkle" => "Merkle",
        word => word,
    });
    let mut title = words.collect::<Vec<_>>().join(" ");
    if let Some(first_letter) = title.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    title
}
