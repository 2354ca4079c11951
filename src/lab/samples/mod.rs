//! Small cases, each demonstrating a verdict and specific codes. The page, the command and the manual share them.

/// Declares a list of samples. Each is `"name": "description", Verdict, [expected codes], generator;`, optionally with
/// `, archive = "file name"` after the generator.
macro_rules! samples {
    ($($name:literal: $description:literal, $verdict:ident, [$($code:expr),*], $generator:expr $(, archive = $archive:literal)?;)+) => {
        pub(super) const ALL: &[super::Sample] = &[$(super::Sample {
            name: $name,
            description: $description,
            verdict: $crate::report::Verdict::$verdict,
            expected_codes: &[$($code.to_code()),*],
            archive: (&[$($archive)?] as &[&str]).first().copied(),
            generate_files: $generator,
        }),+];
    };
}

mod agent_records;
mod agent_runs;
mod declarations;
mod deliveries;
mod exchanges;
mod observations;
mod omissions;
mod packs;
mod replay;

use super::{File, Refused};
use crate::report::{Code, Verdict};

type SampleResult = Result<Vec<File>, Refused>;

/// A named case.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Lowercase words joined by hyphens.
    pub name: &'static str,
    /// A one-line description.
    pub description: &'static str,
    /// The verdict that all its files get together.
    pub verdict: Verdict,
    /// The findings, causes, observations, notes or reasons that it demonstrates. Its report may contain others.
    pub expected_codes: &'static [Code],
    /// The name of the receipts archive among its files that the page and the element load only on request.
    pub archive: Option<&'static str>,
    generate_files: fn() -> SampleResult,
}

impl Sample {
    /// Generates the sample's files, deterministically.
    pub fn build_files(&self) -> Vec<File> {
        // A sample takes no input and the tests generate each one, so this default cannot hide a refusal.
        (self.generate_files)().unwrap_or_default()
    }
}

/// A group of samples that teach one subject.
pub(super) struct Lesson {
    pub title: &'static str,
    pub summary: &'static str,
    pub samples: &'static [Sample],
}

/// Every sample is in exactly one lesson.
pub(super) const LESSONS: &[Lesson] = &[
    Lesson {
        title: "Hand-offs between agents",
        summary: "What two honest packs look like, and what happens when a message changes, is lost or is withheld.",
        samples: exchanges::ALL,
    },
    Lesson {
        title: "Changing a pack afterwards",
        summary: "Each layer of a pack has its own hash or signature. See which one notices each change.",
        samples: packs::ALL,
    },
    Lesson {
        title: "What a pack says it holds",
        summary: "A pack's declaration lists its records. Here the list and the contents disagree.",
        samples: declarations::ALL,
    },
    Lesson {
        title: "What a pass leaves open",
        summary: "The signatures hold, and the report still has something to point out.",
        samples: observations::ALL,
    },
    Lesson {
        title: "Signs of something left out",
        summary: "Evidence can verify and be incomplete. Other records, logs and witnesses may show it.",
        samples: omissions::ALL,
    },
    Lesson {
        title: "Files inside messages",
        summary: "A message describes a file by its hash and length. Here the description is defective.",
        samples: deliveries::ALL,
    },
    Lesson {
        title: "Runs of an agent",
        summary: "The steps of a run name each other, and a closing record lists them all.",
        samples: agent_runs::ALL,
    },
    Lesson {
        title: "Rules for a record",
        summary: "A record can be soundly signed and still break the rules of its format.",
        samples: agent_records::ALL,
    },
    Lesson {
        title: "Replay graphs and H33 bundles",
        summary: "A graph's structure can be checked alone. Its hashes and signatures need the receipts archive.",
        samples: replay::ALL,
    },
];

/// Every sample, the introductory ones first.
pub fn iter_samples() -> impl Iterator<Item = &'static Sample> {
    LESSONS.iter().flat_map(|lesson| lesson.samples)
}

/// The sample of this name.
pub fn find_by_name(name: &str) -> Option<&'static Sample> {
    iter_samples().find(|sample| sample.name == name)
}

/// Returns the first sample whose `expected_codes` contains `code`.
pub fn find_by_code(code: Code) -> Option<&'static Sample> {
    iter_samples().find(|sample| sample.expected_codes.contains(&code))
}
